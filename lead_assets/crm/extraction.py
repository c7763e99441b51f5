"""Maps a recognised sheet onto its staging table, and marks its bad rows."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import polars as pl

from lead_assets.crm.addresses import split_addresses
from lead_assets.crm.cells.flags import parse_flags
from lead_assets.crm.cells.kinds import NO_VALUE
from lead_assets.crm.cells.reader import CellReader, real_times
from lead_assets.crm.cells.stages import given_meanings, stages_of
from lead_assets.crm.consent_columns import read_consent
from lead_assets.crm.ids import clean_ids, row_ids
from lead_assets.crm.mapping import Layout
from lead_assets.crm.recognition import hints
from lead_assets.crm.recognition.by_headers import stem_of
from lead_assets.crm.recognition.columns import Column
from lead_assets.crm.recognition.reading import Reading
from lead_assets.crm.staging import FIELDS, FURTHER, HAPPENINGS, OPT_OUTS
from lead_assets.crm.statuses import outcome_of, read_outcome_flags, read_statuses
from lead_assets.crm.systems import common, native
from lead_assets.crm.withholding import is_personal_name, reason_to_withhold
from lead_assets.errors import InputError
from lead_assets.parallel import side_by_side
from lead_assets.schema import FLAG, TEXT, TIME
from lead_assets.settings import Settings, guessed_lines
from lead_assets.settings.reading import Meaning

# A row is no use if one of these cannot be read. Any other unreadable cell is left blank.
_VITAL = {name for names in HAPPENINGS.values() for name in names}
_ID_FIELDS = ("_id", "_ids", "same_as", "converted_to", "merged_into")
# Table: the field of words, and the flag, that hold its outcome.
_OUTCOMES = {
    "leads": ("status", "converted"),
    "opportunities": ("stage", "won"),
    "conversions": ("status", "converted"),
}
# Field: what a filled one decides about a person.
_DECIDES = {
    **dict.fromkeys(
        ("converted", "converted_at", "converted_to", "conversion_id", "lifecycle"), "converted"
    ),
    **dict.fromkeys(("disqualified", "disqualified_at", "lost_reason"), "disqualified"),
}
_ENDINGS = ("status", "people_status", "lost_reason")
_WORDS_SHOWN = 20
# Of a deal's text, only categories are kept.
_LONGEST_CATEGORY = 30
_OF_A_PERSON = r"contact|person|name|champion|sponsor|decision|buyer|next|client$|customer$"


@dataclass
class Part:
    """One sheet's share of a staging table."""

    file: str
    layout: Layout
    rows: pl.DataFrame = field(default_factory=pl.DataFrame)
    """The table's fields, the further columns, `line`, and `fault` where a row is rejected."""
    supplied: set[str] = field(default_factory=set)
    """The columns of `rows` that the sheet has, so that their blanks mean something."""
    uses: dict[str, str] = field(default_factory=dict)
    """Header: the field that it was read as."""
    further: list[str] = field(default_factory=list)
    """The headers of the further columns."""
    withheld: dict[str, str] = field(default_factory=dict)
    barring: dict[str, list[str]] = field(default_factory=dict)
    """Opt-out: the headers that decide it."""
    ending: dict[str, list[str]] = field(default_factory=dict)
    """`converted` or `disqualified`: the headers that decide it."""
    wins_by_words: bool = False
    """Only a status says who converted, and nobody has said that it should."""
    unknown: dict[str, dict[str, Meaning]] = field(default_factory=dict)
    """Header: its values that are not understood, each with what it then counts as."""
    notes: list[str] = field(default_factory=list)


def extract(reading: Reading, settings: Settings) -> Part:
    return _Extraction(reading, settings).part()


class _Extraction:
    def __init__(self, reading: Reading, settings: Settings) -> None:
        assert reading.layout and reading.table
        self._reading, self._settings, self._sheet = reading, settings, reading.sheet
        self._layout, self._table = reading.layout, reading.table
        self._types = FIELDS[self._table]
        self._reader = CellReader(self._sheet, settings)
        self._part = Part(reading.name, reading.layout)
        self._columns: dict[str, pl.Series] = {}
        self._faults = {"more cells than there are headers": self._sheet.rows["overflows"]}
        self._used_up: set[int] = set()

    def part(self) -> Part:
        part, layout, columns = self._part, self._layout, self._columns
        self._read_fields()
        if self._table in _OUTCOMES:
            self._read_outcome(*_OUTCOMES[self._table])
        if self._table in ("leads", "opt_outs", "conversions"):
            self._read_consent()
        if "email" in columns:
            self._read_addresses()
        if self._table == "leads":
            self._read_private()
        if "lost_reason" in columns:
            has_reason = ~columns["lost_reason"].str.contains(NO_VALUE).fill_null(True)
            columns["disqualified"] = has_reason | columns.get(
                "disqualified", has_reason
            ).fill_null(False)
        if self._table == "activities" and self._reading.is_native and "type" not in columns:
            name = re.sub(r"[\W\d_]+", " ", stem_of(self._sheet)).strip() or "activity"
            columns["type"] = pl.repeat(name, self._sheet.rows.height, eager=True)
        self._faults |= _blank_faults(layout, columns)

        further = self._further_columns()
        rows = pl.DataFrame(columns | further).with_columns(line=self._sheet.rows["line"])
        rows = rows.with_columns(
            *(
                pl.lit(None, self._type_of(name)).alias(name)
                for name in dict.fromkeys([*self._types, *layout.columns, *common.LOADERS])
                if name not in columns
            ),
            fault=pl.coalesce(
                *(pl.when(bad).then(pl.lit(why)) for why, bad in self._faults.items() if bad.any()),
                pl.lit(None, TEXT),
            ),
        )
        _refuse_mostly_bad(rows, part.file, self._settings)
        if columns.keys() & {"deleted_at", "superseded_at"}:
            rows = common.with_loaders_marks(rows, has_ends="superseded_at" in columns)
        if self._table == "leads":
            rows = _with_lead_defaults(rows, part.file, set(columns))
        if layout.system != native.SYSTEM and "crm_object" in self._types:
            rows = rows.with_columns(crm_object=pl.lit(layout.title))
        if layout.derive:
            rows = layout.derive(rows)
        part.rows = rows.select(*self._types, *further, "line", "fault")
        part.supplied = {column.name for column in part.rows if column.count()}
        part.supplied |= columns.keys() | further.keys()
        if "disqualified" in columns:  # A lead that is no longer disqualified is open again.
            part.supplied.add("disqualified_at")
        if "disqualified_at" in columns:
            part.supplied.add("disqualified")
        part.further = [name.removeprefix(FURTHER) for name in further]
        return part

    def _type_of(self, name: str) -> pl.DataType:
        return self._types.get(name, TIME if name.endswith("_at") else TEXT)

    def _cells_of(self, name: str) -> list[pl.Series]:
        return [self._sheet.column(at) for at in self._reading.positions.get(name, ())]

    def _read_fields(self) -> None:
        part, flag = self._part, _OUTCOMES.get(self._table, ("", ""))[1]
        given = [
            (name, cells) for name in self._reading.positions for cells in self._cells_of(name)
        ]
        for name, cells in given:
            earlier = part.uses.get(cells.name, name)
            part.uses[cells.name] = name if earlier == name else f"{earlier} and {name}"
            if name in _DECIDES:
                part.ending.setdefault(_DECIDES[name], []).append(cells.name)
        given = [(name, cells) for name, cells in given if name not in (flag, *OPT_OUTS)]
        readings = defaultdict(list)
        for (name, cells), values in zip(
            given, side_by_side(lambda pair: self._read(*pair), given), strict=True
        ):
            if values.dtype != TEXT and values.null_count() > cells.null_count():
                self._report_unreadable(name, cells, values)
            readings[name].append(real_times(values) if values.dtype == TIME else values)
        for name, several in readings.items():
            combined = (
                pl.max_horizontal(several) if several[0].dtype == FLAG else pl.coalesce(several)
            )
            if name == "other_emails":
                combined = pl.concat_str(several, separator=";", ignore_nulls=True).replace(
                    "", None
                )
            self._columns[name] = pl.select(combined).to_series()

    def _read(self, name: str, cells: pl.Series) -> pl.Series:
        dtype = self._type_of(name)
        if name.endswith(_ID_FIELDS):
            return clean_ids(cells, self._sheet.name)
        if dtype == TEXT:
            return cells.str.to_lowercase() if name in ("email", "other_emails") else cells
        if dtype == TIME:
            return self._reader.times(cells)
        if dtype == FLAG:
            return parse_flags(cells)
        is_whole = name in ("employees", "revenue") or dtype.is_integer()
        return self._reader.numbers(cells, whole=is_whole).cast(dtype, strict=False)

    def _report_unreadable(self, name: str, cells: pl.Series, values: pl.Series) -> None:
        failed = (values.is_null() & ~cells.str.contains(NO_VALUE)).fill_null(False)
        if name in ("converted_at", "closed_at"):  # People write `pending` until there is a date.
            words = cells.filter(failed).unique().head(_WORDS_SHOWN)
            stages = stages_of(words, given_meanings(cells.name, self._settings))
            failed &= ~cells.is_in([word for word in stages if stages[word] == "open"])
        if name in _VITAL:
            self._faults[f"{cells.name!r} is not a date"] = failed
        elif failed.any():
            self._part.notes.append(
                f"{self._sheet.name}: {failed.sum():,} cells of {cells.name!r} could not be read, "
                f"the first on line {self._sheet.rows['line'].filter(failed)[0]}."
            )

    def _read_outcome(self, words: str, flag: str) -> None:
        columns, worded = self._columns, self._cells_of(words)
        flags = []
        for cells in self._cells_of(flag):
            values, stages = read_outcome_flags(cells, self._settings)
            is_word = stages is not None and self._table == "conversions"
            flags.append(values.fill_null(stages == "won") if is_word else values)
            if stages is not None:
                worded.insert(0, cells)
            if values.null_count() > cells.null_count():
                is_known = values.is_not_null() | cells.str.contains(NO_VALUE)
                is_known |= stages.is_not_null() if stages is not None else False
                self._refuse_unknown_outcomes(
                    cells, ~is_known.fill_null(True) & cells.is_not_null()
                )
        if flags:
            columns[flag] = pl.select(pl.max_horizontal(flags)).to_series()
        if not worded or self._table == "conversions":
            return
        stages, unknown, deciding = read_statuses(worded, self._settings)
        if self._table == "opportunities":
            columns["stage_is"] = stages
            self._part.unknown |= {} if flags else unknown
            return
        self._part.unknown |= unknown
        if "won" in deciding:
            # Beside a column for the outcome, a status only fills in the wins that it lacks.
            is_alone = not columns.keys() & {flag, "converted_at"}
            is_chosen = self._reading.is_declared or any(
                given_meanings(c.name, self._settings) for c in worded
            )
            self._part.wins_by_words = is_alone and not is_chosen
            said = outcome_of(stages) if is_alone else (stages == "won").set(stages != "won", None)
            columns[flag] = columns[flag].fill_null(said) if flag in columns else said
        lost = stages.eq_missing("lost")
        columns["disqualified"] = lost | columns.get("disqualified", lost).fill_null(False)
        for stage, ending in (("won", "converted"), ("lost", "disqualified")):
            headers = [*self._part.ending.get(ending, ()), *deciding.get(stage, ())]
            self._part.ending[ending] = list(dict.fromkeys(headers))

    def _refuse_unknown_outcomes(self, cells: pl.Series, is_unknown: pl.Series) -> None:
        """A few slips are bad rows. More are words that only the user can explain."""
        if is_unknown.sum() > max(1, self._settings.max_rejected_share * len(cells)):
            words = cells.filter(is_unknown).unique().sort().head(_WORDS_SHOWN)
            raise InputError(
                f"{self._sheet.name}: {cells.name!r} has values that are not understood, the "
                f"first on line {self._sheet.rows['line'].filter(is_unknown)[0]}. Say which mean "
                "won, lost or open. "
                + guessed_lines({"values": {cells.name: dict.fromkeys(words, "open")}})
            )
        self._faults[f"{cells.name!r} is not yes or no"] = is_unknown

    def _read_consent(self) -> None:
        consent = read_consent(self._reading, self._settings)
        self._columns |= consent.opt_outs
        self._part.barring = consent.barring
        self._part.unknown |= consent.unknown
        self._used_up |= consent.used_up.keys()
        for position, names in consent.used_up.items():
            self._part.uses[self._sheet.headers[position]] = " and ".join(names)

    def _read_addresses(self) -> None:
        columns = self._columns
        columns["email"], others = split_addresses(columns["email"], columns.get("other_emails"))
        if others is not None and "other_emails" in self._types:
            columns["other_emails"] = others

    def _read_private(self) -> None:
        """Names and phone numbers, which help to tell who is who and are then dropped."""
        every = self._reading.columns
        names = [each.cells for each in every if self._is_name(each)]
        phones = [
            c.cells
            for c in every
            if c.kind == "phone" or (c.kind == "number" and c.says(hints.PHONE) and not c.is_flag)
        ]
        self._columns |= zip(("name_1", "name_2"), names, strict=False)
        self._columns |= zip(("phone_1", "phone_2"), phones, strict=False)

    def _is_name(self, column: Column) -> bool:
        email = self._reading.column_of("email")
        is_unused = email and self._reading.is_native and column in self._reading.unused
        return is_personal_name(column.header) or bool(
            email and is_unused and column.names_people_at(email)
        )

    def _further_columns(self) -> dict[str, pl.Series]:
        further: dict[str, pl.Series] = {}
        reading = self._reading
        is_deals = self._table == "opportunities" and reading.is_native
        if self._table not in ("leads", "accounts") and not is_deals:
            return further
        # Text that only the layout's own rules read, such as a status, is a further column as well.
        mapped = self._used_up | {
            position
            for name, positions in reading.positions.items()
            if name in self._types or name.endswith(("_id", "_at"))
            for position in positions
        }
        for column in reading.columns:
            header = column.header
            # A column with no header is a row number, or someone's margin.
            if column.position in mapped or not header or header.startswith("Unnamed: "):
                continue
            by_content = self._reason_in_cells(column)
            if reason := reason_to_withhold(
                header, self._layout, self._settings, by_content=by_content
            ):
                self._part.withheld[header] = reason
                continue
            name = FURTHER + header
            name = f"{name} {column.position + 1}" if name in further else name
            # Nothing reads a deal's yet, so an ambiguous date there is not worth a refusal.
            further[name] = column.cells if is_deals else self._reader.standardised(column.cells)
        return further

    def _reason_in_cells(self, column: Column) -> str | None:
        endings = (self._reading.positions.get(name, ()) for name in _ENDINGS)
        is_listed = self._layout.key(column.header) in self._layout.header_keys.get("status", ())
        if any(column.position in positions for positions in endings) and not is_listed:
            return "a record of the outcome"
        if column.kind == "phone":
            return "a way to reach a person"
        if self._table == "opportunities" and column.position not in self._reading.lent:
            is_text = column.kind in ("text", "address") and not column.is_flag
            is_category = (
                column.is_choice and column.values.str.len_chars().le(_LONGEST_CATEGORY).all()
            )
            if is_text and (not is_category or column.says(_OF_A_PERSON)):
                return "free text, or about a person"
        return "a person's name" if self._table == "leads" and self._is_name(column) else None


def _blank_faults(layout: Layout, columns: dict[str, pl.Series]) -> dict[str, pl.Series]:
    """Rows that lack what they must have. A CRM's own blanks, such as an anonymous visit, are
    no mistakes, so only its records' ids are asked for. A deal needs nothing to be open."""
    needs = layout.needs
    if layout.system != native.SYSTEM:
        needs = (next(iter(layout.columns)),) if layout.table in ("leads", "accounts") else ()
    elif layout.table == "company_reference":
        needs = needs[:1]
    elif layout.table in ("opportunities", "opt_outs"):
        needs = ()
    faults = {}
    for need in needs:
        if given := [name for name in need.split("|") if name in columns]:
            blank = pl.all_horizontal(columns[name].is_null() for name in given)
            faults[f"no {' or '.join(given)}"] = pl.select(blank).to_series()
    return faults


def _with_lead_defaults(rows: pl.DataFrame, file: str, read: set[str]) -> pl.DataFrame:
    converted, at = pl.col("converted"), pl.col("status_at")
    if "status_at" in read:
        rows = rows.with_columns(
            pl.col("converted_at").fill_null(pl.when(converted).then(at)),
            pl.col("disqualified_at").fill_null(pl.when("disqualified").then(at)),
        )
    if signs := read & {"converted_at", "conversion_id"}:
        is_shown = pl.any_horizontal(pl.col(signs).is_not_null())
        rows = rows.with_columns(converted=is_shown | converted.fill_null(False))
    if "opportunity_id" in read:
        rows = rows.with_columns(opportunity_ids="opportunity_id")
    if rows["lead_id"].has_nulls():
        rows = rows.with_columns(pl.col("lead_id").fill_null(row_ids(file, rows.height)))
    return rows


def _refuse_mostly_bad(rows: pl.DataFrame, file: str, settings: Settings) -> None:
    bad = rows["fault"].count()
    # One slip in a short file is no sign that the file was misread.
    if bad > max(settings.max_rejected_share * rows.height, rows.height > 1):
        reason = rows["fault"].drop_nulls().mode().sort()[0]
        line = rows["line"].filter(rows["fault"] == reason)[0]
        raise InputError(
            f"{file}: {bad:,} of {rows.height:,} rows cannot be used. The commonest fault: "
            f"{reason}, first on line {line}. Mend the file. If the wrong column is read, name "
            "the right one under `columns` in org.yaml."
        )
