"""`lead-assets demo`."""

import shutil

from lead_assets.commands.console import progress, say
from lead_assets.commands.launch import launch
from lead_assets.commands.run import run_month
from lead_assets.demo import LAST_MONTH, ORG_YAML, simulate, simulate_cold_start
from lead_assets.errors import InputError
from lead_assets.settings import SETTINGS_FILE
from lead_assets.storage.drop_files import list_files
from lead_assets.storage.home import Home, Org

# Marks a drop folder as the demo's own, which it may overwrite.
_MARKER = ".simulated"


def demo(leads: int, seed: int) -> None:
    home = Home.from_environment()
    home.prepare()
    orgs = [Org(home, "demo"), Org(home, "demo-cold-start")]
    for org in orgs:
        if list_files(org.drops) and not (org.drops / _MARKER).exists():
            raise InputError(
                f"{org.drops} holds files that the demo did not write. "
                "Move them, or set LEAD_ASSETS_HOME to another folder."
            )
    say(f"Writing two simulated orgs to {home.drops}. Their people and companies are invented.")
    simulated = [simulate(leads=leads, seed=seed), simulate_cold_start(seed)]
    for org, data in zip(orgs, simulated, strict=True):
        if (org.drops / _MARKER).exists():  # An earlier demo may have had another size or seed.
            shutil.rmtree(org.ledger, ignore_errors=True)
        org.drops.mkdir(exist_ok=True)
        (org.drops / _MARKER).touch()
        data.write(org.drops)
    (orgs[0].drops / SETTINGS_FILE).write_text(ORG_YAML, encoding="utf-8")
    # Scores from a horizon ago give the report a track record to show.
    earlier = LAST_MONTH.plus(-6)
    with progress(f"{orgs[0].name} {earlier}") as advance:
        launch(orgs[0], earlier, train=True, on_step=advance)
    for org in orgs:
        run_month(org, LAST_MONTH)
    say("\nNext: `lead-assets ui` shows how each result was made, and watches for new drops.")
