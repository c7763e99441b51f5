"""`celery --app lead_assets.defs.cluster.worker worker` takes runs from the launcher's queue."""

import dagster as dg
from dagster_celery.launcher import CeleryRunLauncher
from dagster_celery.tasks import create_execute_job_task

from lead_assets.errors import InputError

# The launcher's own app, so that `dagster.yaml` configures both ends.
with dg.DagsterInstance.get() as instance:
    if not isinstance(instance.run_launcher, CeleryRunLauncher):
        raise InputError(
            f"{instance.root_directory}/dagster.yaml is not a cluster's. "
            "`python -m lead_assets.defs.cluster` prints one."
        )
    app = instance.run_launcher.celery

create_execute_job_task(app)
