"""What a marketer can bring about, each as a change to the timelines."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

import polars as pl

from lead_assets.advice.consent import consents_needed
from lead_assets.advice.reasons.words import deed, shorten
from lead_assets.crm.headers import words_of
from lead_assets.features.events import TIMELINE_EVENTS
from lead_assets.features.plan import ActivityType, FeaturePlan
from lead_assets.features.snapshots import SUBJECT_COLUMN
from lead_assets.features.timelines import Timelines

# Each action costs a pass of features and the model, so only the commonest are tried.
MAX_TOUCHES, MAX_INVITATIONS = 5, 3
# An imagined event is dated this long before the snapshot, which must see it.
JUST_NOW = timedelta(hours=1)


@dataclass(frozen=True)
class Action:
    advice: str
    imagine: Callable[[Timelines], Timelines]
    """The timelines, had it just happened to every subject."""
    needs: tuple[str, ...] = ()
    """The consents that it needs."""
    for_lone_contacts: bool = False


def possible_actions(plan: FeaturePlan) -> list[Action]:
    """What buyers do unasked, such as requesting a demo, predicts well but is not ours to do."""
    types, subject = plan.vocabulary.types, SUBJECT_COLUMN[plan.grain]
    touches = [
        kind for kind in types if kind.category == "seller" and "deliver" not in words_of(kind.name)
    ]
    gatherings = [
        kind
        for kind in types
        if kind.category == "in_person" or (kind.points > 0 and "webinar" in words_of(kind.name))
    ]
    actions = [
        Action(
            _advice(kind), partial(_with_event, kind, subject), tuple(consents_needed(kind.name))
        )
        for kind in touches[:MAX_TOUCHES] + gatherings[:MAX_INVITATIONS]
    ]
    if touches:
        actions.append(
            Action("Halve the gap between our touches", partial(_with_shorter_gaps, subject))
        )
    if plan.vocabulary.has_colleagues:
        advice = "Find a second contact at the account"
        actions.append(Action(advice, _with_second_contact, for_lone_contacts=True))
    return actions


def _advice(kind: ActivityType) -> str:
    verb = "Follow up with" if kind.category == "seller" else "Invite them to"
    return deed(kind.name).advice or f"{verb} “{shorten(kind.name)}”"


def _just_now(timelines: Timelines) -> datetime:
    return min(timelines.as_of, timelines.activities_until) - JUST_NOW


def _with_event(kind: ActivityType, subject: str, timelines: Timelines) -> Timelines:
    added = (
        timelines.people.filter(status="scored")
        .unique(subject, keep="first")
        .select(
            "person_id",
            "history_key",
            occurred_at=_just_now(timelines),
            type=pl.lit(kind.name),
            category=pl.lit(kind.category),
            points=kind.points,
        )
    )
    events = pl.concat([timelines.events, TIMELINE_EVENTS.conform(added)])
    return timelines.model_copy(update={"events": events})


def _with_shorter_gaps(subject: str, timelines: Timelines) -> Timelines:
    """The same touches of ours, twice as close together, ending when they did."""
    at = pl.col("occurred_at")
    ours = (pl.col("category") == "seller") & (at < timelines.as_of)
    last = pl.when(ours).then(at).max().over(subject)
    closer = pl.when(ours).then(last - (last - at) / 2).otherwise(at)
    return timelines.model_copy(
        update={"events": timelines.events.with_columns(occurred_at=closer)}
    )


def _with_second_contact(timelines: Timelines) -> Timelines:
    """A newcomer who is just like the first contact, and has done nothing yet."""
    newcomers = timelines.people.with_columns(
        person_id=None, created_at=timelines.as_of - JUST_NOW
    ).cast(timelines.people.schema)
    return timelines.model_copy(
        update={
            "people": pl.concat([timelines.people, newcomers]),
            "attributes": pl.concat([timelines.attributes] * 2),
        }
    )
