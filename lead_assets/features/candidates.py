"""What the models of both grains may learn from, and what is kept from them."""

import polars as pl

from lead_assets.crm.headers import header_key
from lead_assets.errors import did_you_mean
from lead_assets.features.labels import accounts_mirror_leads
from lead_assets.features.leaks.guard import NEAR_UNIQUE, Verdicts, columns_called, guard_columns
from lead_assets.features.plan import Vocabulary
from lead_assets.features.timelines import Timelines
from lead_assets.features.vocabulary import activity_vocabulary
from lead_assets.records import Record
from lead_assets.schema import TEXT, Schema
from lead_assets.settings.features import FeatureSettings, PointsRule

LEFT_OUT = Schema(
    {"column": (TEXT, "A column of the drop, or an activity type"), "reason": (TEXT, "Why")},
    key=("column",),
)


class Candidates(Record):
    vocabulary: Vocabulary
    left_out: pl.DataFrame
    notes: list[str]


def find_candidates(timelines: Timelines, settings: FeatureSettings) -> Candidates:
    verdicts, is_funnel = guard_columns(timelines, settings), timelines.kind == "funnel"
    vocabulary = activity_vocabulary(timelines, verdicts.ignored_types).model_copy(
        update={
            "attributes": verdicts.attributes,
            "dated": is_funnel,
            "has_colleagues": not accounts_mirror_leads(timelines),
            "has_deals": is_funnel and not timelines.deals.is_empty(),
            "rules": _usable_rules(settings.points, timelines, verdicts),
        }
    )
    if not is_funnel and vocabulary.types:
        verdicts.notes.append(
            "Activities teach nothing here: without conversion dates, those that came before a "
            "conversion cannot be told from those that came after. Add `converted_at` to use them."
        )
    chosen = set(map(header_key, settings.activity_categories))
    ignored = [name for name, category in timelines.categories.items() if category == "ignored"]
    if ignored := [name for name in ignored if header_key(name) not in chosen]:
        verdicts.notes.append(
            f"Activities that are named as outcomes or record keeping are not read: "
            f"{', '.join(ignored)}. To read one, give it a category in `activity_categories`."
        )
    reasons = {name.removesuffix("_"): why for name, why in verdicts.dropped.items()}
    left_out = pl.DataFrame(list(reasons.items()), LEFT_OUT.types, orient="row")
    return Candidates(vocabulary=vocabulary, left_out=left_out, notes=verdicts.notes)


def _usable_rules(
    given: list[PointsRule], timelines: Timelines, verdicts: Verdicts
) -> list[PointsRule]:
    """The rules with their columns as the drop spells them. None may bring a leak back in."""
    usable, types = [], timelines.events["type"].unique().sort()
    for rule in given:
        if rule.column is None:
            usable.append(rule)
            if header_key(typed := rule.activity or "") not in map(header_key, types):
                hint = did_you_mean(typed, types)
                verdicts.notes.append(f"A `points` rule names {typed!r}, which nobody did.{hint}")
        elif not (columns := columns_called(rule.column, timelines)):
            hint = did_you_mean(rule.column, timelines.attributes.columns)
            verdicts.notes.append(
                f"A `points` rule names {rule.column!r}, which is no column.{hint}"
            )
        elif verdicts.dropped.get(columns[0], NEAR_UNIQUE) != NEAR_UNIQUE:
            verdicts.notes.append(
                f"The `points` rule on {rule.column!r} is not used, as that column was left out. "
                "List it in `keep_columns` to use it."
            )
        else:
            usable.append(rule.model_copy(update={"column": columns[0]}))
    return usable
