# Copied into a new Dagster home. Edit that copy to change your instance.
telemetry:
  enabled: false
nux:
  enabled: false

concurrency:
  runs:
    # A run can keep two cores busy. Raise this on a larger machine.
    max_concurrent_runs: 2

# Only runs that ask for it are retried: automatic ones, and only if they were killed.
run_retries:
  enabled: true
run_monitoring:
  enabled: true

# Steps print nothing, and capturing their output would start two more processes for each run.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

retention:
  sensor:
    purge_after_days:
      skipped: 7
