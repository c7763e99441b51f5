import polars as pl
import pytest

from lead_assets.crm.tables import LEADS
from lead_assets.features.build import present_features
from lead_assets.features.plan import GRAINS
from lead_assets_tests.features.orgs import day, timelines_of, training_set_of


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
