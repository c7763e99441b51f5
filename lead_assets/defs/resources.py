"""How a run reaches its partition, and how assets are stored there."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import dagster as dg
from cachetools import LRUCache

from lead_assets.defs.event_log import quick_event_log
from lead_assets.defs.partitions import MONTH_TAG, ORG_TAG
from lead_assets.errors import InputError
from lead_assets.months import Month
from lead_assets.orgs.intake import Intake
from lead_assets.orgs.partition import TOURNAMENTS, TRAINING_SETUP, Partition
from lead_assets.storage.home import Home, Org
from lead_assets.storage.live_runs import living
from lead_assets.storage.values import Value, bytes_in_memory

PARTITION = "org_month"
IO_MANAGER = "org_month_io"
# Several steps of a run read the same assets, so this much of what was read stays in memory.
_KEPT_BYTES = 300_000_000


@contextmanager
def readable_failures() -> Iterator[None]:
    """Show what a user can mend as a plain message, in the UI and on the command line."""
    try:
        yield
    except (InputError, OSError) as error:
        raise dg.Failure(str(error), allow_retries=False) from None


@dg.resource(description="The run's org and month, locked against other runs.")
def org_month(context: dg.InitResourceContext) -> Iterator[Partition]:
    assert context.run and context.instance
    home = Home.from_environment()
    home.prepare()
    org = Org(home, context.run.tags[ORG_TAG])
    partition = Partition(Intake(org), Month.parse(context.run.tags[MONTH_TAG]))
    with living(home, context.run.run_id), partition.writing(), quick_event_log(context.instance):
        # The drop may have changed while this run waited its turn.
        yield Partition(Intake(org), partition.month)


class Handover:
    """A value on its way to storage. Dagster keeps a run's outputs to its end, so this lets go."""

    def __init__(self, value: Value) -> None:
        self._held = [value]

    def take(self) -> Value:
        return self._held.pop()


class PartitionIOManager(dg.IOManager):
    def __init__(self, partition: Partition) -> None:
        self.partition = partition
        self.loaded: LRUCache[str, Value] = LRUCache(_KEPT_BYTES, getsizeof=bytes_in_memory)

    def handle_output(self, context: dg.OutputContext, obj: Handover) -> None:
        name = context.asset_key.path[-1]
        inputs = [dep.asset_key.path[-1] for dep in context.asset_spec.deps]
        # A champion outlives the drop that trained it: that is what makes a rescore possible.
        fresh_while = [TRAINING_SETUP] if name in TOURNAMENTS else None
        with readable_failures():
            self.partition.store.write(name, obj.take(), inputs, fresh_while)
        context.add_output_metadata({"path": self.partition.store.folder / name})

    def load_input(self, context: dg.InputContext) -> Any:
        name = context.asset_key.path[-1]
        if name in self.loaded:
            return self.loaded[name]
        with readable_failures():
            value = self.partition.load(name, context.dagster_type.typing_type)
        if bytes_in_memory(value) <= _KEPT_BYTES:
            self.loaded[name] = value
        return value


@dg.io_manager(  # type: ignore[arg-type]  # Dagster takes a generator, as for any resource
    required_resource_keys={PARTITION},
    description="Parquet and JSON in the data home, written atomically.",
)
def org_month_io(context: dg.InitResourceContext) -> Iterator[PartitionIOManager]:
    manager = PartitionIOManager(getattr(context.resources, PARTITION))
    try:
        yield manager
    finally:
        # Dagster's objects outlive the run, and a backfill's process goes on to another month.
        manager.loaded.clear()


RESOURCES = {PARTITION: org_month, IO_MANAGER: org_month_io}
