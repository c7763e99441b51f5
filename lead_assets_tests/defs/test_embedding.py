import re
import sys
from pathlib import Path
from types import SimpleNamespace

import dagster as dg

from lead_assets.defs.partitions import partition_key
from lead_assets.months import Month
from lead_assets_tests.running import drop, exported

PAGE = Path(__file__).parents[2] / "docs" / "embedding.md"


@dg.asset
def people():
    return 1


HOST = dg.Definitions(
    assets=[people],
    jobs=[dg.define_asset_job("finance", [people])],
    resources={"io_manager": dg.mem_io_manager},
    executor=dg.multiprocess_executor,
)


def test_the_documented_lines_merge_into_a_project_and_both_still_run(home, instance, monkeypatch):
    project = SimpleNamespace(definitions=SimpleNamespace(defs=HOST))
    monkeypatch.setitem(sys.modules, "my_project", project)
    module = {}
    exec(re.search(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)[1], module)
    merged = module["defs"]
    dg.Definitions.validate_loadable(merged)
    keys = merged.resolve_asset_graph().get_all_asset_keys()
    assert {key for key in keys if not key.has_prefix(["scoring"])} == {people.key}

    theirs, ours = map(merged.resolve_job_def, ("finance", "train_and_score"))
    assert (theirs.executor_def.name, ours.executor_def.name) == ("multiprocess", "in_process")
    assert theirs.execute_in_process(instance=instance).output_for_node("people") == 1

    drop(home, "new", "leads.csv", "lead_id,created_at\n1,2024-03-05\n")
    instance.add_dynamic_partitions("orgs", ["new"])
    month = Month(2024, 3)
    result = ours.execute_in_process(instance=instance, partition_key=partition_key("new", month))
    assert people.key not in {each.asset_key for each in result.get_asset_materialization_events()}
    assert exported(home.org("new"), month=month)["lead_id"].to_list() == ["1"]
