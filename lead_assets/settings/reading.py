"""Settings for how a drop is read."""

import codecs
from typing import Literal
from zoneinfo import available_timezones

from pydantic import Field, field_validator

from lead_assets.errors import did_you_mean
from lead_assets.settings.section import Section

Outcome = Literal["lead_converted", "opportunity_created", "opportunity_won"]


class ReadingSettings(Section):
    columns: dict[str, str | list[str]] = {}
    """Native column name: your header, as in `converted: y`. Give a list where files differ, and
    write `accounts.name` to mean one table only."""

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

    def headers_of(self, native_name: str) -> list[str]:
        given = self.columns[native_name]
        return [given] if isinstance(given, str) else given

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
