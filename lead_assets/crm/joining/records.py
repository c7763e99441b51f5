"""Leads and accounts: merges, deletions and conversions, and whose each event is."""

from dataclasses import dataclass
from datetime import timedelta

import polars as pl

from lead_assets.crm.addresses import usable_address
from lead_assets.crm.cells.kinds import ADDRESS
from lead_assets.crm.ids import listed_ids
from lead_assets.crm.linked_records import first_records
from lead_assets.crm.staging import OPT_OUTS

# A date with no time begins up to 14 hours before its midnight in UTC, and ends up to 36 after.
_DATE_BEGINS, _DATE_ENDS = timedelta(hours=-14), timedelta(hours=36)
# Follows chains of up to 2**5 merges, and ends even if an export holds a loop.
_DOUBLINGS = 5


@dataclass(frozen=True)
class Records:
    """The records that still exist, and how to find them."""

    rows: pl.DataFrame
    aliases: pl.DataFrame
    """`old` ids, each with the `new` one that stands for it."""
    deleted: pl.Series

    def current(self, ids: pl.Expr) -> pl.Expr:
        return ids.replace(self.aliases["old"], self.aliases["new"]) if len(self.aliases) else ids


def surviving_accounts(accounts: pl.DataFrame) -> Records:
    return _survivors(accounts, "account_id", _merges(accounts, "account_id"))


def surviving_leads(
    leads: pl.DataFrame, activities: pl.DataFrame, account_links: pl.DataFrame, accounts: Records
) -> Records:
    logged = activities.select("lead_id", "merged_ids", merged_into=pl.lit(None, pl.String))
    merges = _merges(pl.concat([leads[logged.columns], logged.drop_nulls("merged_ids")]), "lead_id")
    removed = activities["lead_id"].filter(activities["deletes_lead"])
    leads = leads.with_columns(pl.col("deleted") | pl.col("lead_id").is_in(removed.implode()))
    records = _survivors(leads, "lead_id", merges)
    rows = _with_merged_history(records, leads)

    employers = account_links.drop_nulls("lead_id").unique("lead_id", keep="first")
    account = pl.col("account_id")
    if employers.height:
        ids, theirs = employers["lead_id", "account_id"]
        account = account.fill_null(pl.col("lead_id").replace_strict(ids, theirs, default=None))
    account = accounts.current(account)
    rows = rows.with_columns(
        account_id=pl.when(~account.is_in(accounts.deleted.implode())).then(account),
        converted_to=records.current(pl.col("converted_to")),
    )
    rows = _with_conversion_times(rows)

    # An event may name a contact that was not exported, though the lead it came from was.
    links = pl.concat_str("converted_to", "same_as", separator=";", ignore_nulls=True)
    linking = rows.filter(pl.coalesce("converted_to", "same_as").is_not_null())
    stand_ins = (
        linking.sort("created_at", "lead_id")
        .select(old=links.str.split(";"), new="lead_id")
        .explode("old")
    )
    if stand_ins.height:
        stand_ins = stand_ins.filter(~pl.col("old").is_in(rows["lead_id"].implode()))
    aliases = pl.concat([records.aliases, stand_ins]).unique("old", keep="first")
    return Records(rows, aliases, records.deleted)


def with_owners(
    events: pl.DataFrame, time: str, leads: Records, every: pl.DataFrame
) -> pl.DataFrame:
    """Puts each event under one record that existed when it happened, if the person had one.

    `every` has the deleted and merged records too, whose addresses events may still carry.
    """
    lead_id = pl.col("lead_id")
    if events["email"].count():
        every = every.select("lead_id", "email", "other_emails", "deleted", "created_at").sort(
            pl.col("deleted").fill_null(False), "created_at", "lead_id", nulls_last=True
        )
        others = every.drop_nulls("other_emails").select(
            "lead_id", email=pl.col("other_emails").str.extract_all(ADDRESS)
        )
        # A second address that several records give, such as an assistant's, is none of theirs.
        others = others.explode("email").unique().filter(pl.col("email").is_unique())
        holders = (
            pl.concat([every["lead_id", "email"], others])
            .with_columns(email=usable_address(pl.col("email")))
            .drop_nulls()
            .unique("email", keep="first")
        )
        holder = pl.col("email").replace_strict(holders["email"], holders["lead_id"], default=None)
        lead_id = lead_id.fill_null(holder)
    events = events.with_columns(lead_id=leads.current(lead_id))
    rows = leads.rows
    if events.is_empty() or not (rows["converted_to"].count() or rows["same_as"].count()):
        return events
    # Conversion moves a lead's past to the contact. Earlier months don't have that contact yet.
    later = rows.select("lead_id", since="created_at", first=rows["lead_id"][first_records(rows)])
    moved = events.join(later, on="lead_id", how="left", maintain_order="left")
    owner = pl.when(pl.col(time) < pl.col("since")).then("first").otherwise("lead_id")
    return moved.with_columns(lead_id=owner).drop("since", "first")


def _merges(rows: pl.DataFrame, key: str) -> pl.DataFrame:
    absorbed = rows.drop_nulls("merged_ids").select(old=listed_ids("merged_ids"), new=key)
    pairs = pl.concat([rows.select(old=key, new="merged_into"), absorbed.explode("old")])
    pairs = (
        pairs.filter(pl.col("old") != pl.col("new")).sort("old", "new").unique("old", keep="last")
    )
    for _ in range(_DOUBLINGS):
        pairs = pairs.with_columns(pl.col("new").replace(pairs["old"], pairs["new"]))
    return pairs


def _survivors(rows: pl.DataFrame, key: str, merges: pl.DataFrame) -> Records:
    if merges.height:
        merges = merges.filter(
            pl.col("new").is_in(rows[key].implode()), pl.col("old") != pl.col("new")
        )
        rows = rows.filter(~pl.col(key).is_in(merges["old"].implode()))
    is_deleted = rows["deleted"].fill_null(False)
    return Records(rows.filter(~is_deleted), merges, rows[key].filter(is_deleted))


def _with_merged_history(records: Records, every: pl.DataFrame) -> pl.DataFrame:
    """A survivor takes the earliest dates and the strictest consent of those merged into it."""
    if records.aliases.is_empty():
        return records.rows
    history = every.group_by(records.current(pl.col("lead_id"))).agg(
        pl.col("created_at", "converted_at", "customer_at").min(),
        pl.col("converted", *OPT_OUTS).max(),
    )
    return records.rows.update(history, on="lead_id", maintain_order="left")


def _with_conversion_times(leads: pl.DataFrame) -> pl.DataFrame:
    """A conversion often has only a date. The contact that it made has the time."""
    at, created = pl.col("converted_at"), pl.col("created_at")
    is_date = at == at.dt.truncate("1d")
    if leads["converted_to"].count():
        made_at = pl.col("converted_to").replace_strict(
            leads["lead_id"], leads["created_at"], default=None
        )
        is_new = made_at >= pl.max_horizontal(at + _DATE_BEGINS, created)
        made = leads.filter(is_new)["converted_to"]
        leads = leads.with_columns(
            converted_at=pl.when(is_new & is_date & (made_at < at + _DATE_ENDS))
            .then(made_at)
            .otherwise(at),
            account_from_conversion=pl.when(pl.col("lead_id").is_in(made.implode()))
            .then(True)
            .otherwise("account_from_conversion"),
        )
    return leads.with_columns(
        not_before(name, "created_at") for name in ("converted_at", "disqualified_at")
    )


def not_before(name: str, start: str) -> pl.Expr:
    """A date with no time, on the day of `start`, is taken to be at `start`."""
    at = pl.col(name)
    is_that_day = (at == at.dt.truncate("1d")) & pl.col(start).is_between(at, at + _DATE_ENDS)
    return pl.when(is_that_day).then(start).otherwise(at).alias(name)
