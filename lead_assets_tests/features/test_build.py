import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from lead_assets.crm.tables import LEADS
from lead_assets.features import build
from lead_assets.features.build import features_at, present_features, present_rows
from lead_assets.features.plan import GRAINS
from lead_assets.features.vocabulary import MAX_ASSETS, MAX_TYPES
from lead_assets_tests.features.orgs import day, days, timelines_of, training_set_of


@pytest.mark.parametrize("grain", GRAINS)
def test_a_month_before_the_data_succeeds_empty(grain):
    timelines = timelines_of(LEADS.empty(), day(0))
    taught = training_set_of(timelines, grain)
    assert taught.rows.is_empty()
    assert present_features(timelines, taught.plan).is_empty()


def test_a_flat_table_teaches_with_its_known_rows_and_scores_all_that_did_not_convert():
    leads = {"lead_id": list("cba"), "converted": [True, False, None], "size": [1.0, 2.0, 3.0]}
    timelines = timelines_of(leads, day(0))
    taught = training_set_of(timelines)
    assert taught.rows.select("subject_id", "label").rows() == [("c", True), ("b", False)]
    present = present_features(timelines, taught.plan)
    assert present.select("subject_id", "taught", pl.last()).rows() == [
        ("b", True, 2.0),
        ("a", False, 3.0),
    ]
    assert training_set_of(timelines, "account").mirrors_leads


@pytest.mark.parametrize("grain", GRAINS)
def test_a_cold_start_has_a_full_plan(grain):
    timelines = timelines_of(
        {"lead_id": list("ab"), "company": "Acme", "created_at": day(0), "employees": [5, 9]},
        day(3),
        activities={"lead_id": list("ab"), "occurred_at": day(1), "type": ["click", "form"]},
        opportunities={"lead_id": ["a"], "created_at": day(1)},
    )
    taught = training_set_of(timelines, grain)
    present = present_features(timelines, taught.plan)
    assert taught.rows.is_empty()
    decayed = [f for f in taught.plan.features if f.family == "decay"]
    assert (sum(present[f.name] * f.points for f in decayed) > 0).all()


def random_tables(seed, size=60):
    """Whole days only, so that much happens at the very instant of a snapshot."""
    dice = np.random.default_rng(seed)
    ids, created = np.arange(size).astype(str), dice.integers(0, 60, size)

    def later(share):
        return days(
            np.where(dice.random(size) < share, created + dice.integers(0, 40, size), np.nan)
        )

    leads = {
        "lead_id": ids,
        "company": dice.choice(list("ABCDEFGHIJKLMNOPQRSTUVWXYZ"), size),
        "created_at": days(created),
        "converted_at": later(0.2),
        "disqualified_at": later(0.2),
        "source": dice.choice(["Web", "Fair", "Ad"], size),
        "employees": dice.integers(1, 5, size) * 10.0,
    }
    who = dice.integers(0, size, 900)
    activities = {
        "lead_id": ids[who],
        "occurred_at": days(created[who] + dice.integers(0, 40, 900)),
        "type": dice.choice(["email sent", "click", "form", "meeting", "bounce"], 900),
        "asset": pl.Series(dice.choice(["Pricing", "Blog", ""], 900)).replace("", None),
        "value": dice.normal(size=900),
    }
    deals = {"lead_id": ids, "created_at": days(created + 3), "closed_at": days(created + 9)}
    return pl.DataFrame(leads), pl.DataFrame(activities), pl.DataFrame(deals | {"won": True})


def org_of(leads, activities, deals, as_of=100):
    return timelines_of(leads, day(as_of), activities=activities, opportunities=deals)


@pytest.mark.parametrize("grain", GRAINS)
@settings(max_examples=8)
@given(seed=st.integers(0, 1000), at=st.integers(10, 70))
def test_nothing_at_or_after_a_snapshot_changes_it(grain, seed, at):
    leads, activities, deals = random_tables(seed)
    whole = org_of(leads, activities, deals)
    plan = training_set_of(whole, grain).plan

    def known(table, time, *ends):
        blanked = (pl.when(pl.col(end) < day(at)).then(end) for end in ends)
        return table.filter(pl.col(time) < day(at)).with_columns(blanked)

    then = org_of(
        known(leads, "created_at", "converted_at", "disqualified_at"),
        known(activities, "occurred_at"),
        known(deals, "created_at", "closed_at"),
        as_of=at,
    )
    rows = present_rows(then, grain)
    assert_frame_equal(features_at(whole, plan, rows), present_features(then, plan))


@pytest.mark.parametrize("grain", GRAINS)
def test_a_snapshot_is_the_same_alone_as_among_others(grain):
    timelines = org_of(*random_tables(0))
    taught = training_set_of(timelines, grain)
    for row in taught.rows.gather_every(len(taught.rows) // 5).iter_slices(1):
        alone = timelines.of_accounts(row["group_id"])
        assert_frame_equal(features_at(alone, taught.plan, row[:, :7]), row)


@pytest.mark.parametrize("grain", GRAINS)
@pytest.mark.parametrize("shard_rows", [40, 400])
def test_an_org_that_is_worked_through_in_shards_has_the_same_features(
    grain, shard_rows, monkeypatch
):
    timelines = org_of(*random_tables(0))
    assert len(timelines.events) > shard_rows
    whole = training_set_of(timelines, grain)
    present = present_features(timelines, whole.plan)
    monkeypatch.setattr(build, "SHARD_ROWS", shard_rows)
    assert_frame_equal(training_set_of(timelines, grain).rows, whole.rows)
    assert_frame_equal(present_features(timelines, whole.plan), present)


def test_the_order_of_the_log_changes_nothing():
    leads, activities, deals = random_tables(0)
    first, second = (org_of(leads, log, deals) for log in (activities, activities.reverse()))
    assert training_set_of(first).rows.equals(training_set_of(second).rows)


def test_an_older_plan_reads_a_drop_that_has_changed():
    leads, activities, deals = random_tables(0)
    leads = leads.with_columns(
        code=pl.col("employees").cast(int).cast(str), size="employees", gone="source"
    )
    plan = training_set_of(org_of(leads, activities, deals)).plan
    before = present_features(org_of(leads, activities, deals), plan)
    changed = leads.drop("gone").with_columns(code="employees", size=pl.col("size").cast(str))
    after = present_features(
        org_of(changed, activities.with_columns(type=pl.lit("new")), deals), plan
    )
    assert after.schema == before.schema
    names = {feature.label: feature.name for feature in plan.features}
    assert after[names["Code"], names["Size"]].equals(before[names["Code"], names["Size"]])
    assert after[names["Gone"]].count() == 0


@pytest.mark.parametrize("grain", GRAINS)
def test_columns_and_types_may_be_called_anything(grain):
    leads, activities, deals = random_tables(0)
    odd = [
        "label",
        "weight",
        "^.*$",
        "*",
        "subject",
        "region",
        "Campaigns",
        "日本",
        "中国",
    ]
    timelines = org_of(leads, activities.with_columns(type=pl.Series(odd * 100)), deals)
    columns = timelines.attributes.to_dict() | {
        name + "_" * (name == "region"): leads["source"] for name in odd
    }
    timelines = timelines.model_copy(update={"attributes": pl.DataFrame(columns)})
    features = training_set_of(timelines, grain).plan.features
    assert sum(feature.family == "attribute" for feature in features) == len(odd) + 2
    assert all(feature.name.isidentifier() and feature.name.isascii() for feature in features)


def test_thousands_of_types_and_assets_keep_the_matrix_narrow():
    leads, activities, deals = random_tables(0)
    names = pl.int_range(pl.len()).cast(str)
    many = pl.concat([activities] * 6).with_columns(
        type=names, asset=(pl.int_range(pl.len()) % 20).cast(str)
    )
    plan = training_set_of(org_of(leads.drop("company"), many, deals)).plan
    assert len(plan.vocabulary.types) == MAX_TYPES
    assert len(plan.vocabulary.assets) == MAX_ASSETS


def test_where_accounts_mirror_leads_a_lead_plan_describes_accounts_too():
    leads, activities, deals = random_tables(0)
    timelines = org_of(leads.drop("company"), activities, deals)
    plan = training_set_of(timelines).plan
    as_accounts = present_features(timelines, plan.model_copy(update={"grain": "account"}))
    assert_frame_equal(as_accounts, present_features(timelines, plan))
