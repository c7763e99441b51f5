# The sections of ../dagster.yaml that a cluster adds or replaces.
storage:
  postgres:
    postgres_url:
      env: LEAD_ASSETS_POSTGRES_URL

run_launcher:
  module: lead_assets.defs.cluster.launcher
  class: RunLauncher
  config:
    broker:
      env: LEAD_ASSETS_REDIS_URL
    backend:
      env: LEAD_ASSETS_REDIS_URL
    config_source:
      # A run is a task. A busy worker reserves no other, and Redis hands a task out again if its
      # worker has not finished it in time. Dagster ignores the copy if the run did start.
      task_acks_late: true
      broker_transport_options:
        visibility_timeout: 600
        max_retries: 3
      # A run can keep two cores busy. `--concurrency` raises this on a larger machine.
      worker_concurrency: 1
      # A new process for each run gives its memory back.
      worker_max_tasks_per_child: 1

concurrency:
  runs:
    # Set this to the number of runs that all the workers can take at once.
    max_concurrent_runs: 4

run_monitoring:
  enabled: true
  # While a worker is down, runs wait in Redis for the others.
  start_timeout_seconds: 3600
