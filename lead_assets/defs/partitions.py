"""Every asset is partitioned by org and month, and no edge leaves its partition."""

import dagster as dg

from lead_assets.months import FIRST_MONTH, Month

ORGS = dg.DynamicPartitionsDefinition(name="orgs")

# With `end_offset=1` the running month is a partition too.
MONTHS = dg.MonthlyPartitionsDefinition(start_date=str(FIRST_MONTH), fmt="%Y-%m", end_offset=1)

ORG_MONTHS = dg.MultiPartitionsDefinition({"org": ORGS, "month": MONTHS})

# Dagster tags each run with its partition's dimensions.
ORG_TAG = "dagster/partition/org"
MONTH_TAG = "dagster/partition/month"


def partition_key(org: str, month: Month) -> dg.MultiPartitionKey:
    return dg.MultiPartitionKey({"org": org, "month": str(month)})
