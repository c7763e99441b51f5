"""Who is in each control group, and what their rows go without."""

from datetime import datetime, time, timedelta
from hashlib import blake2b

import polars as pl

from lead_assets.features.plan import Grain
from lead_assets.schema import FLAG, TEXT, Schema
from lead_assets.settings.advice import Experiment

ARMS = Schema(
    {
        "experiment": (TEXT, "Its name"),
        "person_id": (TEXT, "The person; blank for a CRM account record"),
        "account_key": (TEXT, "Their account"),
        "history_key": (TEXT, "What was randomized: the account, without links made by converting"),
        "control": (FLAG, "In the control group"),
        "withheld": (TEXT, "The treatment that this month's lists leave off their row, if any"),
    },
    key=("experiment", "person_id", "account_key", "history_key"),
)

_SUBJECT = {"lead": "person_id", "account": "account_key"}
CONTROL_STATUS = "control"
CONTROL_ACTION = "Work as usual (control group)"
# A month's list is still in use a month later, when the experiment may have begun.
_LIST_LIFETIME = timedelta(days=31)
# These say who a row is about. Any other column may give the score away.
_NOT_ADVICE = {
    "lead_id",
    "person_id",
    "account_key",
    "company",
    "status",
    "account_status",
    "as_of",
}


def period(experiment: Experiment) -> tuple[datetime, datetime]:
    start = datetime.combine(experiment.start, time())
    return start, start + timedelta(days=experiment.days)


def is_in_force(experiment: Experiment, moment: datetime) -> bool:
    """Whether advice that is given at that moment must leave the control group out."""
    start, end = period(experiment)
    return start - _LIST_LIFETIME <= moment < end


def split(experiment: Experiment, account_groups: pl.DataFrame, as_of: datetime) -> pl.DataFrame:
    """An account's arm follows from its key and the experiment's name alone.

    The key is `history_key`: by `account_key`, converting could move a lead to the other arm.
    """
    members = account_groups.select("person_id", "account_key", "history_key").unique(
        maintain_order=True
    )
    keys = members["history_key"].unique()
    controls = keys.filter(_draw(experiment.name, keys) < experiment.control_share)
    control = pl.col("history_key").is_in(controls.implode())
    in_force = is_in_force(experiment, as_of)
    arms = members.with_columns(
        experiment=pl.lit(experiment.name),
        control=control,
        withheld=pl.when(control & in_force).then(pl.lit(experiment.treatment)),
    )
    return ARMS.conform(arms)


def withhold(rows: pl.DataFrame, arms: pl.DataFrame, grain: Grain) -> pl.DataFrame:
    """A list of leads (with `person_id`) or of accounts, without its control groups' treatments."""
    key = _SUBJECT[grain]

    def without(treatment: str) -> pl.Expr:
        return pl.col(key).is_in(_controls(arms, treatment, key)).fill_null(False)

    scored = pl.col("status") == "scored"
    hidden = without("score") & scored
    advice = [name for name in rows.columns if name not in _NOT_ADVICE]
    return (
        rows.with_columns(pl.when(~hidden).then(pl.col(advice)))
        .with_columns(
            best_channel=pl.when(~without("best_channel")).then("best_channel"),
            next_action=pl.when((without("next_action") & scored) | hidden)
            .then(pl.lit(CONTROL_ACTION))
            .otherwise("next_action"),
            status=pl.when(hidden).then(pl.lit(CONTROL_STATUS)).otherwise("status"),
        )
        # Its place in a list that is sorted best first would give a hidden score away.
        .sort(
            ~scored,
            pl.when(pl.col("status") == CONTROL_STATUS).then(key),
            nulls_last=True,
            maintain_order=True,
        )
    )


def without_score_controls(scores: pl.DataFrame, arms: pl.DataFrame, grain: Grain) -> pl.DataFrame:
    """The scores that will be published, so that hidden ones take no place in a tier."""
    return scores.filter(~pl.col("subject_id").is_in(_controls(arms, "score", _SUBJECT[grain])))


def _controls(arms: pl.DataFrame, treatment: str, key: str) -> pl.Series:
    return arms.filter(pl.col("withheld") == treatment)[key].drop_nulls().implode()


def _draw(name: str, keys: pl.Series) -> pl.Series:
    """A number from 0 to 1 for each key. The hash in polars changes between versions."""
    digests = (blake2b(f"{name}\0{key}".encode(), digest_size=6).digest() for key in keys)
    return pl.Series([int.from_bytes(digest) / 2**48 for digest in digests], dtype=pl.Float64)
