from datetime import UTC

import dagster as dg

from lead_assets.definitions import defs
from lead_assets.defs.partitions import ORG_TAG
from lead_assets.defs.schedules import month_close
from lead_assets.months import Month
from lead_assets.storage import store
from lead_assets_tests.running import cli, drop

LEADS = "lead_id,created_at,company\n1,2020-03-05,Acme\n"
NOW = Month.current()


def close(instance, month):
    """The partitions that the schedule asks for on the first day after `month`."""
    tick = month.cutoff.replace(hour=2, tzinfo=UTC)
    with dg.build_schedule_context(instance, tick, repository_def=defs.get_repository_def()) as at:
        requests = month_close.evaluate_tick(at).run_requests
    return [str(request.partition_key) for request in requests]


def first_run(instance, org, month):
    run = dg.DagsterRun("train_and_score", tags={ORG_TAG: org})
    instance.run_storage.add_historical_run(run, month.start.replace(day=15, tzinfo=UTC))


def test_the_month_that_ended_is_closed_for_every_org_with_files(home, instance):
    drop(home, "a", "leads.csv", LEADS)
    drop(home, "b", "leads.csv", LEADS)
    (home.drops / "empty").mkdir()
    assert close(instance, NOW.plus(-1)) == [f"{NOW.plus(-1)}|a", f"{NOW.plus(-1)}|b"]


def test_a_drop_that_cannot_be_listed_holds_up_no_other_close(home, instance):
    drop(home, "a", "leads.csv", LEADS)
    drop(home, "b", "leads.csv", LEADS)
    (home.drops / "a" / "loop").symlink_to("loop")
    assert close(instance, NOW.plus(-1)) == [f"{NOW.plus(-1)}|b"]


def test_months_missed_since_the_first_run_are_backfilled(home, instance):
    drop(home, "a", "leads.csv", LEADS)
    first_run(instance, "a", NOW.plus(-3))
    cli("run", "--org", "a", "--month", NOW.plus(-2))
    assert close(instance, NOW.plus(-1)) == [f"{NOW.plus(-3)}|a", f"{NOW.plus(-1)}|a"]


def test_a_month_scored_while_it_was_running_is_still_closed(home, instance, monkeypatch):
    drop(home, "a", "leads.csv", LEADS)
    monkeypatch.setattr(store, "utc_now", lambda: NOW.plus(-1).start)
    cli("run", "--org", "a", "--month", NOW.plus(-1))
    assert close(instance, NOW.plus(-1)) == [f"{NOW.plus(-1)}|a"]
