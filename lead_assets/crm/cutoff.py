"""The tables as they were known before a month's cutoff."""

from datetime import datetime, timedelta

import polars as pl

from lead_assets.crm.cells.kinds import NO_VALUE
from lead_assets.crm.cells.reader import STANDARD_TIME, real_times
from lead_assets.crm.outcomes import choose_outcome, deal_outcomes
from lead_assets.crm.tables import ACCOUNTS, LEADS, Drop, DropSummary, Tables
from lead_assets.crm.timeline import happenings, latest_before, midnight_after, observed_until
from lead_assets.months import Month
from lead_assets.schema import Schema

# A further column is numbers or times if this share of its values are. The rest are slips.
_TYPED_SHARE = 0.95
# A leading zero, or more digits than a float holds, makes a code and not a number.
_CODE = r"^(0\d+|\d{16,})$"
# Account ids come with conversion if open leads have one less than half as often as converters.
_OPEN_ACCOUNT_RATIO = 0.5


def cut_at(drop: Drop, month: Month) -> tuple[Tables, DropSummary]:
    cutoff = month.cutoff
    if drop.newest_at:  # What is dated later still is a plan or a slip.
        cutoff = min(cutoff, drop.newest_at + timedelta(microseconds=1))

    def known(frame: pl.DataFrame, time: str) -> pl.DataFrame:
        return frame.filter(pl.col(time).is_null() | (pl.col(time) < cutoff))

    leads, accounts = _leads_and_accounts(known(drop.leads, "created_at"), drop.accounts, cutoff)
    closes_later = pl.col("closed_at") >= cutoff
    opportunities = known(drop.opportunities, "created_at").with_columns(
        _blank_if(closes_later, "closed_at"), _blank_if(closes_later, "won")
    )
    clicked_later = pl.col("clicked_at") >= cutoff
    messages = known(drop.messages, "sent_at").with_columns(
        _blank_if(clicked_later, "clicked_at"), _blank_if(clicked_later, "clicks").fill_null(0)
    )
    tables = Tables(
        leads=_with_typed_extras(leads, LEADS),
        accounts=_with_typed_extras(accounts, ACCOUNTS),
        activities=known(drop.activities, "occurred_at"),
        opportunities=opportunities,
        messages=messages,
        company_reference=drop.company_reference,
        rejected_rows=drop.rejected_rows,
    )
    return tables, _summarise(drop, tables, month)


def _blank_if(condition: pl.Expr, name: str) -> pl.Expr:
    return pl.when(~condition.fill_null(False)).then(pl.col(name)).alias(name)


def _leads_and_accounts(
    leads: pl.DataFrame, accounts: pl.DataFrame, cutoff: datetime
) -> tuple[pl.DataFrame, pl.DataFrame]:
    leads = _with_account_origins(leads, accounts)
    converts_later = (pl.col("converted_at") >= cutoff).fill_null(False)
    opens_later = (pl.col("created_at") >= cutoff).fill_null(False)
    unmade = pl.col("account_id").is_in(accounts.filter(opens_later)["account_id"].implode())
    unmade |= converts_later & pl.col("account_from_conversion")
    cut = leads.with_columns(
        _blank_if(converts_later, "converted_at"),
        _blank_if(converts_later, "converted_to"),
        _blank_if(pl.col("disqualified_at") >= cutoff, "disqualified_at"),
        _blank_if(unmade, "account_id"),
        account_from_conversion=pl.col("account_from_conversion") & ~unmade.fill_null(False),
        converted=pl.col("converted") & ~converts_later,
    )
    # An undated account that only later conversions point to was made by them.
    orphaned = leads["account_id"].filter(~leads["account_id"].is_in(cut["account_id"].implode()))
    is_orphan = pl.col("created_at").is_null() & pl.col("account_id").is_in(orphaned.implode())
    return cut, accounts.filter(~opens_later & ~is_orphan)


def _with_account_origins(leads: pl.DataFrame, accounts: pl.DataFrame) -> pl.DataFrame:
    """Fills `account_from_conversion` where the export does not say."""
    converted = pl.col("converted").fill_null(False)
    has_account = pl.col("account_id").is_not_null()
    rare_while_open = has_account.filter(~converted).mean() < (
        _OPEN_ACCOUNT_RATIO * has_account.filter(converted).mean()
    )
    opened_at = pl.col("account_id").replace_strict(
        accounts["account_id"], accounts["created_at"], default=None
    )
    opened_since = (opened_at >= pl.col("converted_at")) & (opened_at > pl.col("created_at"))
    inferred = (converted & (rare_while_open | opened_since)).fill_null(False)
    origin = pl.col("account_from_conversion").fill_null(inferred) & has_account
    return leads.with_columns(account_from_conversion=origin)


def _with_typed_extras(frame: pl.DataFrame, schema: Schema) -> pl.DataFrame:
    return frame.with_columns(_typed(frame[name]) for name in schema.extras(frame))


def _typed(cells: pl.Series) -> pl.Series:
    if cells.dtype != pl.String:
        return cells
    spellings, counts = cells.drop_nulls().alias("cell").value_counts()
    is_value = ~spellings.str.contains(NO_VALUE)

    def fits(parsed: pl.Series) -> bool:
        read = counts.filter(parsed.is_not_null()).sum()
        return read > 0 and read >= _TYPED_SHARE * int(counts.filter(is_value).sum())

    def as_numbers(texts: pl.Series) -> pl.Series:
        numbers = texts.cast(pl.Float64, strict=False)
        return numbers.set(~numbers.is_finite(), None)

    def as_times(texts: pl.Series) -> pl.Series:
        return texts.str.to_datetime(STANDARD_TIME, time_unit="us", strict=False)

    if fits(as_numbers(spellings)) and not spellings.str.contains(_CODE).any():
        return as_numbers(cells)
    return real_times(as_times(cells)) if fits(as_times(spellings)) else cells


def _summarise(drop: Drop, tables: Tables, month: Month) -> DropSummary:
    last = latest_before(month.cutoff, [happenings(tables)])
    as_of = midnight_after(last) if last else month.start
    outcome = choose_outcome(tables.leads, tables.opportunities, drop.outcome)
    table = "leads" if outcome == "lead_converted" else "opportunities"
    converted = tables.leads if table == "leads" else deal_outcomes(tables.opportunities, outcome)
    # Rare conversions hide a stale export, which the table's other dates give away.
    outcomes_until = min(
        observed_until(converted["converted_at"], as_of),
        observed_until(happenings(tables, [table]), as_of),
    )
    activities_until = observed_until(tables.activities["occurred_at"], as_of)
    ends = {"Conversions": outcomes_until, "Activities": activities_until}
    stopped = [
        f"{what} stop on {until - timedelta(days=1):%Y-%m-%d}, long before the rest of the data. "
        "The time since is treated as unknown. Is an export out of date?"
        for what, until in ends.items()
        if until < as_of
    ]
    return DropSummary(
        files=drop.files,
        as_of=as_of,
        outcomes_until=outcomes_until,
        activities_until=activities_until,
        row_counts=drop.row_counts,
        rejected_rows=drop.rejected_rows.height,
        withheld_columns=drop.withheld_columns,
        notes=[*drop.notes, *stopped],
        warnings=drop.warnings,
    )
