"""Builds the native tables from every file's part, and says what was left out on the way."""

from datetime import datetime

import polars as pl

from lead_assets.crm.extraction import Part
from lead_assets.crm.joining import deals, engagement, records
from lead_assets.crm.joining.versions import merge
from lead_assets.crm.staging import FIELDS, FURTHER
from lead_assets.crm.systems import native, salesforce
from lead_assets.crm.tables import REJECTED_ROWS, SCHEMAS, Tables
from lead_assets.schema import Schema

# The columns that `people` adds. A further column may not share their names either.
_RESERVED = {"person_id", "lead_ids", "status", *SCHEMAS["leads"].columns}


class Assembly:
    """`tables()` is called once. `notes` then says what it counted."""

    def __init__(self, parts: list[Part], now: datetime) -> None:
        self.notes: list[str] = []
        self._parts = parts
        self._now = now
        self._staged = {table: merge(table, parts, now) for table in FIELDS}
        self._rejected = [
            part.rows.drop_nulls("fault").select(
                file=pl.lit(part.file), line="line", reason="fault"
            )
            for part in parts
        ]
        self._accounts = records.surviving_accounts(self._staged["accounts"])
        self._leads = records.surviving_leads(
            self._staged["leads"],
            self._staged["activities"],
            self._staged["account_links"],
            self._accounts,
        )

    def tables(self) -> Tables:
        self._count(
            len(self._leads.deleted) + len(self._accounts.deleted), "deleted records are left out"
        )
        self._count(
            self._staged["leads"].height - self._leads.rows.height - len(self._leads.deleted),
            "records were merged into others",
        )
        exported_at = self._exported_at()
        activities = self._activities(exported_at)
        from_crms = activities.filter(~self._from(native.SYSTEM))
        frames = {
            "leads": engagement.with_unsubscribes(self._leads.rows, from_crms),
            "accounts": self._accounts.rows,
            "activities": activities,
            "opportunities": self._opportunities(exported_at),
            "messages": self._messages(from_crms),
            "company_reference": self._staged["company_reference"],
        }
        rejected = pl.concat([REJECTED_ROWS.empty(), *self._rejected])
        return Tables(
            **{table: _finished(frame, SCHEMAS[table]) for table, frame in frames.items()},
            rejected_rows=rejected.sort("file", "line", "reason").unique(
                ["file", "line"], keep="first", maintain_order=True
            ),
        )

    def _exported_at(self) -> datetime | None:
        """The last time that cannot be a plan. The export was made no earlier."""
        staged = self._staged
        logged = staged["activities"]["occurred_at"].filter(
            staged["activities"]["scheduled"].is_null() | ~staged["activities"]["scheduled"]
        )
        stamps = (
            frame[name]
            for frame in staged.values()
            for name in ("created_at", "converted_at", "modified_at", "sent_at")
            if name in frame
        )
        latest = [times.filter(times < self._now).max() for times in (logged, *stamps)]
        return max((time for time in latest if isinstance(time, datetime)), default=None)

    def _activities(self, exported_at: datetime | None) -> pl.DataFrame:
        staged = self._staged
        rows = engagement.with_details(
            staged["activities"], staged["activity_details"], staged["campaigns"]
        )
        is_planned = ~pl.col("done") | (
            pl.col("scheduled") & (pl.col("occurred_at") > pl.lit(exported_at))
        )
        rows = self._without(rows, pl.col("deleted"), "deleted activities are left out")
        rows = self._without(
            rows,
            pl.col("type").is_null(),
            "log entries are outcomes or record keeping, not engagement",
        )
        rows = self._without(
            rows, is_planned, "activities are planned or were skipped, and are left out"
        )
        rows = self._without(
            rows, pl.col("occurred_at").is_null(), "activities have no time, and are left out"
        )
        rows = self._owned(rows, "occurred_at", "activities")
        return self._without(
            rows,
            pl.lit(engagement.by_machines(rows)),
            "opens, clicks and visits by bots or mail proxies are discounted",
        )

    def _messages(self, crm_activities: pl.DataFrame) -> pl.DataFrame:
        given = self._owned(self._staged["messages"], "sent_at", "messages")
        rows = pl.concat([given, engagement.email_messages(crm_activities)], how="diagonal")
        impressions = pl.col("impressions").fill_null(1).clip(0)
        clicks = pl.col("clicks").fill_null(0).clip(0)
        self._count(
            rows.select((clicks > impressions).sum()).item(),
            "messages have more clicks than impressions, and the excess is discounted",
        )
        return rows.with_columns(impressions, clicks=pl.min_horizontal(clicks, impressions))

    def _opportunities(self, exported_at: datetime | None) -> pl.DataFrame:
        staged, is_crm = self._staged, ~self._from(native.SYSTEM)
        rows = staged["opportunities"]
        if rows.is_empty():
            return deals.deals_from_stages(self._leads.rows)
        is_copy = is_crm & ~self._from(salesforce.SYSTEM) & self._from(salesforce.SYSTEM).any()
        rows = self._without(
            rows, is_copy, "deals are taken to be copies of Salesforce's, and are left out"
        )
        rows = deals.settle_deals(
            rows.with_columns(is_forecast=is_crm),
            staged["stages"],
            staged["merged_deals"],
            exported_at,
        )
        self._count(
            int(rows["renewal"].sum()), "deals are renewals, which never count as conversions"
        )
        if rows["stage"].count() and not rows["won"].any():
            self.notes.append(
                "No deal is known to be won. If some are, export the column that says so."
            )
        rows = deals.with_contacts(rows, staged["deal_links"], staged["leads"])
        rows = records.with_owners(rows, "created_at", self._leads, staged["leads"])
        return deals.with_known_parties(rows, self._leads, self._accounts)

    def _owned(self, events: pl.DataFrame, time: str, what: str) -> pl.DataFrame:
        """The events of known people and accounts. Those of unknown people are rejected."""
        events = records.with_owners(events, time, self._leads, self._staged["leads"])
        lead_id = pl.col("lead_id")
        events = self._without(
            events,
            lead_id.is_in(self._leads.deleted.implode()),
            f"{what} of deleted people are left out",
        )
        is_named = pl.coalesce(lead_id, "email").is_not_null()
        events = events.with_columns(
            is_named=is_named,
            lead_id=pl.when(lead_id.is_in(self._leads.rows["lead_id"].implode())).then(lead_id),
        )
        is_ownerless = lead_id.is_null()
        if "account_id" in events:
            events = events.with_columns(self._accounts.current(pl.col("account_id")))
            is_ownerless &= pl.col("account_id").is_null()
        events = self._without(
            events, is_ownerless & ~pl.col("is_named"), f"{what} name nobody, and are left out"
        )
        files = dict(enumerate(part.file for part in self._parts))
        self._rejected.append(
            events.filter(is_ownerless).select(
                file=pl.col("part").replace_strict(files, return_dtype=pl.String),
                line="line",
                reason=pl.lit("its person is in no file of leads"),
            )
        )
        return self._without(
            events,
            is_ownerless,
            f"{what} are of people who are in no file of leads, and are set aside",
        )

    def _from(self, system: str) -> pl.Expr:
        return pl.col("part").is_in(
            [i for i, part in enumerate(self._parts) if part.layout.system == system]
        )

    def _without(self, rows: pl.DataFrame, condition: pl.Expr, note: str) -> pl.DataFrame:
        unwanted = rows.select(condition.fill_null(False)).to_series()
        self._count(int(unwanted.sum()), note)
        return rows.filter(~unwanted) if unwanted.any() else rows

    def _count(self, count: int, note: str) -> None:
        if count:
            self.notes.append(f"{count:,} {note}.")


def _finished(frame: pl.DataFrame, schema: Schema) -> pl.DataFrame:
    """The schema's columns, and then the further ones under the user's headers.

    A header that is taken, or that polars would read as a pattern, gains an underscore.
    """
    taken, names = _RESERVED | set(schema.columns) | {"*"}, {}
    for column in frame.columns:
        if column.startswith(FURTHER):
            name = column.removeprefix(FURTHER)
            while name in taken or (name.startswith("^") and name.endswith("$")):
                name += "_"
            taken.add(name)
            names[column] = name
    declared = [name for name in schema.columns if name in frame]
    return (
        schema.conform(frame[[*declared, *names]].rename(names)) if frame.width else schema.empty()
    )
