# Copied into a new Dagster home. Edit that copy to change your instance.
telemetry:
  enabled: false
nux:
  enabled: false

concurrency:
  runs:
    # A run can keep two cores busy. Raise this on a larger machine.
    max_concurrent_runs: 2

# A run that is killed is retried. One that fails on its input is not.
run_retries:
  enabled: true
  max_retries: 2
  retry_on_asset_or_op_failure: false
run_monitoring:
  enabled: true

# Keeps runs' events out of the terminal. The UI still shows them.
python_logs:
  python_log_level: WARNING

# Steps print nothing, and capturing their output would start two more processes for each run.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

retention:
  sensor:
    purge_after_days:
      skipped: 7
