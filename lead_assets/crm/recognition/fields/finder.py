"""Keeps track of which of a sheet's columns are taken, and which fields it still lacks."""

from lead_assets.crm.cells.refusals import sense_of
from lead_assets.crm.mapping import Positions
from lead_assets.crm.recognition import hints
from lead_assets.crm.recognition.columns import MOSTLY, Column
from lead_assets.crm.recognition.reading import Finding, Findings, Reading
from lead_assets.crm.systems import native
from lead_assets.crm.withholding import reason_to_withhold
from lead_assets.settings import Settings

BY_HEADER = "its header and its values say so"


class Finder:
    def __init__(
        self,
        reading: Reading,
        table: str,
        positions: Positions,
        drop: list[Reading],
        settings: Settings,
    ) -> None:
        self.found: Findings = {}
        self.reading, self.table, self.settings = reading, table, settings
        self.others = [other for other in drop if other is not reading]
        self.held = {name: [reading.columns[at] for at in ats] for name, ats in positions.items()}
        self.fields = native.BY_TABLE[table].columns.keys() - reading.absent

    def free(self, avoided: str | None = None) -> list[Column]:
        held = [column for columns in self.held.values() for column in columns]
        return [
            column
            for column in self.reading.columns
            if column not in held
            and column.fill
            and not (avoided and column.says(avoided))
            and sense_of(column.header) != "refuses"
        ]

    def times(self, hint: str | None = None, *, avoid: bool = True) -> list[Column]:
        """Columns of times, whose headers have the hint. With one, a number may be a time too."""
        return [
            column
            for column in self.free(hints.NOT_HAPPENING if avoid else None)
            if (column.says(hint) if hint else True)
            and (column.kind == "time" or (hint and _is_serial_time(column)))
        ]

    def lacks(self, name: str) -> bool:
        return name in self.fields and name not in self.held

    def pick(self, name: str, columns: list[Column], hint: str, why: str) -> None:
        self.take(name, [each for each in columns if each.says(hint)][:1], BY_HEADER)
        self.take(name, columns[:1], why, is_clear=len(columns) == 1)

    def take(self, name: str, columns: list[Column], why: str, is_clear: bool = True) -> None:
        if columns and self.lacks(name):
            self.held[name] = columns
            self.found[name] = Finding(columns, why, is_clear)

    def is_withheld(self, column: Column) -> bool:
        return bool(reason_to_withhold(column.header, native.BY_TABLE["leads"], self.settings))


def _is_serial_time(column: Column) -> bool:
    is_dated = column.kind == "number" and column.says(f"{hints.TIME}|sign|creat|regist")
    return is_dated and column.times.count() >= MOSTLY * column.sample.count()
