"""The fields that a champion reads, from which the form is built."""

import polars as pl

from lead_assets.advice.consent import consents_needed
from lead_assets.errors import did_you_mean
from lead_assets.features.attributes import DERIVED_FROM, label_of, read_attribute
from lead_assets.features.plan import Attribute
from lead_assets.features.timelines import ACCOUNT_PREFIX
from lead_assets.identity.tables import PEOPLE
from lead_assets.models.encoding import common_categories
from lead_assets.models.result import Tournament
from lead_assets.schema import FLAG, NUMBER, TEXT, TIME
from lead_assets.serve.entry import NATIVE, Entry, header_of
from lead_assets.serve.publication import Publication
from lead_assets.serve.schemas import Input, Model
from lead_assets.settings import Settings

_KINDS = {TEXT: "text", NUMBER: "number", TIME: "date", FLAG: "flag"}
_LABELS = {
    "created_at": "Created",
    "account_id": "CRM account id",
    "title": "Job title",
    "email_opt_out": "Refuses email",
    "sms_opt_out": "Refuses SMS",
    "do_not_call": "Refuses calls",
}
_OPT_OUT_OF = {"email": "email_opt_out", "sms": "sms_opt_out", "call": "do_not_call"}
# These champions read no column but those of the hand-set rules.
_RULES_ONLY = ("decayed_score", "hand_set_points")
# These name a lead or its employer, so others' values are no suggestions.
_NO_CHOICES = ("email", "company", "website", "account_id")


def describe_model(org: str, month: str, published: Publication, settings: Settings) -> Model:
    tournament, people = published.lead_model_tournament, published.people
    vocabulary = tournament.plan.vocabulary
    columns = [*NATIVE, *PEOPLE.extras(people)]
    wanted = _read_by_model(tournament, columns)
    if vocabulary.has_colleagues or published.company_reference.height:
        wanted |= {"email", "company", "country", "city"}
    if settings.exclude_domains:
        wanted.add("email")
    if published.channel_ranks.rule:
        channels = published.channel_ranks.channels["channel"]
        wanted |= {_OPT_OUT_OF[each] for name in channels for each in consents_needed(name)}
    inputs = [
        Input(
            name=header_of(column, columns),
            label=_LABELS.get(column) or label_of(column),
            kind=_KINDS[people.schema[column]],  # type: ignore[arg-type]
            choices=_choices(people, column),
        )
        for column in columns
        if column in wanted
    ]
    return Model(
        org=org,
        month=month,
        model=tournament.champion,
        cold_start=tournament.cold_start,
        horizon_days=tournament.horizon_days,
        as_of=published.timelines.as_of,
        inputs=inputs,
        activity_types=[kind.name for kind in vocabulary.types] if vocabulary.dated else [],
        assets=list(vocabulary.assets) if vocabulary.dated else [],
    )


def unknown_to_model(entry: Entry, model: Model) -> list[str]:
    """What was entered and did not count as meant, so that a slip does not pass unseen."""
    notes = [f"Not used: {', '.join(entry.unused)}."] if entry.unused else []
    if entry.activities and not model.activity_types:
        return [*notes, "This model does not read activities."]
    for kind in dict.fromkeys(activity["type"] for activity in entry.activities):
        if kind not in model.activity_types:
            hint = did_you_mean(kind, model.activity_types)
            notes.append(f"The model knows no activity called {kind!r}.{hint}")
    return notes


def _read_by_model(tournament: Tournament, columns: list[str]) -> set[str]:
    vocabulary = tournament.plan.vocabulary
    attributes = [] if tournament.champion in _RULES_ONLY else vocabulary.attributes
    read = [each.column for each in attributes]
    read += [rule.column for rule in vocabulary.rules if rule.column]

    def entered_as(column: str) -> str:
        if column.startswith(ACCOUNT_PREFIX) and column not in columns:
            return "account_id"
        # In the timelines, a column of the user's that shares a name with ours has gained a `_`.
        return DERIVED_FROM.get(column) or (column if column in columns else column[:-1])

    return {*map(entered_as, read), *(["created_at"] if vocabulary.dated else [])}


def _choices(people: pl.DataFrame, column: str) -> list[str]:
    if people.schema[column] != TEXT or column in _NO_CHOICES:
        return []
    values = read_attribute(people, Attribute(column=column, kind="text"))
    return sorted(common_categories(values.drop_nulls()), key=str.casefold)
