import dagster as dg
import polars as pl
import pytest

from lead_assets.definitions import defs
from lead_assets.defs.checks import SCORE_RANGE
from lead_assets.defs.org_month_asset import Shape
from lead_assets.defs.partitions import ORG_MONTHS, partition_key
from lead_assets.demo import LAST_MONTH
from lead_assets.models.scoring import SCORES
from lead_assets_tests.running import add_activity, contents

SPECS = {spec.key.to_user_string(): spec for spec in defs.resolve_all_asset_specs()}


def materialize(instance, asset, month=LAST_MONTH):
    """Materialize one asset, as the UI does, and return why it failed."""
    result = defs.resolve_implicit_global_asset_job_def().execute_in_process(
        instance=instance,
        asset_selection=[dg.AssetKey(asset)],
        partition_key=partition_key("acme", month),
        raise_on_error=False,
    )
    failures = result.get_step_failure_events()
    return failures[0].step_failure_data.user_failure_data.description if failures else None


def test_every_asset_is_described_and_partitioned():
    for name, spec in SPECS.items():
        assert spec.description, name
        assert all(each.description for each in spec.metadata["dagster/column_schema"].columns)
        assert spec.partitions_def == (None if name == "drops" else ORG_MONTHS), name


def test_a_full_run_leaves_no_asset_out():
    built = defs.resolve_job_def("train_and_score").asset_layer.executable_asset_keys
    assert {key.to_user_string() for key in built} == SPECS.keys() - {"drops"}


def test_every_materialization_shows_its_size_and_a_preview(acme, instance):
    for name in SPECS.keys() - {"drops"}:
        event = instance.get_latest_materialization_event(dg.AssetKey(name))
        assert {"dagster/row_count", "preview"} <= event.asset_materialization.metadata.keys()


def test_one_asset_can_be_remade_over_fresh_upstreams(acme, instance):
    before = contents(acme.exports)
    assert materialize(instance, "lead_scores") is None
    assert materialize(instance, "exports") is None
    assert contents(acme.exports) == before


def test_a_missing_upstream_is_named(acme, instance):
    why = materialize(instance, "forecast_horizon", LAST_MONTH.plus(-1))
    assert "timelines is missing for acme 2025-05. Materialize timelines first" in why


def test_a_stale_upstream_is_named(acme, instance):
    add_activity(acme, "anyone")
    why = materialize(instance, "forecast_horizon")
    assert "timelines is stale for acme 2025-06" in why
    assert why.index("leads") < why.index("people") < why.index("timelines first")


@pytest.mark.parametrize(
    ("ids", "probability", "problem"),
    [(["a", "a"], 0.5, "repeat"), (["a"], 1.5, "out of range"), (["a"], float("nan"), "range")],
)
def test_unusable_scores_are_never_handed_to_storage(ids, probability, problem):
    scores = pl.DataFrame({"subject_id": ids, "probability": probability, "score": 50.0})
    events = Shape(SCORES, checks=[SCORE_RANGE]).emit(dg.AssetKey("lead_scores"), scores)
    assert next(events).passed is False
    with pytest.raises(dg.Failure, match=problem):
        next(events)
