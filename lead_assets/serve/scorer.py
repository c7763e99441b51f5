"""Scores one entered lead, with the stages that the batch uses."""

from datetime import datetime
from typing import Any

import polars as pl

from lead_assets.advice.channels import best_for_new_leads
from lead_assets.advice.consent import permitted, person_consent
from lead_assets.advice.experiments.split import CONTROL_STATUS
from lead_assets.advice.reasons import PLACES, word_explanation
from lead_assets.crm.suppression import Suppressed
from lead_assets.features.build import features_at, present_rows
from lead_assets.features.timelines import Timelines
from lead_assets.identity.accounts import account_keys
from lead_assets.identity.people import is_excluded
from lead_assets.models.scoring import Champion
from lead_assets.serve.clock import on_the_drops_clock
from lead_assets.serve.control_groups import withheld_treatments
from lead_assets.serve.directory import Directory, Keys
from lead_assets.serve.entry import Entry, EntryReader
from lead_assets.serve.inputs import describe_model, unknown_to_model
from lead_assets.serve.lookup import Lookup
from lead_assets.serve.merging import merge
from lead_assets.serve.profiles import Profiler
from lead_assets.serve.publication import Publication
from lead_assets.serve.schemas import Account, Lead, Model, Refusal, Score
from lead_assets.serve.timeline import AccountTimelines, with_activities, with_person
from lead_assets.settings import Settings

SUPPRESSED = "suppressed"
# The columns from which a person's profile is made.
_PROFILED = {"email", "company", "website", "title", "industry", "employees", "revenue", "country"}


class Scorer:
    def __init__(
        self,
        org: str,
        month: str,
        published: Publication,
        settings: Settings,
        suppressed: Suppressed,
    ) -> None:
        self._published, self._settings = published, settings
        self._suppressed = {*suppressed.lead_ids, *suppressed.addresses}
        self._champion = Champion(published.lead_model_tournament)
        self._directory = Directory(published)
        self._profiler = Profiler(published.company_reference)
        self._timelines = AccountTimelines(published.timelines)
        profiles, ranks = published.firmographics.people, published.channel_ranks.ranks
        self._profiles = Lookup(profiles, profiles["person_id"])
        self._ranks = Lookup(ranks, ranks["person_id"])
        self._employers = Lookup(published.accounts, published.accounts["account_id"])
        withheld = published.drop_summary.withheld_columns
        self._reader = EntryReader(published.people, withheld, settings)
        self.model: Model = describe_model(org, month, published, settings)

    def score(self, lead: Lead, now: datetime) -> Score:
        entry = self._reader.read(lead)
        answer = self.model.model_dump(include={"model", "horizon_days", "as_of"})
        by_id = self._directory.with_id(entry.lead_id)
        by_address = self._directory.with_address(entry.values.get("email"))
        known = by_id or by_address
        if self._is_suppressed(entry, known):
            return Score(status=SUPPRESSED, **answer)
        if not (known or entry.values or entry.activities):
            if entry.lead_id:
                raise Refusal("lead_id", "No lead has this id. Give a new lead's fields.", 404)
            raise Refusal("fields", "Give a lead's fields, its activities or its id.")

        entry = on_the_drops_clock(entry, self._published.timelines, now, is_new=not known)
        row = merge(entry, by_id, by_address)
        person = pl.DataFrame([row], self._published.people.schema)
        keys = (
            self._directory.account_of(row["person_id"])
            if known
            else self._directory.account_for(person.row(0, named=True))
        )
        is_alone = keys is None
        keys = keys or Keys(*[account_keys(person).item()] * 2)
        timelines = self._timelines[keys.history_key]
        answer |= {
            "known": bool(known),
            "account": None if is_alone else self._account(keys, timelines, row["person_id"]),
        }
        employer, domains = self._employers[row.get("account_id")], self._settings.exclude_domains
        if domains and person.select(is_excluded(domains, employer)).item():
            return Score(status="excluded_domain", **answer)
        if row["status"] != "scored":
            return Score(status=row["status"], **answer)
        withheld = withheld_treatments(
            self._settings.experiments,
            keys if entry.lead_id or not is_alone else None,
            [timelines.as_of, now],
        )
        if "score" in withheld:
            return Score(status=CONTROL_STATUS, **answer)

        profile = self._profile(person, known)
        if row != known:
            timelines = with_person(timelines, keys, person, profile, employer)
        if entry.activities:
            timelines = with_activities(
                timelines, keys, row["person_id"], entry.activities, self._settings
            )
        if "best_channel" not in withheld:
            answer["best_channel"] = self._best_channel(person, profile, bool(known))
        answer["notes"] = unknown_to_model(entry, self.model)
        return Score(status="scored", **answer, **self._judge(timelines, row["person_id"]))

    def _judge(self, timelines: Timelines, person_id: str) -> dict[str, Any]:
        tournament = self._champion.tournament
        rows = present_rows(timelines, "lead").filter(subject_id=person_id)
        present = features_at(timelines, tournament.plan, rows)
        explanation = self._champion.explain(present)
        said = word_explanation(tournament, present, explanation).row(0, named=True)
        calibration, output = tournament.calibration, explanation.output
        return {
            "probability": calibration.probability(output)[0] if calibration else None,
            "score": round(tournament.scale.score(output)[0]),
            "fit_score": said["fit_score"],
            "engagement_score": said["engagement_score"],
            "reasons": [said[place] for place in PLACES if said[place]],
        }

    def _is_suppressed(self, entry: Entry, known: dict[str, Any] | None) -> bool:
        theirs = [known["email"], *known["lead_ids"]] if known else []
        return not self._suppressed.isdisjoint([entry.lead_id, entry.values.get("email"), *theirs])

    def _profile(self, person: pl.DataFrame, known: dict[str, Any] | None) -> pl.DataFrame:
        """A known one is kept where possible, as it may hold what a run looked up online."""
        if known and all(person[name].item() == known[name] for name in _PROFILED):
            return self._profiles[known["person_id"]]
        return self._profiler.profile(person)

    def _best_channel(self, person: pl.DataFrame, profile: pl.DataFrame, known: bool) -> str | None:
        if not known:
            best = best_for_new_leads(self._published.channel_ranks, person, profile)[
                "best_channel"
            ]
            return best.item() if len(best) else None
        # Their own clicks count, but they may have refused a channel since.
        theirs = self._ranks[person["person_id"].item()].sort("rank")["channel"]
        if theirs.is_empty():
            return None
        allowed = permitted(person_consent(person), theirs).row(0)
        return next((name for name, is_open in zip(theirs, allowed, strict=True) if is_open), None)

    def _account(self, keys: Keys, timelines: Timelines, person_id: str) -> Account:
        published, key = self._published, keys.account_key
        return Account(
            account_key=key,
            company=published.firmographics.accounts.filter(account_key=key)["company"].item(),
            account_status=published.account_status.filter(account_key=key)[0, "account_status"],
            colleagues=int((timelines.people["person_id"] != person_id).sum()),
        )
