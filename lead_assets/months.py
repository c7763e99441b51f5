"""Calendar months. Every time in the product is UTC, and carries no zone."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from lead_assets.errors import InputError


def utc_now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


@dataclass(frozen=True, order=True)
class Month:
    """One month of an org's partitions.

    >>> Month.parse("2024-12").cutoff
    datetime.datetime(2025, 1, 1, 0, 0)
    >>> [str(month) for month in Month(2024, 12).through(Month(2025, 1))]
    ['2024-12', '2025-01']
    """

    year: int
    number: int

    @classmethod
    def parse(cls, text: str) -> "Month":
        if not re.fullmatch(r"[12]\d{3}-(0[1-9]|1[0-2])", text):
            raise InputError(f"{text!r} is not a month. Write it as YYYY-MM, such as 2024-03.")
        return cls(int(text[:4]), int(text[5:]))

    @classmethod
    def of(cls, moment: datetime) -> "Month":
        return cls(moment.year, moment.month)

    @classmethod
    def current(cls) -> "Month":
        return cls.of(utc_now())

    @property
    def start(self) -> datetime:
        return datetime(self.year, self.number, 1)

    @property
    def cutoff(self) -> datetime:
        """The first instant that this month's partition knows nothing about."""
        return self.plus(1).start

    def plus(self, months: int) -> "Month":
        year, index = divmod(self.year * 12 + self.number - 1 + months, 12)
        return Month(year, index + 1)

    def through(self, last: "Month") -> list["Month"]:
        span = (last.year - self.year) * 12 + last.number - self.number
        return [self.plus(step) for step in range(span + 1)]

    def __str__(self) -> str:
        return f"{self.year:04}-{self.number:02}"


# The earliest partition. Older records are still read, as history of later months.
FIRST_MONTH = Month(2010, 1)
