import numpy as np
import polars as pl
import pytest

from lead_assets.features.leaks.by_name import reason_in_name
from lead_assets.features.leaks.guard import guard_columns
from lead_assets.settings import Settings
from lead_assets_tests.features.orgs import Funnel, days, training_set_of

SIZE = 6000
both_kinds = pytest.mark.parametrize("flat", [False, True], ids=["funnel", "flat"])


def dropped(timelines, **settings):
    return guard_columns(timelines, Settings(**settings)).dropped


@pytest.fixture
def org():
    return Funnel(np.full(SIZE, 0.1))


@pytest.mark.parametrize(
    "name",
    [
        *("status_", "Lead Status", "LeadStatus", "StageName", "Rating", "OwnerId", "lead_owner"),
        *("Contact owner", "property_lifecyclestage", "property_hs_lead_status", "pi_score_c"),
        *("LastModifiedDate", "SystemModstamp", "updated_at", "ConvertedOpportunityId", "tier"),
        *("Number of Associated Deals", "Likelihood to close", "account: Type", "account: Rating"),
        *("Number of Pageviews", "total_visits", "Last Activity Date", "Lost_Reason__c"),
    ],
)
def test_a_crms_outcome_columns_are_known_by_name(name):
    assert reason_in_name(name, in_funnel=True)


@pytest.mark.parametrize(
    "name",
    [
        *("employment_status", "funding_stage", "credit_score", "home_ownership", "home_owner"),
        *("number_of_locations", "total_funding", "landing_page_id", "dealer", "type", "age"),
    ],
)
def test_a_name_that_only_resembles_an_outcome_is_left_to_the_data(name):
    assert not reason_in_name(name, in_funnel=True)


@both_kinds
def test_unnamed_leaks_are_found_even_when_partial(org, flat):
    won, noise = org.converted, org.dice.normal(size=SIZE)
    leaks = {
        "filled": np.where(won, noise, np.nan),
        "partly_filled": np.where(won & org.some(0.35) | org.some(0.01), noise, np.nan),
        "emptied": np.where(won & org.some(0.6), np.nan, noise),
        "cleared": np.where(~won & org.some(0.3), noise, np.nan),
        "changed": np.where(won & org.some(0.3), org.dice.choice(list("bcdefgh"), SIZE), "a"),
        "one_value": np.where(won & org.some(0.3), "z", org.dice.choice(list("abc"), SIZE)),
        "raised": noise + 8 * (won & org.some(0.4)),
        "too_good": noise + 2.8 * won,
    }
    assert set(dropped(org.timelines(flat, **leaks))) == set(leaks)


@both_kinds
@pytest.mark.parametrize("seed", range(3))
def test_honest_strong_columns_are_kept(flat, seed):
    dice = np.random.default_rng(seed)
    fit, asked, told = dice.normal(size=SIZE), dice.random(SIZE) < 0.05, dice.random(SIZE) < 0.3
    org = Funnel(1 / (1 + np.exp(4.5 - 1.8 * fit - 3.5 * asked - 1.2 * told)), seed + 10)
    timelines = org.timelines(
        flat,
        fit=fit,
        source=np.where(asked, "Demo request", "Web"),
        budget=np.where(told, 5.0, np.nan),
        landing_page_id=dice.integers(1000, 1040, SIZE).astype(float),
        income=dice.integers(10_000, 900_000, SIZE).astype(float),
    )
    assert dropped(timelines) == {}


def test_young_open_leads_tell_an_honest_near_certain_mark_from_a_leak():
    referred = np.random.default_rng(5).random(SIZE) < 0.08
    org = Funnel(np.where(referred, 0.9, 0.03))
    timelines = org.timelines(
        honest=np.where(referred, 1.0, np.nan),
        leaked=np.where(referred & (org.converted | ~org.will_convert), 1.0, np.nan),
    )
    assert set(dropped(timelines)) == {"leaked"}


def test_a_strong_source_that_has_dried_up_is_not_taken_for_a_leak():
    org = Funnel(np.full(30_000, 0.1))
    fair = (org.created < 600) & org.some(np.where(org.will_convert, 0.5, 0.1))
    assert dropped(org.timelines(source=np.where(fair, "Fair", "Web"))) == {}


def test_a_column_filled_at_disqualification_is_a_leak(org):
    lost = ~org.will_convert & org.some(0.4) & (org.due < org.DAYS)
    timelines = org.timelines(
        disqualified_at=days(np.where(lost, org.due, np.nan)), why=np.where(lost, 1.0, np.nan)
    )
    assert "disqualified" in dropped(timelines)["why"]


@both_kinds
def test_ids_are_not_features(org, flat):
    ids = {"ref": [f"r{n}" for n in range(SIZE)], "n": org.dice.permutation(SIZE) + 1000.0}
    assert set(dropped(org.timelines(flat, **ids))) == set(ids)


def test_totals_and_moving_dates_are_found_from_the_log(org):
    counts = org.dice.poisson(3, SIZE)
    who = np.repeat(np.arange(SIZE), counts)
    when = np.minimum(org.created[who] + org.dice.exponential(30, len(who)), org.DAYS - 1)
    last = np.full(SIZE, np.nan)
    np.fmax.at(last, who, when)
    log = {"lead_id": who.astype(str), "occurred_at": days(when), "type": "visit"}
    timelines = org.timelines(
        tables={"activities": log},
        f1=counts.astype(float),
        f2=days(last),
        f3=days(np.where(org.converted, org.due + 2, org.created)),
        founded=days(org.dice.uniform(-9000, -1000, SIZE)),
    )
    assert set(dropped(timelines)) == {"f1", "f2", "f3"}


def test_visit_counts_are_kept_in_a_flat_table(org):
    visits = org.dice.poisson(2 + org.converted).astype(float)
    assert dropped(org.timelines(flat=True, total_visits=visits)) == {}
    assert "total_visits" in dropped(org.timelines(total_visits=visits))


def test_outcome_codes_in_the_log_are_not_engagement(org):
    def log(kind, who):
        when = days(org.created[who])
        return pl.DataFrame({"lead_id": who.astype(str), "occurred_at": when, "type": kind})

    everyone, bought = np.arange(SIZE), np.flatnonzero(org.converted)
    activities = [
        log("Opportunity Created", everyone),
        log("code 17", bought),  # back-dated
        log("contract drafted", np.flatnonzero(org.will_convert)),  # sure, but honest
    ]
    plan = training_set_of(org.timelines(tables={"activities": pl.concat(activities)})).plan
    assert [kind.name for kind in plan.vocabulary.types] == ["contract drafted"]
    assert list(plan.dropped_columns) == ["activity: code 17"]


def test_settings_overrule_the_guard_however_the_name_is_typed(org):
    timelines = org.timelines(
        **{"Lead Status": org.converted.astype(str), "Shoe_Size": org.dice.normal(size=SIZE)}
    )
    taught = training_set_of(
        timelines, keep_columns=["lead_status"], ignore_columns=["shoe size", "Shoe_Sise"]
    )
    assert [each.column for each in taught.plan.vocabulary.attributes] == ["Lead Status"]
    assert list(taught.plan.dropped_columns) == ["Shoe_Size"]
    assert "Did you mean 'Shoe_Size'" in taught.notes[0]


def test_a_rule_cannot_bring_a_leak_back_in(org):
    timelines = org.timelines(rating=np.where(org.converted, "Hot", "Cold"))
    taught = training_set_of(
        timelines, points=[{"column": "Rating", "one_of": ["hot"], "points": 9}]
    )
    assert not [feature for feature in taught.plan.features if feature.family == "rule"]
    assert "keep_columns" in taught.notes[0]


def test_an_account_that_a_conversion_made_lends_no_fields(org):
    accounts = {"account_id": ["A"], "name": ["Acme"], "plan": ["Gold"]}
    timelines = org.timelines(
        tables={"accounts": accounts},
        account_id=pl.Series(np.where(org.converted | org.some(0.5), "A", "none")),
        account_from_conversion=org.converted,
    )
    lent = timelines.attributes["account: plan"]
    assert lent.count() > 0
    assert lent.filter(org.converted).count() == 0
