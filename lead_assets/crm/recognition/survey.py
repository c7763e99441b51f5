"""A drop's sheets seen together: how they are linked, and what each would be as a given table."""

from lead_assets.crm.headers import header_key
from lead_assets.crm.mapping import keys
from lead_assets.crm.recognition import hints
from lead_assets.crm.recognition.by_headers import absent_fields, native_match
from lead_assets.crm.recognition.fields import find_fields
from lead_assets.crm.recognition.links import Link, best_link
from lead_assets.crm.recognition.reading import Finding, Findings, Reading, of_table
from lead_assets.crm.staging import KEYS
from lead_assets.settings import Settings

_BOOKKEEPING = keys("SystemModstamp|CreatedById|_fivetran_synced|_airbyte_raw_id|portal_id")


class Survey:
    def __init__(self, readings: list[Reading], settings: Settings) -> None:
        self.readings, self.settings = readings, settings

    @property
    def unread(self) -> list[Reading]:
        return [each for each in self.readings if each.is_unread and each.sheet.rows.height]

    def is_side_table(self, reading: Reading) -> bool:
        """Whether it is one of a known CRM's own tables that its mapping has no use for."""
        headers = set(map(header_key, reading.sheet.headers))
        return reading.is_unread and not headers.isdisjoint(_BOOKKEEPING) and self.has_crm_people

    def has_crm_table(self, table: str) -> bool:
        return any(not each.is_native for each in of_table(self.readings, table))

    @property
    def people(self) -> list[Reading]:
        return of_table(self.readings, "leads")

    @property
    def has_crm_people(self) -> bool:
        return self.has_crm_table("leads")

    def fields(self, reading: Reading, table: str) -> Findings:
        """Every field that the sheet would have as this table, whether by header or content."""
        known = native_match(reading.sheet, table, self.settings).positions
        named = {
            name: Finding([reading.columns[at] for at in positions], "")
            for name, positions in known.items()
        }
        return named | find_fields(reading, table, known, self.readings, self.settings)

    def link_to(self, reading: Reading, *tables: str) -> Link | None:
        return self.link_between(reading, *of_table(self.readings, *tables))

    def link_between(self, reading: Reading, *targets: Reading) -> Link | None:
        columns = [each for each in reading.columns if not each.says(hints.SOMEONE_ELSE)]
        return best_link(columns, targets)

    def link_from(self, reading: Reading, *tables: str) -> Link | None:
        links = [
            best_link([*each.unused, *filter(None, [each.column_of("account_id")])], [reading])
            for each in of_table(self.readings, *tables)
        ]
        return max(filter(None, links), key=lambda link: link.is_clear, default=None)

    def members_link(self, reading: Reading) -> Link | None:
        """Where a file has several people for each "lead", and so the leads are companies."""
        if not reading.own_addresses:
            return None
        link = best_link([each for each in reading.columns if each.kind != "address"], self.people)
        if link and link.is_clear and link.target.is_native and link.key is link.target.key:
            return link if len(link.column.cells) > len(link.key.cells) else None
        return None

    def read_as(self, reading: Reading, table: str, why: str) -> None:
        match = native_match(reading.sheet, table, self.settings)
        reading.forget()
        reading.layout, reading.positions = match.layout, match.positions
        reading.absent = absent_fields(reading.name, table, self.settings)
        reading.evidence = [f"It holds {table}: {why}."]
        self.find_key(reading)

    def find_key(self, reading: Reading) -> None:
        """Before its other fields, since links lead to it."""
        table = reading.table or ""
        if table in ("leads", "accounts", "opportunities") and not reading.key:
            found = find_fields(reading, table, reading.positions, self.readings, self.settings)
            reading.adopt({name: each for name, each in found.items() if name == KEYS[table]})
