"""Builds the native tables from every file's part, and says what was left out on the way."""

from datetime import datetime

import polars as pl

from lead_assets.crm.addresses import shared_addresses, with_repeated_addresses, without_shared
from lead_assets.crm.extraction.part import Part
from lead_assets.crm.joining import consent, deals, endings, engagement, records
from lead_assets.crm.joining.tally import Tally
from lead_assets.crm.joining.versions import merge
from lead_assets.crm.staging import FIELDS, FURTHER, HAPPENINGS
from lead_assets.crm.systems import native, salesforce
from lead_assets.crm.tables import REJECTED_ROWS, SCHEMAS, Tables
from lead_assets.crm.timeline import latest_before
from lead_assets.schema import Schema
from lead_assets.settings.reading import Outcome

# The columns that `people` adds. A further column may not share their names either.
_RESERVED = {"person_id", "lead_ids", "status", *SCHEMAS["leads"].columns}


def assemble_tables(
    parts: list[Part], now: datetime, outcome: Outcome | None
) -> tuple[Tables, list[str]]:
    """The tables, and notes that count what was left out. Times from `now` on are plans."""
    assembly = _Assembly(parts, now)
    return assembly.tables(outcome), assembly.tally.notes


class _Assembly:
    def __init__(self, parts: list[Part], now: datetime) -> None:
        self.tally = Tally()
        self._parts = parts
        self._staged = staged = {table: merge(table, parts, now) for table in FIELDS}
        self._exported_at = _last_certain_time(staged, now)
        self._rejected = [
            part.rows.drop_nulls("fault").select(
                file=pl.lit(part.file), line="line", reason="fault"
            )
            for part in parts
        ]
        self._now = now
        staged["activities"] = engagement.with_details(
            staged["activities"], staged["activity_details"], staged["campaigns"]
        )
        self._refusals = consent.gather_refusals(staged, parts)
        self._settle_addresses()
        self._accounts = records.surviving_accounts(staged["accounts"])
        self._leads = records.surviving_leads(
            staged["leads"], staged["activities"], staged["account_links"], self._accounts
        )

    def tables(self, outcome: Outcome | None) -> Tables:
        self._count_records()
        activities = self._activities()
        from_crms = activities.filter(~self._from(native.SYSTEM))
        leads, opportunities = self._leads.rows, self._opportunities()
        deciding = [
            part
            for part in self._parts
            if part.ending.get("converted") or part.layout.table == "conversions"
        ]
        if deciding and not outcome and all(part.wins_by_words for part in deciding):
            leads, opportunities = endings.wins_as_deals(leads, opportunities)
        frames = {
            "leads": self._people(leads, opportunities),
            "accounts": self._accounts.rows,
            "activities": activities,
            "opportunities": opportunities,
            "messages": self._messages(from_crms),
            "company_reference": self._staged["company_reference"],
        }
        if frames["leads"]["disqualified"].any():
            times = (
                frames[table][n]
                for table in HAPPENINGS
                for n in HAPPENINGS[table]
                if n in frames[table]
            )
            frames["leads"] = endings.with_disqualification_dates(
                frames["leads"], activities, latest_before(self._now, times)
            )
        else:
            frames["leads"] = frames["leads"].drop("disqualified")
        rejected = pl.concat([REJECTED_ROWS.empty(), *self._rejected]).unique()
        return Tables(
            **{table: _finished(frame, SCHEMAS[table]) for table, frame in frames.items()},
            rejected_rows=rejected.sort(rejected.columns),
        )

    def _settle_addresses(self) -> None:
        """What is refused at an address reaches all who have it, before a shared one is blanked."""
        leads = self._staged["leads"]
        repeated = with_repeated_addresses(leads)
        shared = shared_addresses(repeated)
        self.tally.count("Addresses that different people share, and so join nobody", len(shared))
        by_address = [consent.refusals_by_address(repeated, shared), self._refusals.drop("lead_id")]
        refusals = pl.concat(by_address, how="diagonal").with_columns(
            lead_id=pl.lit(None, pl.String)
        )
        self._staged["leads"] = without_shared(consent.with_refusals(leads, refusals), shared)

    def _people(self, leads: pl.DataFrame, opportunities: pl.DataFrame) -> pl.DataFrame:
        staged = self._staged
        if self._refusals.height:
            refusals = records.with_owners(self._refusals, "at", self._leads, staged["leads"])
            leads = consent.with_refusals(leads, refusals)
        if any(part.layout.table == "conversions" for part in self._parts):
            rows = staged["conversions"].remove("deleted")
            is_named = pl.coalesce("lead_id", "email").is_not_null()
            named = self._owned(rows.filter(is_named), "converted_at", "conversions")
            leads = endings.with_conversions(leads, pl.concat([named, rows.filter(~is_named)]))
        leads = endings.with_conversion_dates(leads, opportunities)
        return leads.with_columns(records.not_before("converted_at", "created_at"))

    def _count_records(self) -> None:
        read = sum(p.rows["fault"].null_count() for p in self._parts if p.layout.table == "leads")
        distinct, deleted = self._staged["leads"].height, len(self._leads.deleted)
        self.tally.count("Rows of leads that repeat a record", read - distinct)
        self.tally.count("Leads merged into others", distinct - self._leads.rows.height - deleted)
        self.tally.count("Left out deleted leads", deleted)
        self.tally.count("Left out deleted accounts", len(self._accounts.deleted))

    def _activities(self) -> pl.DataFrame:
        rows, at = self._staged["activities"], pl.col("occurred_at")
        is_planned = pl.col("scheduled") & (at > pl.lit(self._exported_at))
        unwanted = {
            "deleted activities": pl.col("deleted"),
            "log entries that are outcomes or record keeping": pl.col("type").is_null(),
            "activities that are planned or were skipped": is_planned | ~pl.col("done"),
            "activities with no time": at.is_null(),
        }
        rows = self._owned(self.tally.leave_out(rows, unwanted), "occurred_at", "activities")
        by_machines = pl.lit(engagement.by_machines(rows))
        return self.tally.leave_out(
            rows, {"opens, clicks and visits by bots or proxies": by_machines}
        )

    def _messages(self, crm_activities: pl.DataFrame) -> pl.DataFrame:
        given = self._owned(self._staged["messages"], "sent_at", "messages")
        rows = pl.concat([given, engagement.email_messages(crm_activities)], how="diagonal")
        impressions = pl.col("impressions").fill_null(1).clip(0)
        clicks = pl.col("clicks").fill_null(pl.col("clicked_at").is_not_null()).clip(0)
        excess = rows.select((clicks - impressions).clip(0).sum()).item()
        self.tally.count("Left out clicks beyond a message's impressions", excess)
        return rows.with_columns(impressions, clicks=pl.min_horizontal(clicks, impressions))

    def _opportunities(self) -> pl.DataFrame:
        staged = self._staged
        if staged["opportunities"].is_empty():
            return deals.deals_from_stages(self._leads.rows)
        from_crm, from_salesforce = ~self._from(native.SYSTEM), self._from(salesforce.SYSTEM)
        merged_away = staged["merged_deals"]["opportunity_id"].implode()
        unwanted = {
            "deleted or merged deals": pl.col("deleted")
            | pl.col("opportunity_id").is_in(merged_away),
            "deals taken for copies of Salesforce's": from_crm
            & ~from_salesforce
            & from_salesforce.any(),
        }
        rows = self.tally.leave_out(staged["opportunities"], unwanted)
        rows = deals.settle_deals(rows, staged["stages"], from_crm, self._exported_at)
        self.tally.count("Renewals, which are not conversions", int(rows["renewal"].sum()))
        self.tally.count("Deals with no opening date", rows["created_at"].null_count())
        rows = deals.with_contacts(rows, staged["deal_links"], staged["leads"])
        rows = records.with_owners(rows, "created_at", self._leads, staged["leads"])
        return deals.with_known_parties(rows, self._leads, self._accounts)

    def _owned(self, events: pl.DataFrame, time: str, what: str) -> pl.DataFrame:
        """The events of known people and accounts. Those of unknown people are rejected."""
        if events.is_empty():
            return events
        events = records.with_owners(events, time, self._leads, self._staged["leads"])
        lead_id, no_account = pl.col("lead_id"), pl.lit(True)
        if "account_id" in events:
            events = events.with_columns(self._accounts.current(pl.col("account_id")))
            no_account = pl.col("account_id").is_null()
        unwanted = {
            f"{what} of deleted people": lead_id.is_in(self._leads.deleted.implode()),
            f"{what} that name nobody": pl.coalesce(lead_id, "email").is_null() & no_account,
        }
        known = pl.when(lead_id.is_in(self._leads.rows["lead_id"].implode())).then(lead_id)
        events = self.tally.leave_out(events, unwanted).with_columns(known)
        is_orphan = lead_id.is_null() & no_account
        file = pl.lit(pl.Series([part.file for part in self._parts])).gather(pl.col("part"))
        reason = pl.lit("its person is in no file of leads")
        self._rejected.append(
            events.filter(is_orphan).select(file=file, line="line", reason=reason)
        )
        return self.tally.leave_out(events, {f"{what} of people in no file of leads": is_orphan})

    def _from(self, system: str) -> pl.Expr:
        own = [index for index, part in enumerate(self._parts) if part.layout.system == system]
        return pl.col("part").is_in(own)


def _last_certain_time(staged: dict[str, pl.DataFrame], now: datetime) -> datetime | None:
    """The last time that cannot be a plan. The export was made no earlier."""
    log = staged["activities"]
    stamps = (
        frame[name]
        for frame in staged.values()
        for name in ("created_at", "converted_at", "modified_at", "sent_at")
        if name in frame
    )
    return latest_before(
        now, [log["occurred_at"].filter(log["scheduled"].ne_missing(True)), *stamps]
    )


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
