"""From the user's files to the native tables."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from lead_assets.crm.cutoff import cut_at
from lead_assets.crm.tables import FILES, SCHEMAS
from lead_assets.defs import metadata
from lead_assets.defs.checks import DROP_UNDERSTOOD
from lead_assets.defs.org_month_asset import Shape
from lead_assets.defs.partitions import ORG_MONTHS
from lead_assets.defs.resources import PARTITION, readable_failures
from lead_assets.orgs.partition import DROPS, Partition

drops = dg.AssetSpec(
    DROPS,
    group_name="crm_tables",
    description="Your CRM exports and `org.yaml`, in `drops/<org>/`. They are never changed.",
    metadata=metadata.column_schema(FILES),
    kinds={"csv"},
)

_DESCRIPTIONS = {
    "leads": "Each lead or contact record known at the cutoff.",
    "accounts": "The CRM's own account records.",
    "activities": "What buyers and sellers did before the cutoff.",
    "opportunities": "Deals, as they stood at the cutoff.",
    "messages": "What was sent on each channel, and what was clicked.",
    "company_reference": "Your own list of companies, which fills gaps in firmographics.",
    "rejected_rows": "Rows that could not be used, with their file, line and reason.",
    "drop_summary": "How each file was understood, and how far in time the data reaches.",
}

_SHAPES = {name: Shape(schema) for name, schema in SCHEMAS.items()}
_SHAPES["drop_summary"] = Shape(FILES, table="files", checks=[DROP_UNDERSTOOD])


@dg.multi_asset(
    outs={name: shape.out(name, _DESCRIPTIONS[name]) for name, shape in _SHAPES.items()},
    deps=[drops],
    check_specs=[
        check.spec(name) for name, shape in _SHAPES.items() for check in shape.all_checks()
    ],
    group_name="crm_tables",
    partitions_def=ORG_MONTHS,
    required_resource_keys={PARTITION},
)
def crm_tables(context: dg.AssetExecutionContext) -> Iterator[Any]:
    partition: Partition = getattr(context.resources, PARTITION)
    with readable_failures():
        tables, summary = cut_at(partition.intake.read(), partition.month)
    for warning in summary.warnings:
        context.log.warning(warning)
    said: metadata.Entries = {
        "as of": str(summary.as_of),
        "notes": metadata.lines("note", summary.notes),
    }
    values = dict(tables) | {"drop_summary": dg.Output(summary, metadata=said)}
    for name, value in values.items():
        yield from _SHAPES[name].emit(context.asset_key_for_output(name), value, name)
