"""How far the open leads' features and scores have shifted since the last list."""

import numpy as np
import polars as pl

from lead_assets.features.plan import Feature
from lead_assets.models.result import Tournament
from lead_assets.report import wording
from lead_assets.report.monitoring.movers import comparable_measure
from lead_assets.schema import COUNT, NUMBER, TEXT, Schema
from lead_assets.storage.ledger import LedgerEntry

FEATURE_PROFILE = Schema(
    {
        "feature": (TEXT, "The feature's name"),
        "label": (TEXT, "The feature, in plain words"),
        "edges": (pl.List(NUMBER), "A number's bins end at these, inclusively"),
        "levels": (pl.List(TEXT), "A category's common values"),
        "counts": (pl.List(COUNT), "Sampled leads in each bin, then the rest, then the blanks"),
    },
    key=("feature",),
)

DRIFT = Schema(
    {
        "kind": (TEXT, "`scores` or `feature`"),
        "label": (TEXT, "What was compared"),
        "psi": (NUMBER, "The population stability index, less what sampling alone would give"),
        "blank_before": (NUMBER, "The share that was blank"),
        "blank_now": (NUMBER, "The share that is blank"),
    }
)

# The customary reading of the index: above the first a shift is visible, above the second large.
VISIBLE_SHIFT = 0.1
LARGE_SHIFT = 0.25
# Fewer leads than this cannot fill ten bins, and more than the sample add nothing.
MIN_LEADS = 100
SAMPLE_LEADS = 5_000
# A rarer value could point to a person, and the ledger outlives an erasure.
MIN_LEVEL_LEADS = 20
_BINS = 10
_NAMED_IN_WARNING = 3


def profile_features(present: pl.DataFrame, features: list[Feature]) -> pl.DataFrame:
    sample = _sample(present)
    rows = [
        (feature.name, feature.label, *_profile(sample[feature.name]))
        for feature in features
        if sample.height >= MIN_LEADS
    ]
    return pl.DataFrame(rows, schema=FEATURE_PROFILE.types, orient="row")


def measure_drift(
    previous: LedgerEntry, scored: pl.DataFrame, present: pl.DataFrame, tournament: Tournament
) -> pl.DataFrame:
    """The scores, then each feature that both months have, the most shifted first."""
    if min(previous.leads.height, scored.height) < MIN_LEADS:
        return DRIFT.empty()
    measure = comparable_measure(previous, scored, tournament)
    label = "Chance to convert" if measure == "probability" else "Score"
    # At the ledger's precision, so that tied scores stay on one side of an edge.
    before, now = (each[measure].cast(pl.Float32) for each in (previous.leads, scored))
    rows = [("scores", label, *_compare(now, *_profile(before)))]
    sample = _sample(present)
    rows += [
        ("feature", label, *_compare(sample[name], *profile))
        for name, label, *profile in previous.feature_profile.iter_rows()
        if name in sample.columns
    ]
    table = pl.DataFrame(rows, schema=DRIFT.types, orient="row")
    return table.sort("kind", "psi", descending=True, maintain_order=True)


def find_shifted_features(drift: pl.DataFrame) -> str | None:
    shifted = drift.filter(pl.col("psi") > LARGE_SHIFT, kind="feature")["label"]
    if shifted.is_empty():
        return None
    named = "; ".join(map(wording.label, shifted[:_NAMED_IN_WARNING]))
    rest = len(shifted) - _NAMED_IN_WARNING
    return (
        f"These have shifted sharply since the last list: {named}"
        f"{f'; and {rest} more' if rest > 0 else ''}. Unless a campaign or an import explains it, "
        "check that the exports are complete."
    )


def find_shifted_scores(drift: pl.DataFrame) -> str | None:
    if drift.filter(pl.col("psi") > LARGE_SHIFT, kind="scores").is_empty():
        return None
    return "The scores are spread very differently from those on the last list."


def _sample(present: pl.DataFrame) -> pl.DataFrame:
    return present.sample(min(present.height, SAMPLE_LEADS), seed=0)


def _profile(values: pl.Series) -> tuple[list[float], list[str], list[int]]:
    """Bins that suit the values, and how many fall in each."""
    known = values.drop_nulls().alias("value")
    edges, levels = [], []
    if values.dtype == TEXT:
        common = known.value_counts().filter(pl.col("count") >= MIN_LEVEL_LEADS)
        levels = common.sort("count", "value", descending=True)["value"].head(_BINS).to_list()
    elif len(known):
        cuts = np.quantile(known.to_numpy(), np.arange(1, _BINS) / _BINS, method="lower")
        edges = np.unique(cuts).tolist()
    return edges, levels, _count(values, edges, levels).tolist()


def _count(values: pl.Series, edges: list[float], levels: list[str]) -> np.ndarray:
    known, rest = values.drop_nulls(), len(edges) + len(levels)
    if values.dtype == TEXT:
        counts = [(known == level).sum() for level in levels] + [0] * len(edges)
    else:
        bins = np.searchsorted(edges, known.to_numpy())
        counts = [*np.bincount(bins, minlength=rest)[: len(edges)], *[0] * len(levels)]
    return np.array([*counts, len(known) - sum(counts), values.null_count()])


def _compare(
    values: pl.Series, edges: list[float], levels: list[str], counts: list[int]
) -> tuple[float, float, float]:
    before, now = np.array(counts), _count(values, edges, levels)
    used = before + now > 0
    # Half a lead in each bin keeps the logarithm finite.
    then, today = ((each[used] + 0.5) / (each[used] + 0.5).sum() for each in (before, now))
    index = (today - then) @ np.log(today / then)
    by_luck = (used.sum() - 1) * (1 / before.sum() + 1 / now.sum())
    return max(index - by_luck, 0.0), before[-1] / before.sum(), now[-1] / now.sum()
