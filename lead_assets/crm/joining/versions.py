"""Merges the files of one table, where full and incremental exports overlap."""

from datetime import datetime, timedelta

import polars as pl

from lead_assets.crm.extraction.part import Part
from lead_assets.crm.headers import header_key
from lead_assets.crm.staging import FIELDS, FURTHER, HAPPENINGS, KEYS, OPT_OUTS
from lead_assets.crm.timeline import latest_before
from lead_assets.schema import TEXT, TIME

_PLACE = ["part", "line"]
# Where it is a guess which version is newer, one that says so wins.
_SAFER = [*OPT_OUTS, "deleted", "disqualified", "disqualified_at"]
_DEAL_ENDING = ["won", "closed", "closed_at", "stage", "stage_is"]


def merge(table: str, parts: list[Part], now: datetime) -> pl.DataFrame:
    """One row for each record or event, in file order. `part` indexes `parts`."""
    rows = _merged(table, parts, now)
    if "is_current" in rows and rows["is_current"].count():
        # A loader that keeps history marks a deletion by leaving no version current.
        return rows.with_columns(
            deleted=pl.col("deleted").fill_null(False) | pl.col("is_current").eq_missing(False)
        )
    return rows


def _merged(table: str, parts: list[Part], now: datetime) -> pl.DataFrame:
    own = {index: part for index, part in enumerate(parts) if part.layout.table == table}
    if not own:
        return pl.DataFrame(schema=FIELDS[table] | {"line": pl.Int64(), "part": pl.Int32()})
    spelling = _spellings(list(own.values()))
    rows = pl.concat(
        [
            (
                part.rows.filter(pl.col("fault").is_null())
                if part.rows["fault"].count()
                else part.rows
            )
            .drop("fault")
            .rename(spelling, strict=False)
            .with_columns(part=pl.lit(index, pl.Int32))
            for index, part in own.items()
        ],
        how="diagonal",
    )
    key = KEYS.get(table)
    if len(own) > 1:
        rows = _without_repeats(rows, key, own)
    if key is None or rows[key].drop_nulls().hash().n_unique() == rows[key].count():
        return rows
    suppliers = {
        name: [i for i, part in own.items() if name in {spelling.get(c, c) for c in part.supplied}]
        for name in rows.columns
    }
    file_dates = {index: _latest_date(part, now) for index, part in own.items()}
    return _newest_versions(rows, table, suppliers, file_dates)


def _spellings(parts: list[Part]) -> dict[str, str]:
    """One name for a further column that several files spell differently."""
    chosen: dict[tuple[str, int], str] = {}
    places: dict[str, tuple[str, int]] = {}
    for part in parts:
        seen: dict[str, int] = {}
        for name in part.rows.columns:
            if name.startswith(FURTHER):
                key = header_key(name)
                seen[key] = seen.get(key, 0) + 1
                place = places.setdefault(name, (key, seen[key]))
                chosen[place] = min(chosen.get(place, name), name)
    return {name: chosen[place] for name, place in places.items()}


def _without_repeats(rows: pl.DataFrame, key: str | None, parts: dict[int, Part]) -> pl.DataFrame:
    """Identical rows without ids count as often as in the one file that holds most of them."""
    content = [c for c in rows.columns if c not in (*_PLACE, key, "modified_at")]
    has_id = pl.col(key).is_not_null() if key else pl.lit(False)
    if key == "lead_id":
        made_up = {index: f"{part.file}:" for index, part in parts.items()}
        has_id = ~pl.col(key).str.starts_with(pl.col("part").replace_strict(made_up))
    if rows.select(has_id.all()).item():
        return rows
    marked = rows.with_columns(content=pl.struct(content).hash())
    marked = marked.with_columns(repeat=pl.int_range(pl.len()).over("content", "part"))
    is_first = pl.struct("content", "repeat").is_first_distinct()
    return marked.filter(has_id | is_first).drop("content", "repeat")


def _latest_date(part: Part, now: datetime) -> datetime:
    """Of things that happened. A further column may hold any date, such as a contract's end."""
    names = [*HAPPENINGS.get(part.layout.table or "", ["created_at"]), "modified_at"]
    times = [part.rows[name] for name in names if name in part.rows.columns]
    return latest_before(now, times) or datetime.min


def _newest_versions(
    rows: pl.DataFrame, table: str, suppliers: dict[str, list[int]], file_dates: dict[int, datetime]
) -> pl.DataFrame:
    key = KEYS[table]
    record = [key]
    if table in ("opportunities", "activities"):
        # A deal has a row for each contact. But Salesforce moves an activity from a lead to its
        # contact, and it is still one activity.
        moves = pl.col(key).str.contains(r"^00[TUv]\w{15}")
        rows = rows.with_columns(party=pl.when(~moves).then(pl.coalesce("lead_id", "email")))
        record.append("party")
    is_repeated = pl.col(key).is_not_null() & pl.col(key).is_duplicated()
    rows = rows.with_row_index("order")
    file_date = pl.col("part").replace_strict(file_dates, return_dtype=TIME)
    values = [name for name in rows.columns if name not in (*record, "order")]
    # Between files of one date, the fuller and then the content decide, so that names never do.
    file_size = pl.len().over("part")
    content = pl.concat_str(
        pl.col(n).cast(TEXT).fill_null("") for n in sorted(values) if n not in _PLACE
    )
    versions = (
        rows.with_columns(file_size=file_size)
        .filter(is_repeated)
        .with_columns(content=content.last().over(*record, "part"))
        # A version that a later export shows as past is past in the earlier export too.
        .with_columns(
            is_current=pl.when(pl.col("version_at").is_null())
            .then("is_current")
            .otherwise(pl.col("is_current").min().over(*record, "version_at")),
            changed_at=pl.coalesce("modified_at", "version_at"),
        )
        .sort(
            pl.col("is_current").fill_null(True),
            pl.coalesce("changed_at", file_date),
            file_date,
            "file_size",
            "content",
            "order",
        )
    )

    changed, is_past = pl.col("changed_at"), pl.col("is_current").eq_missing(False)
    # A change with a date and no time may have come at the end of that day.
    is_date = changed == changed.dt.truncate("1d")
    changed_by = (
        pl.when(is_date).then(changed + timedelta(days=1, microseconds=-1)).otherwise(changed)
    )

    def may_be_newest(speaks: pl.Expr) -> pl.Expr:
        is_older = (changed_by < changed.filter(speaks).max()).fill_null(False)
        return speaks & ~is_older & ~(is_past & (speaks & ~is_past).any())

    def newest(name: str) -> pl.Expr:
        column = pl.col(name)
        if name in ("converted", "is_current"):
            return column.max()
        if name in ("converted_at", "converted_to"):
            return column.drop_nulls().last()
        # A file that lacks a column says nothing about it.
        speaks = pl.col("part").is_in(suppliers[name])
        if name in _SAFER and suppliers[name]:
            return column.filter(may_be_newest(speaks)).max()
        if name in _DEAL_ENDING and table == "opportunities":
            has_ended = pl.any_horizontal("won", "closed", pl.col("stage_is") != "open")
            ending = may_be_newest(speaks) & has_ended.fill_null(False)
            return column.filter(ending | (speaks & ~ending.any())).last()
        if name in _PLACE or len(suppliers[name]) == len(file_dates):
            return column.last()
        return column.filter(speaks).last()

    merged = versions.group_by(record).agg(pl.col("order").min(), *map(newest, values))
    whole = pl.concat([rows.filter(~is_repeated), merged[rows.columns]])
    return whole.sort("order").drop("order", *record[1:])
