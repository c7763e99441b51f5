import numpy as np
import polars as pl
import pytest

from lead_assets.features import labels
from lead_assets.features.horizon import find_horizon
from lead_assets.settings import Settings
from lead_assets_tests.features.orgs import START, Funnel, day, days, timelines_of


def labels_of(timelines, grain="lead", horizon_days=10):
    settings = Settings(horizon_days=horizon_days)
    return labels.build_labels(timelines, grain, find_horizon(timelines, settings))


def by_day(rows, subject):
    mine = rows.filter(subject_id=subject).select("snapshot_at", "label").rows()
    return {(moment - START).days: label for moment, label in mine}


def org(as_of=40, until=None, **columns):
    size = len(next(iter(columns.values())))
    columns = {"created_at": [0] * size} | columns
    dated = {name: days(values) for name, values in columns.items() if name.endswith("_at")}
    return timelines_of({"lead_id": list("abcd"[:size])} | columns | dated, day(as_of), until=until)


def test_a_label_covers_a_half_open_horizon_from_the_snapshot():
    seen = by_day(labels_of(org(converted_at=[20])), "a")
    assert seen == {number: number > 10 for number in range(1, 21)}


def test_no_label_exists_until_its_whole_horizon_was_observed():
    rows = labels_of(org(converted_at=[38, None], disqualified_at=[None, 35]))
    assert max(by_day(rows, "a")) == max(by_day(rows, "b")) == 30


def test_labels_end_where_the_outcomes_end():
    rows = labels_of(org(converted_at=[None], until={"outcomes_until": day(25)}))
    assert max(by_day(rows, "a")) == 15


def test_disqualification_is_a_negative_and_ends_the_snapshots():
    assert by_day(labels_of(org(disqualified_at=[3.5])), "a") == {1: False, 2: False, 3: False}


def test_a_conversion_without_a_date_is_never_a_negative():
    rows = labels_of(org(converted=[True, True], converted_at=[20, None]))
    assert set(rows["subject_id"]) == {"a"}


def test_a_contact_who_never_was_a_lead_does_not_teach():
    timelines = org(converted_at=[20, None])
    people = timelines.people.with_columns(status=pl.Series(["converted", "already_contact"]))
    assert set(labels_of(timelines.model_copy(update={"people": people}))["subject_id"]) == {"a"}


def test_an_account_converts_with_its_first_member_and_rests_while_it_has_no_open_one():
    timelines = org(
        company=["X"] * 3,
        created_at=[0, 8.5, 9],
        disqualified_at=[2.5, None, None],
        converted_at=[None, 30, 19.5],
    )
    seen = by_day(labels_of(timelines, "account"), "X")
    assert seen == {1: False, 2: False, 9: False} | dict.fromkeys(range(10, 20), True)


def test_sampled_snapshots_stand_for_all_of_them():
    funnel = Funnel(np.full(20_000, 0.1))
    rows = labels_of(funnel.timelines(), horizon_days=90)
    assert len(rows) <= labels.MAX_POSITIVES + labels.MAX_NEGATIVES
    assert not rows.select("subject_id", "snapshot_at").is_duplicated().any()
    moments = np.array([(moment - START).days for moment in rows["snapshot_at"].unique()])[:, None]
    wait = np.where(funnel.converted, funnel.due, np.inf) - moments
    is_open = (funnel.created < moments) & (wait >= 0)
    assert rows["weight"].sum() == pytest.approx(is_open.sum(), rel=0.001)
    assert rows.filter("label")["weight"].sum() == pytest.approx(
        (is_open & (wait < 90)).sum(), rel=0.001
    )


def test_placeholder_creation_dates_do_not_add_decades_of_negatives():
    funnel = Funnel(np.full(2000, 0.1))
    created = days(np.where(funnel.some(0.05), -19_000, funnel.created))
    rows = labels_of(funnel.timelines(created_at=created), horizon_days=30)
    assert rows["snapshot_at"].min() > day(-400)
