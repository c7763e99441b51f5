"""Dates and times as CRMs, warehouses and spreadsheets write them."""

from datetime import datetime, timedelta
from functools import cache

import polars as pl

from lead_assets.schema import TIME

# These cover most exports, and are many times faster than the general pattern.
_COMMON = {
    "%Y-%m-%dT%H:%M:%SZ": True,
    "%Y-%m-%dT%H:%M:%S%.3fZ": True,
    "%Y-%m-%dT%H:%M:%S%.3f+0000": True,
    "%Y-%m-%d %H:%M:%S UTC": True,
    "%Y-%m-%d %H:%M:%S": False,
    "%Y-%m-%dT%H:%M:%S": False,
    "%Y-%m-%d %H:%M:%S%.6f": False,
    "%Y-%m-%dT%H:%M:%S%.6f": False,
    "%Y-%m-%d %H:%M:%S%.3f": False,
    "%Y-%m-%d %H:%M": False,
    "%Y-%m-%d": True,
}  # format: whether it is free of the `timezone` setting

_GENERAL = (
    r"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+)?"
    r"(?<a>\d{1,4}|\pL{3,9})(?:st|nd|rd|th)?[-/.\s]\s?"
    r"(?<b>\d{1,2}|\pL{3,9})(?:st|nd|rd|th)?[-/.,\s]+(?<c>\d{4}|\d{1,2})"
    r"(?:(?:T|,?\s+(?:at\s)?)(?<hour>\d{1,2})[:.](?<minute>\d\d)"
    r"(?:[:.](?<second>\d\d)(?:[.,](?<fraction>\d+))?)?\s*(?:(?<half>[ap])\.?m\.?)?"
    r"\s*(?<utc>Z|UTC|GMT)?\s*(?:(?<sign>[+-])(?<zone_hours>\d\d):?(?<zone_minutes>\d\d)?)?)?"
    r"(?:\s*\(.*\))?$"  # JavaScript adds the zone's name.
)
_MONTH_LANGUAGES = ("nl", "it", "pt", "es", "fr", "de", "en")
_EXCEL_EPOCH = datetime(1899, 12, 30)


def parse_times(
    cells: pl.Series, *, day_first: bool = False, timezone: str = "UTC", serials: bool = True
) -> pl.Series:
    """In UTC, and blank where a cell is no time. A date alone is not moved by the time zone.

    With `serials`, a number may be a Unix time, an Excel day or YYYYMMDD.

    >>> cells = pl.Series(["3/5/2024, 2:07 PM", "2024-03-05T15:07:00+01:00", "1709647620000"])
    >>> parse_times(cells).unique().to_list()
    [datetime.datetime(2024, 3, 5, 14, 7)]
    """
    times = _parse_common(cells, timezone)
    if times.null_count() == cells.null_count():
        return times
    rest = cells.filter(times.is_null()).drop_nulls().unique()
    values = _parse_general(rest, day_first, timezone)
    if serials:
        values = values.fill_null(_parse_serials(rest, timezone))
    return times.fill_null(cells.replace_strict(rest, values, default=None, return_dtype=TIME))


def proven_orders(cells: pl.Series) -> set[bool]:
    """The values of `day_first` that some cell proves.

    >>> proven_orders(pl.Series(["03/04/2024", "25/04/2024"]))
    {True}
    """
    parts = cells.str.extract_groups(r"^(?:\pL+,? )?(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(?:\d{4}|\d\d)\b")
    a, separator, b = parts.struct.unnest().drop_nulls()
    a, b = a.cast(pl.Int8, strict=False), b.cast(pl.Int8, strict=False)
    proofs = {True: a.is_between(13, 31) & (b <= 12), False: b.is_between(13, 31) & (a <= 12)}
    proven = {day_first for day_first, proof in proofs.items() if proof.any()}
    # No country writes the month first with full stops.
    return proven or ({True} if (separator == ".").any() else set())


def _parse_common(cells: pl.Series, timezone: str) -> pl.Series:
    first = cells.drop_nulls().head(1)
    if first.str.contains(r"^\d{4}-").any():
        for form, is_absolute in _COMMON.items():
            if first.str.to_datetime(form, strict=False).null_count() == 0:
                times = cells.str.to_datetime(form, time_unit="us", strict=False, cache=False)
                times = times.dt.replace_time_zone(None)
                # `%Y` also takes the `05` of `05-03-24`.
                times = times.set(times < datetime(100, 1, 1), None)
                return times if is_absolute else _to_utc(times, timezone)
    return pl.repeat(None, len(cells), dtype=TIME, eager=True).alias(cells.name)


@cache
def _months() -> dict[str, int]:
    """The number of each month, by its name or any start of that which no other month shares."""
    from babel.dates import get_month_names

    months: dict[str, int] = {}
    for language in _MONTH_LANGUAGES:
        names = {name.lower(): at for at, name in get_month_names(locale=language).items()}
        for name, number in names.items():
            starts = (name[:length] for length in range(3, len(name) + 1))
            months |= {s: number for s in starts if sum(n.startswith(s) for n in names) == 1}
    return months


def _parse_general(cells: pl.Series, day_first: bool, timezone: str) -> pl.Series:
    def number(part: str) -> pl.Expr:
        return pl.col(part).cast(pl.Int64, strict=False)

    def month_named(part: str) -> pl.Expr:
        return pl.col(part).str.to_lowercase().replace_strict(_months(), default=None)

    a, b, c = number("a"), number("b"), number("c")
    year_first = a.is_not_null() & (pl.col("a").str.len_chars() == 4)
    day_leads = b.is_null() | (a.is_not_null() & day_first)
    full_year = pl.when(c < 70).then(c + 2000).when(c < 100).then(c + 1900).otherwise(c)
    year = pl.when(year_first).then(a).when(pl.col("c").str.len_chars() > 1).then(full_year)
    second_month, first_month = b.fill_null(month_named("b")), a.fill_null(month_named("a"))
    month = pl.when(year_first | day_leads).then(second_month).otherwise(first_month)
    day = pl.when(year_first).then(c).when(day_leads).then(a).otherwise(b)
    afternoon = pl.col("half").str.to_lowercase() == "p"
    hour = pl.coalesce(number("hour") % 12 + 12 * afternoon.cast(pl.Int64), number("hour"), 0)
    clock = [hour, number("minute").fill_null(0), number("second").fill_null(0)]
    micros = pl.col("fraction").str.pad_end(6, "0").str.head(6).cast(pl.Int64, strict=False)
    written = pl.format("{}-{}-{} {}:{}:{}", year.cast(pl.String).str.zfill(4), month, day, *clock)
    local = written.str.to_datetime("%Y-%m-%d %H:%M:%S", time_unit="us", strict=False)
    minutes = number("zone_hours") * 60 + number("zone_minutes").fill_null(0)
    east = pl.when(pl.col("sign") == "-").then(-minutes).otherwise(minutes).fill_null(0)
    times, is_absolute = (
        cells.str.normalize("NFKC")
        .str.extract_groups(_GENERAL)
        .struct.unnest()
        .select(
            time=local + pl.duration(microseconds=micros.fill_null(0), minutes=-east),
            is_absolute=pl.coalesce("utc", "sign").is_not_null() | pl.col("hour").is_null(),
        )
    )
    return times.zip_with(is_absolute, _to_utc(times, timezone))


def _parse_serials(cells: pl.Series, timezone: str) -> pl.Series:
    def within(low: float, high: float) -> pl.Expr:
        return pl.when(pl.first().is_between(low, high)).then(pl.first())

    # Each range spans about 1970 to 2100, and no two overlap.
    seconds = pl.coalesce(within(1e8, 4.2e9), within(1e11, 4.2e12) / 1e3)
    excel_seconds = (within(25_000, 74_000) * 86_400).round().cast(pl.Int64)
    compact = within(19_700_101, 21_000_101).cast(pl.Int64).cast(pl.String)
    numbers = cells.str.replace(",", ".").cast(pl.Float64, strict=False)
    absolute, excel = numbers.to_frame().select(
        absolute=pl.coalesce(
            (seconds * 1e3).round().cast(pl.Int64).mul(1000).cast(TIME),
            compact.str.to_datetime("%Y%m%d", time_unit="us", strict=False),
        ),
        excel=pl.lit(_EXCEL_EPOCH) + pl.duration(seconds=excel_seconds),
    )
    return absolute.fill_null(excel.zip_with(numbers % 1 == 0, _to_utc(excel, timezone)))


def _to_utc(local: pl.Series, timezone: str) -> pl.Series:
    if timezone == "UTC":
        return local

    def convert(times: pl.Series) -> pl.Series:
        zoned = times.dt.replace_time_zone(timezone, ambiguous="earliest", non_existent="null")
        return zoned.dt.convert_time_zone("UTC").dt.replace_time_zone(None)

    # The hour that summer time skips is read as the hour after it.
    return convert(local).fill_null(convert(local + timedelta(hours=1)))
