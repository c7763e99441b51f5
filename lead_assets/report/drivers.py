"""What moves the scores: summary, dependence and single-subject plots of exact contributions."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from lead_assets.advice.reasons.words import shorten
from lead_assets.features.plan import Feature
from lead_assets.models.scoring import explain
from lead_assets.report import wording
from lead_assets.report.charts import ACCENT, GREY, WARM, Axis, Chart, as_percent
from lead_assets.report.ranking import Ranking

# Enough dots to show a shape. More only make the file larger.
SAMPLE_LEADS = 250
SUMMARY_FEATURES = 10
DEPENDENCE_FEATURES = 6
CATEGORIES_SHOWN = 7
BREAKDOWNS = 2
BREAKDOWN_FEATURES = 8
_LONGEST_LABEL = 58
# A few extreme values would squeeze all other dots into a corner.
_SHOWN_QUANTILE = 0.98


class Effect(NamedTuple):
    label: str
    size: float
    value: str | None = None


@dataclass(frozen=True)
class Dependence:
    """A chart for a number, and each common value's mean effect for a category."""

    label: str
    chart: str | None
    effects: list[Effect]


@dataclass(frozen=True)
class Drivers:
    method: str
    leads: int
    summary_chart: str
    dependences: list[Dependence]


@dataclass(frozen=True)
class Breakdown:
    row: dict[str, Any]
    """From the ranked list."""
    effects: list[Effect]


def find_drivers(leads: Ranking, present: pl.DataFrame) -> Drivers | None:
    """From a seeded sample of the scored leads. None if nothing tells them apart."""
    tournament, person_ids = leads.tournament, leads.scored["subject_id"]
    chosen = person_ids.sort().sample(min(len(person_ids), SAMPLE_LEADS), seed=0)
    sample = present.filter(pl.col("subject_id").is_in(chosen.implode()))
    if sample.is_empty():
        return None
    explanation = explain(tournament, sample)
    effects = explanation.contributions
    varying = [each for each in tournament.plan.features if effects[each.name].n_unique() > 1]
    strongest = sorted(varying, key=lambda each: -effects[each.name].abs().sum())
    if not strongest:
        return None
    return Drivers(
        method=explanation.method,
        leads=sample.height,
        summary_chart=_summary_chart(strongest[:SUMMARY_FEATURES], sample, effects),
        dependences=[
            _dependence(feature, sample[feature.name], effects[feature.name])
            for feature in strongest[:DEPENDENCE_FEATURES]
            # Points that were set, not learned, only draw straight lines.
            if not tournament.cold_start
        ],
    )


def break_down(ranking: Ranking, present: pl.DataFrame) -> list[Breakdown]:
    """For the top of the list, each one's largest effects and then the sum of the others."""
    tournament, top = ranking.tournament, ranking.scored.head(BREAKDOWNS)
    rows = top.select("subject_id").join(present, on="subject_id", maintain_order="left")
    if rows.is_empty() or not tournament.plan.features:
        return []
    contributions = explain(tournament, rows).contributions
    breakdowns = []
    for listed, values, sizes in zip(
        top.to_dicts(), rows.to_dicts(), contributions.to_dicts(), strict=True
    ):
        effects = [
            Effect(
                wording.label(each.label),
                sizes[each.name],
                wording.feature_value(each, values[each.name]),
            )
            for each in tournament.plan.features
            if sizes[each.name]
        ]
        effects.sort(key=lambda effect: -abs(effect.size))
        shown, rest = effects[:BREAKDOWN_FEATURES], effects[BREAKDOWN_FEATURES:]
        if rest:
            shown.append(Effect("Everything else", sum(effect.size for effect in rest)))
        if shown:
            breakdowns.append(Breakdown(listed, shown))
    return breakdowns


def _summary_chart(features: list[Feature], sample: pl.DataFrame, effects: pl.DataFrame) -> str:
    """A row of dots for each feature, the strongest on top, coloured by the feature's value."""
    rows = {1 - (place + 0.5) / len(features): feature for place, feature in enumerate(features)}
    jitter = np.random.default_rng(0).uniform(-0.28, 0.28, sample.height) / len(rows)
    dots = [
        dot
        for row, feature in rows.items()
        for dot in zip(
            effects[feature.name],
            (row + jitter).tolist(),
            _colours(sample[feature.name]),
            strict=True,
        )
    ]
    sizes = [size for size, _, _ in dots]
    chart = Chart(
        Axis("Effect, in the model's own units", min(*sizes, 0), max(*sizes, 0)),
        Axis(
            None, 0, 1, lambda row: shorten(wording.label(rows[row].label), _LONGEST_LABEL), [*rows]
        ),
    )
    chart.dots(dots, radius=2.6)
    return chart.svg("The effect of each feature on each lead", 1060, 52 + 34 * len(rows))


def _colours(values: pl.Series) -> list[str]:
    if not values.dtype.is_numeric() or values.drop_nulls().n_unique() < 2:
        return [GREY] * len(values)
    ranks = values.rank()
    return [{True: WARM, False: ACCENT, None: GREY}[high] for high in ranks > ranks.mean()]


def _dependence(feature: Feature, values: pl.Series, sizes: pl.Series) -> Dependence:
    title = wording.label(feature.label)
    pairs = pl.DataFrame({"value": values, "size": sizes})
    if feature.categorical or values.drop_nulls().n_unique() <= 2:
        common = (
            pairs.group_by("value", maintain_order=True)
            .agg(pl.mean("size"), pl.len())
            .sort("len", descending=True, maintain_order=True)
            .head(CATEGORIES_SHOWN)
            .sort("size", descending=True, maintain_order=True)
        )
        effects = [Effect(wording.feature_value(feature, v), size) for v, size, _ in common.rows()]
        return Dependence(title, None, effects)
    shown = pairs.filter(pl.col("value") <= pl.col("value").quantile(_SHOWN_QUANTILE, "higher"))
    xs, ys = shown["value"].to_list(), shown["size"].to_list()
    label = as_percent if feature.unit == "share" else wording.exact
    chart = Chart(Axis(None, min(xs), max(xs), label), Axis(None, min(*ys, 0), max(*ys, 0)))
    chart.dots(shown.rows(), radius=2.6)
    return Dependence(title, chart.svg(f"The effect of: {title}", 300, 180), [])
