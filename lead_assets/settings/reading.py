"""Settings for how a drop is read."""

import codecs
import re
from typing import Any, Literal
from zoneinfo import available_timezones

from pydantic import Field, field_validator, model_validator

from lead_assets.errors import did_you_mean
from lead_assets.settings.section import Section

Outcome = Literal["lead_converted", "opportunity_created", "opportunity_won"]
Meaning = Literal["converted", "won", "disqualified", "lost", "open", "opted_out", "yes", "no"]
Table = Literal[
    "leads",
    "accounts",
    "activities",
    "opportunities",
    "messages",
    "company_reference",
    "conversions",
    "opt_outs",
    "suppression_list",
    "ignored",
]
# A native column's name, with the header or headers that hold it.
Columns = dict[str, str | list[str]]


def as_list(headers: str | list[str]) -> list[str]:
    return [headers] if isinstance(headers, str) else headers


def wildcard_regex(pattern: str) -> str:
    """Only `*` is special in a key of `files`, since real names have brackets in them."""
    return ".*".join(map(re.escape, pattern.split("*")))


class FileSettings(Section):
    """How one file is read."""

    table: Table
    """What its rows are. A row of `conversions` converts the person that it names, and a row of
    `opt_outs` bars them, or says what they permit. Neither adds anybody."""

    columns: Columns = {}
    """As `columns` above, for this file alone."""

    ids_of: str | None = None
    """The file that its links lead to, where two files number their records alike."""

    @model_validator(mode="before")
    @classmethod
    def _allow_table_alone(cls, given: Any) -> Any:
        return {"table": given} if isinstance(given, str) else given


class ReadingSettings(Section):
    columns: Columns = {}
    """Native column name: your header, as in `converted: y`. Give a list where files differ, and
    write `accounts.name` to mean one table only. `[]` says that no column holds it."""

    files: dict[str, FileSettings] = {}
    """A file's name, in which `*` stands for anything: how it is read. The table alone will do, as
    in `notes.csv: ignored`."""

    values: dict[str, dict[str, Meaning]] = {}
    """Your header: what its values mean, as in `Stage: {Parked: disqualified, Signed: won}`."""

    outcome: Outcome | None = None
    """What counts as a conversion. By default `lead_converted` if any lead has converted, and
    otherwise `opportunity_created`."""

    exclude_domains: list[str] = []
    """Domains of staff and competitors. People whose address or website is there are not scored."""

    suppress: list[str] = []
    """Addresses or lead ids of people who must be in nothing that is stored or exported."""

    timezone: str = "UTC"
    """The zone of times that name none, such as `Europe/Berlin`."""

    date_order: Literal["day_first", "month_first"] | None = None
    """How to read `03/04/2024` where no other row of the column settles it."""

    decimal_mark: Literal[".", ","] | None = None
    """How to read `1.200` where no other row of the column settles it."""

    encoding: str | None = None
    """The encoding of text files that are not UTF-8, UTF-16 or Windows-1252, such as `cp932`."""

    max_rejected_share: float = Field(default=0.05, ge=0, le=1)
    """A run fails if more than this share of a file's rows cannot be read."""

    def file_pattern(self, name: str) -> str | None:
        """The key of `files` that fits a file's path or name most closely, if any."""

        def fits(pattern: str) -> bool:
            return bool(re.search(rf"(?i)(^|/){wildcard_regex(pattern)}(/|$)", name))

        patterns = filter(fits, self.files)
        return max(patterns, key=lambda each: len(each.replace("*", "")), default=None)

    def of_file(self, name: str) -> FileSettings | None:
        return self.files.get(self.file_pattern(name) or "")

    @field_validator("timezone")
    @classmethod
    def _known_timezone(cls, name: str) -> str:
        if name not in (zones := available_timezones()):
            hint = did_you_mean(name, sorted(zones)) or " Write it like Europe/Berlin."
            raise ValueError(f"{name!r} is not a time zone.{hint}")
        return name

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            return codecs.lookup(name).name
        except LookupError:
            raise ValueError(f"{name!r} is not an encoding. Write it like cp1250.") from None
