"""The two ways to run a partition."""

import dagster as dg

from lead_assets.defs.partitions import partition_key
from lead_assets.defs.tags import SCORING, STAGE, TRAINING
from lead_assets.months import Month

# Our own assets, and no others of a project that these definitions are merged into.
_SCORING = dg.AssetSelection.tag(STAGE, SCORING)
_EVERYTHING = _SCORING | dg.AssetSelection.tag(STAGE, TRAINING)

# A run that is killed starts over. Bad input is not retried.
_RETRY_IF_KILLED = {
    "dagster/max_retries": "2",
    "dagster/retry_strategy": "ALL_STEPS",
    "dagster/retry_on_asset_or_op_failure": "false",
}

# A process for each step would cost ten times what the steps do. Partitions run side by side.
train_and_score = dg.define_asset_job(
    "train_and_score",
    _EVERYTHING,
    description="The whole graph, for one org and month.",
    executor_def=dg.in_process_executor,
    run_tags=_RETRY_IF_KILLED,
)

rescore = dg.define_asset_job(
    "rescore",
    _SCORING,
    description="Fresh scores from the newest drop, with the champions that the month already has.",
    executor_def=dg.in_process_executor,
    run_tags=_RETRY_IF_KILLED,
)


def is_ours(run: dg.DagsterRun, repository: dg.RepositoryDefinition) -> bool:
    """Whether the run makes only our assets. The instance may serve another project too."""
    if run.asset_selection:
        return run.asset_selection <= _EVERYTHING.resolve(repository.asset_graph)
    return run.job_name in (train_and_score.name, rescore.name)


def request_run(job_name: str, org: str, month: Month, *, key: str, why: str) -> dg.RunRequest:
    return dg.RunRequest(
        run_key=key,
        job_name=job_name,
        partition_key=partition_key(org, month),
        tags={"why": why},
    )
