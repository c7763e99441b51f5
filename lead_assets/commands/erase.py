"""`lead-assets erase`."""

import dagster as dg

from lead_assets.commands.console import say
from lead_assets.commands.run import backfill
from lead_assets.defs.instance import open_instance
from lead_assets.defs.partitions import ORG_TAG
from lead_assets.orgs.erasure import erase_suppressed
from lead_assets.orgs.intake import Intake
from lead_assets.storage.home import Home


def erase(org_name: str) -> None:
    home = Home.from_environment()
    org = home.org(org_name)
    with open_instance(home) as instance:
        erasure = erase_suppressed(Intake(org))
        # A run's log holds previews of its tables. One still going has read the list.
        for run in instance.get_runs(dg.RunsFilter(tags={ORG_TAG: org.name})):
            if run.is_finished:
                instance.delete_run(run.run_id)
    for line in erasure.matches:
        say(line)
    say(f"The suppressed people are gone from the assets, exports, ledger and runs of {org.name}.")
    if erasure.files_that_hold_them:
        say("These files of yours still hold them, and were left alone:", style="yellow")
        for path in erasure.files_that_hold_them:
            say(f"  {path}")
    if erasure.months_to_rebuild:
        backfill(org, dict.fromkeys(erasure.months_to_rebuild, True))
