"""Dagster's Celery launcher, mended so that a run stopped in the UI stays stopped."""

from dagster_celery.launcher import CeleryRunLauncher


class RunLauncher(CeleryRunLauncher):
    def terminate(self, run_id: str) -> bool:
        # Without this mark the run would look killed, and be retried.
        if run := self._instance.get_run_by_id(run_id):
            self._instance.report_run_canceling(run)
        return super().terminate(run_id)
