"""The policy that every asset shares, applied once.

An asset is a plain function. Its parameters name the assets that it reads, apart from
`partition`, `settings` and `grain`, which are handed to it. It returns its value, or a
`dg.Output` to add metadata, and its docstring is its description. A rescore leaves out the assets
whose `stage` is `TRAINING`.
"""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import dagster as dg
import polars as pl

from lead_assets.defs import metadata
from lead_assets.defs.checks import Check, unique_key
from lead_assets.defs.memory import release_freed_memory
from lead_assets.defs.partitions import ORG_MONTHS
from lead_assets.defs.resources import IO_MANAGER, PARTITION, Handover, readable_failures
from lead_assets.defs.tags import SCORING, STAGE
from lead_assets.features.plan import GRAINS, Grain
from lead_assets.schema import Schema

_HANDED = ("partition", "settings", "grain")

Function = Callable[..., Any]


@dataclass(frozen=True)
class Shape:
    """What an asset's value looks like, and what must hold of it."""

    schema: Schema
    table: str | None = None
    """For a record: the field that `schema` describes."""
    checks: Sequence[Check] = ()

    def table_of(self, value: Any) -> pl.DataFrame:
        return getattr(value, self.table) if self.table else value

    def all_checks(self) -> list[Check]:
        keys = [unique_key(self.schema.key, self.table_of)] if self.schema.key else []
        return [*keys, *self.checks]

    def out(self, name: str, description: str, stage: str = SCORING) -> dg.AssetOut:
        return dg.AssetOut(
            key=name,
            description=description,
            metadata=metadata.column_schema(self.schema),
            tags={STAGE: stage},
            io_manager_key=IO_MANAGER,
        )

    def emit(self, key: dg.AssetKey, result: Any, output_name: str = "result") -> Iterator[Any]:
        """The value and its checks' results. A value that fails a fatal check is never written."""
        output = result if isinstance(result, dg.Output) else dg.Output(result)
        verdicts = [check.run(key, output.value) for check in self.all_checks()]
        for verdict in verdicts:
            if not verdict.passed and verdict.severity == dg.AssetCheckSeverity.ERROR:
                yield verdict
                raise dg.Failure(f"{key.path[-1]}: {verdict.description}", allow_retries=False)
        described = {**output.metadata, **metadata.overview(self.table_of(output.value))}
        yield dg.Output(Handover(output.value), output_name, described)
        yield from verdicts


def org_month_asset(
    group: str,
    schema: Schema,
    *,
    table: str | None = None,
    checks: Sequence[Check] = (),
    stage: str = SCORING,
) -> Callable[[Function], dg.AssetsDefinition]:
    return lambda function: _define(function, group, Shape(schema, table, checks), stage, None)


def asset_for_each_grain(
    group: str,
    schema: Schema,
    *,
    table: str | None = None,
    checks: Sequence[Check] = (),
    stage: str = SCORING,
) -> Callable[[Function], list[dg.AssetsDefinition]]:
    """One function, two assets: `grain_` in its names becomes `lead_` and `account_`."""
    shape = Shape(schema, table, checks)
    return lambda function: [_define(function, group, shape, stage, grain) for grain in GRAINS]


def _define(
    function: Function, group: str, shape: Shape, stage: str, grain: Grain | None
) -> dg.AssetsDefinition:
    def at_grain(name: str) -> str:
        return name.replace("grain_", f"{grain}_") if grain else name

    name = at_grain(function.__name__)
    parameters = inspect.signature(function, eval_str=True).parameters
    inputs = {key: value.annotation for key, value in parameters.items() if key not in _HANDED}

    def compute(context: dg.AssetExecutionContext, **loaded: Any) -> Iterator[Any]:
        release_freed_memory()
        partition = getattr(context.resources, PARTITION)
        with readable_failures():
            known = {"partition": partition, "settings": partition.intake.settings, "grain": grain}
            known |= loaded
            result = function(**{key: known[key] for key in parameters})
        yield from shape.emit(context.asset_key, result)

    description = inspect.cleandoc(function.__doc__ or "").replace("{grain}", grain or "")
    return dg.multi_asset(
        # A host project can prefix the keys but not the steps, and its own may be called `people`.
        name=f"make_{name}",
        outs={"result": shape.out(name, description, stage)},
        ins={key: dg.AssetIn(at_grain(key), dagster_type=kind) for key, kind in inputs.items()},
        group_name=at_grain(group),
        check_specs=[check.spec(name) for check in shape.all_checks()],
        partitions_def=ORG_MONTHS,
        required_resource_keys={PARTITION},
    )(compute)
