"""Each experiment's sample size, and its result so far."""

from datetime import datetime
from typing import Any

import polars as pl

from lead_assets.advice.channels.history import messages_by_person
from lead_assets.advice.experiments.split import ARMS, period, split
from lead_assets.advice.experiments.statistics import SIGNIFICANCE, accounts_needed, compare
from lead_assets.advice.ratios import Ratio, clustered_ratio
from lead_assets.crm.tables import DropSummary
from lead_assets.records import Record
from lead_assets.schema import COUNT, NUMBER, TEXT, TIME, Schema
from lead_assets.settings.advice import AdviceSettings, Experiment

RESULTS = Schema(
    {
        "experiment": (TEXT, "Its name"),
        "treatment": (TEXT, "What the control group goes without"),
        "metric": (TEXT, "`click_rate` or `conversion`"),
        "verdict": (
            TEXT,
            "`planned`, `running`, `better`, `worse`, `no clear difference` or `too little data`",
        ),
        "starts_at": (TIME, "The first instant that counts"),
        "ends_at": (TIME, "The first that does not"),
        "baseline_rate": (NUMBER, "Over as many days before the start, else the control group's"),
        "accounts_needed": (COUNT, "To find `minimum_lift` four times in five"),
        "accounts": (COUNT, "Measured so far; while it is planned, in the baseline"),
        "treatment_rate": (NUMBER, "Clicks per impression, or conversions per open lead"),
        "control_rate": (NUMBER, "The same, in the control group"),
        "difference": (NUMBER, "Treatment less control"),
        "low": (NUMBER, "The bottom of its 95% interval"),
        "high": (NUMBER, "The top of its 95% interval"),
        "p_value": (NUMBER, "Two-sided; blank until the end"),
    },
    key=("experiment",),
)

# With fewer clicks or conversions than this in all, the t-test's 5% does not hold.
_MIN_SUCCESSES = 10


class Experiments(Record):
    results: pl.DataFrame
    arms: pl.DataFrame


def run_experiments(
    messages: pl.DataFrame,
    people: pl.DataFrame,
    account_groups: pl.DataFrame,
    summary: DropSummary,
    settings: AdviceSettings,
) -> Experiments:
    arms = [split(each, account_groups, summary.as_of) for each in settings.experiments]
    results = [
        _measure(experiment, its_arms, messages, people, summary)
        for experiment, its_arms in zip(settings.experiments, arms, strict=True)
    ]
    return Experiments(
        results=pl.DataFrame(results, schema=RESULTS.types), arms=pl.concat([ARMS.empty(), *arms])
    )


def find_small_samples(experiments: Experiments) -> str | None:
    """A warning for each experiment with too few accounts. One that is running may yet grow."""
    small = experiments.results.filter(
        pl.col("accounts") < pl.col("accounts_needed"), pl.col("verdict") != "running"
    )
    warnings = [
        f"{name!r} has {accounts:,} accounts and needs {needed:,}, so it may miss a real gain. "
        "Give it more `days`, or look for a larger `minimum_lift`."
        for name, accounts, needed in small["experiment", "accounts", "accounts_needed"].rows()
    ]
    return " ".join(warnings) or None


def _measure(
    experiment: Experiment,
    arms: pl.DataFrame,
    messages: pl.DataFrame,
    people: pl.DataFrame,
    summary: DropSummary,
) -> dict[str, Any]:
    by_clicks = experiment.metric == "click_rate"
    known_until = summary.as_of if by_clicks else summary.outcomes_until

    def by_account(since: datetime, until: datetime) -> pl.DataFrame:
        rows = (
            _clicks(messages, people, since, until)
            if by_clicks
            else _conversions(people, since, until)
        )
        totals = rows.join(arms, on="person_id").group_by("history_key", "control")
        return totals.agg(pl.sum("successes", "trials")).sort("history_key")

    start, end = period(experiment)
    baseline_end = min(start, known_until)
    before = by_account(baseline_end - (end - start), baseline_end)
    during = by_account(start, min(end, known_until)) if start < known_until else before.clear()
    treatment, control = _ratio(during.filter(~pl.col("control"))), _ratio(during.filter("control"))
    baseline = _ratio(before) if before["successes"].sum() else control
    enough = during["successes"].sum() >= _MIN_SUCCESSES
    comparison = compare(treatment, control) if treatment and control and enough else None

    # Testing again each month until a difference shows would find one far more than 5% of the time.
    if known_until < end:
        verdict = "running" if start < known_until else "planned"
    elif comparison is None:
        verdict = "too little data"
    elif comparison.p_value >= SIGNIFICANCE:
        verdict = "no clear difference"
    else:
        verdict = "better" if comparison.difference > 0 else "worse"
    return {
        "experiment": experiment.name,
        "treatment": experiment.treatment,
        "metric": experiment.metric,
        "verdict": verdict,
        "starts_at": start,
        "ends_at": end,
        "baseline_rate": baseline and baseline.rate,
        "accounts_needed": baseline and accounts_needed(baseline, experiment),
        "accounts": (before if verdict == "planned" else during).height,
        "treatment_rate": treatment and treatment.rate,
        "control_rate": control and control.rate,
        **(comparison._asdict() if comparison else {}),
        **({"p_value": None} if verdict == "running" else {}),
    }


def _clicks(
    messages: pl.DataFrame, people: pl.DataFrame, since: datetime, until: datetime
) -> pl.DataFrame:
    sent = messages.filter(pl.col("sent_at").is_between(since, until, closed="left"))
    rows = messages_by_person(sent, people)
    person_ids = people["person_id"].gather(rows["person"])
    return rows.select(person_id=person_ids, successes="clicks", trials="impressions")


def _conversions(people: pl.DataFrame, since: datetime, until: datetime) -> pl.DataFrame:
    """Everyone who was open at some time in the period. An undated conversion tells nothing."""
    converted_at = pl.col("converted_at")
    was_open = people.filter(
        pl.col("status") != "excluded_domain",
        (pl.col("created_at") < until).fill_null(True),
        (pl.col("disqualified_at") >= since).fill_null(True),
        (converted_at >= since).fill_null(pl.col("status") != "converted"),
    )
    return was_open.select(
        "person_id",
        successes=(converted_at < until).fill_null(False).cast(COUNT),
        trials=pl.repeat(1, pl.len()),
    )


def _ratio(accounts: pl.DataFrame) -> Ratio | None:
    return clustered_ratio(accounts["successes"].to_numpy(), accounts["trials"].to_numpy())
