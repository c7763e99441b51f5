"""Tells what a sheet is by what it holds, and by how it is linked to the others."""

from lead_assets.crm.cells.refusals import is_refusal
from lead_assets.crm.recognition import hints
from lead_assets.crm.recognition.by_headers import named_columns, native_match, stem_of
from lead_assets.crm.recognition.columns import Column
from lead_assets.crm.recognition.fields import MOSTLY, find_fields, is_status, stages_in
from lead_assets.crm.recognition.links import Link, best_link, is_about
from lead_assets.crm.recognition.reading import Finding, Findings, Reading, of_table
from lead_assets.crm.withholding import is_personal_name
from lead_assets.settings import Settings

# A file with one of these has records of people, and is more than a list of them.
_PROFILE = {"created_at", "company", "title", "source", "account_id", "website", "country"}
_OUTCOME = {"converted", "converted_at"}


class Survey:
    """A drop's sheets, seen together."""

    def __init__(self, readings: list[Reading], settings: Settings) -> None:
        self.readings, self.settings = readings, settings

    @property
    def unread(self) -> list[Reading]:
        return [each for each in self.readings if each.is_unread and each.sheet.rows.height]

    @property
    def has_crm_people(self) -> bool:
        return any(not each.is_native for each in of_table(self.readings, "leads"))

    def settle(self) -> None:
        """Give a table to each sheet for which the evidence is clear."""
        for reading in self.readings:
            self._settle_list(reading)
            is_reference = reading.table == "company_reference" and not reading.is_declared
            if is_reference and _has_own_addresses(reading):
                reading.forget()  # People have a company and its size too.
        self._settle_people()
        for reading in of_table(self.readings, "leads", "accounts"):
            self._adopt_key(reading)
        # Deals may be known by their links to accounts, and accounts by the links from deals.
        for settle in (
            self._settle_deals,
            self._settle_accounts,
            self._settle_deals,
            self._settle_rest,
        ):
            for reading in self.unread:
                settle(reading)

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

    def is_bare_list(self, reading: Reading) -> bool:
        """It names people, and says no more of them than their names, a date or a reason."""
        fields = native_match(reading.sheet, "leads", self.settings).positions
        if fields.keys() - {"lead_id", "email", "created_at"} or fields.keys() >= {
            "lead_id",
            "email",
        }:
            return False
        rest = [c for c in reading.columns if c.fill and c.kind != "address"]
        if "lead_id" in fields:
            return len(rest) == 1
        has_addresses = any(column.kind == "address" for column in reading.columns)
        return has_addresses and all(
            c.kind == "time" or is_personal_name(c.header) or c.says("reason|note|comment|grund")
            for c in rest
        )

    def read_as(self, reading: Reading, table: str, why: str) -> None:
        match = native_match(reading.sheet, table, self.settings)
        reading.layout, reading.positions = match.layout, match.positions
        reading.is_by_headers = False
        named = named_columns(reading.name, table, self.settings)
        reading.absent = {name for name, headers in named.items() if not headers}
        reading.evidence = [f"It holds {table}: {why}."]
        self._adopt_key(reading)

    def _adopt_key(self, reading: Reading) -> None:
        if reading.table in ("leads", "accounts", "opportunities") and not reading.key:
            found = find_fields(
                reading, reading.table, reading.positions, self.readings, self.settings
            )
            own = {"leads": "lead_id", "accounts": "account_id"}.get(
                reading.table, "opportunity_id"
            )
            reading.adopt({name: each for name, each in found.items() if name == own})

    def _settle_list(self, reading: Reading) -> None:
        """A file that is called a list of refusals adds nobody, unless it has whole records."""
        if reading.is_declared or not is_opt_out_list(reading) or reading.role:
            return
        if reading.is_unread or (reading.is_native and reading.table == "leads"):
            is_whole = reading.positions.keys() & (_PROFILE - {"created_at"})
            if not is_whole and reading.columns:
                self.read_as(reading, "opt_outs", "its name says so")

    def _settle_people(self) -> None:
        """Of the files that may hold people, those that only refer to another's do not."""
        weak = [each for each in of_table(self.readings, "leads") if _is_weak(each)]
        firm = [each for each in of_table(self.readings, "leads") if each not in weak]
        if not firm:
            for reading in self.unread:
                if why := self._sign_of_people(reading):
                    self.read_as(reading, "leads", why)
                    weak.append(reading)
        weak.sort(key=lambda each: -len(each.columns) * each.is_called(hints.PEOPLE_FILES))
        for reading in reversed(weak):
            others = [each for each in of_table(self.readings, "leads") if each is not reading]
            if others and not self._has_own_people(reading, others):
                reading.forget()

    def _sign_of_people(self, reading: Reading) -> str | None:
        possible = [*of_table(self.readings, "leads"), *self.unread]
        possible.sort(key=lambda each: -each.sheet.rows.height)
        for other in self.readings:
            link = (column := other.column_of("lead_id")) and best_link([column], possible)
            is_wider = link and link.key.is_unique and len(link.key.cells) > len(link.column.values)
            if link and is_wider and link.is_clear and link.target is reading:
                return f"{other.name} refers to its rows as people"
        if reading.is_called(f"{hints.DEAL_FILES}|{hints.ACTIVITY_FILES}|{hints.ACCOUNT_FILES}"):
            return None
        if _has_own_addresses(reading):
            return "nearly every row has an address of its own"
        is_named = reading.is_called(hints.PEOPLE_FILES)
        if is_named and "lead_id" in self.fields(reading, "leads"):
            return "its name says so, and it has a key"
        return None

    def _has_own_people(self, reading: Reading, others: list[Reading]) -> bool:
        """As opposed to a team that the people are given to, or a list or a log about them."""
        if self.is_bare_list(reading) or _is_team(reading, others):
            return False
        headers = set(reading.sheet.headers)
        if any(2 * len(headers & set(other.sheet.headers)) > len(headers) for other in others):
            return True  # Another export of the same table.
        naming = [each for each in reading.columns if each is reading.key or _is_own_address(each)]
        link = (
            best_link(naming, others)
            if reading.is_by_headers
            else self.link_between(reading, *others)
        )
        if not link or link.key.cells.count() < len(link.column.values):
            return True
        if not link.column.is_nearly_unique or reading.is_called(hints.CONVERSION_FILES):
            return False
        if not reading.is_by_headers:
            return len(reading.columns) >= len(link.target.columns)
        is_second_list = link.column.kind == "address" and link.share < MOSTLY
        if is_second_list or reading.positions.keys() & (_PROFILE - {"created_at", "account_id"}):
            return True
        return self._is_supplement(reading, link)

    def _is_supplement(self, reading: Reading, link: Link) -> bool:
        """More columns for the same people, and not records of its own, such as orders."""
        if reading.positions.keys() & _OUTCOME:
            return True
        rest = [each for each in reading.columns if each is not link.column and each.fill]
        has_own_id = any((c.is_named_as_id or c.kind == "code") and c.is_unique for c in rest)
        is_deals = native_match(reading.sheet, "opportunities", self.settings).is_marked
        if has_own_id or is_deals or "created_at" in reading.positions:
            return False
        # A date for some of them may be the outcome, unless that is known to be elsewhere.
        is_open_question = not (self.settings.outcome or link.target.positions.keys() & _OUTCOME)
        is_some = link.column.cells.count() < MOSTLY * link.key.cells.count()
        return not (is_open_question and is_some and any(c.kind == "time" for c in rest))

    def _settle_deals(self, reading: Reading) -> None:
        is_named = reading.is_called(hints.DEAL_FILES) or any(
            is_about(each, "opportunities") and each.is_named_as_id and each.is_nearly_unique
            for each in reading.columns
        )
        is_named |= native_match(reading.sheet, "opportunities", self.settings).is_marked and bool(
            of_table(self.readings, "leads")
        )
        endings = [each for each in reading.columns if self._says_won_and_lost(each)]
        if not (is_named or endings):
            return
        fields = self.fields(reading, "opportunities")
        found = {name for name, each in fields.items() if each.is_clear}
        has_party = bool(found & {"lead_id", "email", "account_id"})
        has_outcome = bool(found & {"stage", "won"})
        is_dated = "created_at" in found and (has_party or "opportunity_id" in found)
        is_whole = found >= {"opportunity_id", "created_at"} and found & {"amount", "closed_at"}
        if (fields.keys() - found) & {"lead_id", "created_at"}:
            return
        if is_named and (has_outcome or is_dated):
            self.read_as(
                reading,
                "opportunities",
                "its name or its key says so, and it has their dates or stages",
            )
        elif endings and has_party and is_whole:
            self.read_as(reading, "opportunities", f"{endings[0].header} says won and lost")

    def _settle_accounts(self, reading: Reading) -> None:
        if (
            (about := self.link_to(reading, "leads"))
            and about.is_clear
            and about.key is about.target.key
        ):
            return
        link = self.link_from(reading, "leads", "opportunities")
        is_named = reading.is_called(hints.ACCOUNT_FILES)
        if link and link.is_clear and not link.column.says(hints.SOMEONE_ELSE):
            has_sites = any(c.kind == "website" and c.is_nearly_unique for c in reading.columns)
            is_own_key = link.key.is_unique and (link.key.position == 0 or not self.has_crm_people)
            if is_named or (is_own_key and (has_sites or is_about(link.column, "accounts"))):
                why = f"{link.column.header} in {link.column.file} leads to it"
                self.read_as(reading, "accounts", why)
        elif is_named and self.fields(reading, "accounts").keys() >= {"account_id", "name"}:
            self.read_as(reading, "accounts", "its name says so, and it has a key")

    def _settle_rest(self, reading: Reading) -> None:
        link = self.link_to(reading, "leads")
        if link and link.is_clear and link.column.is_unique and link.key is link.target.key:
            statuses = [each for each in reading.columns if is_status(each, self.settings)]
            keys = [c for c in reading.columns if c.kind == "code" and c.is_unique]
            if statuses and keys in ([], [link.column]):
                self.read_as(
                    reading, "leads", f"it gives the status of those in {link.target.name}"
                )
                reading.adopt({"lead_id": Finding([link.column], link.why)})
                return
        for table in ("messages", "activities"):
            match = native_match(reading.sheet, table, self.settings)
            is_named = table == "activities" and reading.is_called(hints.ACTIVITY_FILES)
            if is_named or match.is_marked or stem_of(reading.sheet) == table:
                found = self.fields(reading, table)
                clear = {name for name, each in found.items() if each.is_clear}
                if not match.layout.missing(clear | ({"type"} - found.keys())):
                    self.read_as(
                        reading, table, "its name or a header says so, and it has who and when"
                    )
                    return

    def _says_won_and_lost(self, column: Column) -> bool:
        is_one = is_status(column, self.settings)
        return is_one and {"won", "lost"} <= set(stages_in(column, self.settings))


def is_opt_out_list(reading: Reading) -> bool:
    """By its name, as `unsubscribes.csv` or `Do Not Call.xlsx` is."""
    stem = reading.name.rpartition("/")[2].partition(".")[0]
    is_named = is_refusal(stem) or reading.is_called(r"bounces\b")
    is_negated = reading.is_called(hints.NOT_A_LIST) and not reading.is_called("do ?not")
    return is_named and not is_negated


def _is_weak(reading: Reading) -> bool:
    """Whether it was taken for people on no more than an id or an address."""
    is_named = stem_of(reading.sheet).startswith(("leads", "contacts"))
    has_outcome = reading.positions.keys() & _OUTCOME and "created_at" in reading.positions
    return reading.is_native and not (reading.is_declared or is_named or has_outcome)


def _is_team(reading: Reading, people: list[Reading]) -> bool:
    """Many people name each of its rows, as they do their owner's."""
    columns = [each for other in people for each in other.unused if not each.is_nearly_unique]
    links = filter(None, (best_link([column], [reading]) for column in columns))
    return any(
        link.column.says(hints.SOMEONE_ELSE) or (link.is_clear and link.key is reading.key)
        for link in links
    )


def _has_own_addresses(reading: Reading) -> bool:
    return any(_is_own_address(column) and column.is_nearly_unique for column in reading.columns)


def _is_own_address(column: Column) -> bool:
    return column.kind == "address" and not column.says(hints.SOMEONE_ELSE)
