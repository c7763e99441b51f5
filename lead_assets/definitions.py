"""The product, as Dagster sees it. Start reading here."""

import dagster as dg

from lead_assets.defs import assets, jobs, schedules, sensors
from lead_assets.defs.resources import RESOURCES

defs = dg.Definitions(
    assets=dg.load_assets_from_package_module(assets, include_specs=True),
    jobs=[jobs.train_and_score, jobs.rescore],
    sensors=[sensors.new_drops, sensors.killed_runs],
    schedules=[schedules.month_close],
    resources=RESOURCES,
    executor=dg.in_process_executor,
)
