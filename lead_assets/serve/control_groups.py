"""What an entered lead goes without, so that the org's experiments stay fair."""

from datetime import datetime

import polars as pl

from lead_assets.advice.experiments.split import is_in_force, split
from lead_assets.identity.tables import ACCOUNT_GROUPS
from lead_assets.serve.directory import Keys
from lead_assets.serve.schemas import Refusal
from lead_assets.settings.advice import Experiment


def withheld_treatments(
    experiments: list[Experiment], keys: Keys | None, moments: list[datetime]
) -> set[str]:
    """By the experiments in force at any of the moments. Without `keys`, the arm is unknown."""
    withheld: set[str] = set()
    for experiment in experiments:
        is_served = experiment.treatment != "next_action"
        if not (is_served and any(is_in_force(experiment, moment) for moment in moments)):
            continue
        if keys is None and experiment.treatment == "score":
            raise Refusal(
                "lead_id",
                f"While the experiment {experiment.name!r} runs, a lead at a new account "
                "needs its CRM id, which decides whether it is in the control group.",
            )
        if keys is None or _is_control(experiment, keys, moments[0]):
            withheld.add(experiment.treatment)
    return withheld


def _is_control(experiment: Experiment, keys: Keys, moment: datetime) -> bool:
    member = pl.DataFrame([keys._asdict()], ACCOUNT_GROUPS.types)
    return split(experiment, member, moment)["control"].item()
