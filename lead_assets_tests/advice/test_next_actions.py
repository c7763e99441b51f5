import numpy as np
import polars as pl
import pytest

from lead_assets.advice.account_status import ACCOUNT_STATUSES
from lead_assets.advice.consent import person_consent
from lead_assets.advice.next_actions import NOTHING_STANDS_OUT, ROUTES, choose_next_actions, gains
from lead_assets.advice.next_actions.actions import possible_actions
from lead_assets.features.build import present_features
from lead_assets.models.scoring import Champion, score
from lead_assets_tests.advice.test_reasons import championed
from lead_assets_tests.features.orgs import Funnel, days, snapshot

SIZE = 1500


@pytest.fixture(scope="module")
def org():
    """Leads who were called convert; emails do nothing. A third share their account."""
    called, emailed = np.random.default_rng(1).random((2, SIZE)) < 0.4
    funnel = Funnel(np.where(called, 0.5, 0.05))
    who = np.concatenate([np.flatnonzero(called), *[np.flatnonzero(emailed)] * 2])
    kinds = ["sales_call"] * called.sum() + ["email_sent"] * 2 * emailed.sum()
    wait = np.repeat([0, 0, 8], [called.sum(), emailed.sum(), emailed.sum()])
    log = {
        "lead_id": who.astype(str),
        "occurred_at": days(funnel.created[who] + wait),
        "type": kinds,
    }
    timelines = funnel.timelines(
        tables={"activities": log},
        company=[f"firm {number // 2 if number < 500 else number}" for number in range(SIZE)],
        do_not_call=funnel.some(0.3),
    )
    return *championed(timelines, model="logistic_regression", horizon_days=30), timelines


def advised(tournament, present, timelines, statuses=None):
    statuses = pl.DataFrame(statuses or [], ACCOUNT_STATUSES.types, orient="row")
    consent = person_consent(timelines.people)
    actions = choose_next_actions(
        tournament, present, score(tournament, present), timelines, consent, statuses
    )
    return actions.join(timelines.people, left_on="subject_id", right_on="person_id")


def test_the_action_that_raises_the_score_is_advised_unless_refused(org):
    actions = advised(*org).with_columns(call=pl.col("next_action").str.starts_with("Call them"))
    assert actions["next_action"].null_count() == 0
    assert actions.filter(~pl.col("do_not_call"))["call"].mean() > 0.8
    assert not actions.filter("do_not_call")["call"].any()
    assert "may not cause" in actions.filter("call")["next_action"][0]


def test_leads_at_a_customer_or_an_open_deal_go_to_the_owner(org):
    first, second = org[1]["group_id"].unique(maintain_order=True)[:2]
    actions = advised(*org, [(first, "customer"), (second, "open_deal")])
    routed = actions.filter(pl.col("next_action").is_in(list(ROUTES.values())))
    assert set(routed["account_key", "next_action"].rows()) == {
        (first, ROUTES["customer"]),
        (second, ROUTES["open_deal"]),
    }


def test_a_model_that_is_no_better_than_chance_advises_nothing(org):
    useless = org[0].model_copy(update={"useful": False})
    assert set(advised(useless, *org[1:])["next_action"]) == {NOTHING_STANDS_OUT}


def test_an_action_moves_every_feature_that_depends_on_it(org):
    tournament, present, timelines = org
    plan = tournament.plan
    emails = next(f.name for f in plan.features if f.label == "email_sent in the last year")
    lead = present.filter(pl.col(emails) == 2, pl.col("subject_id").cast(int) >= 500)["subject_id"][
        0
    ]
    theirs = timelines.only("person_id", [lead])
    after = {
        action.advice: snapshot(action.imagine(theirs), plan, lead, timelines.as_of)
        for action in possible_actions(plan)
    }
    before = snapshot(theirs, plan, lead, timelines.as_of)
    emailed = after["Add them to an email campaign"]
    assert (emailed["email_sent in the last year"], emailed["Last campaign"]) == (3, "email_sent")
    assert emailed["Days since last touch from us"] < 1
    gap = "Average days between campaigns"
    assert after["Halve the gap between our touches"][gap] == pytest.approx(before[gap] / 2)
    assert after["Find a second contact at the account"]["Contacts at the account"] == 2


def test_what_is_imagined_for_one_lead_does_not_move_a_colleague(org):
    tournament, present, timelines = org
    actions, champion = possible_actions(tournament.plan), Champion(tournament)
    pair = present.filter(pl.col("group_id").is_duplicated())[:2]
    together, alone = (
        gains.gains_of(actions, champion, rows, np.arange(len(rows)), timelines)
        for rows in (pair, pair[0])
    )
    np.testing.assert_allclose(together[0], alone[0], atol=1e-5)


def test_in_a_large_org_lookalikes_give_nearly_the_same_advice(org, monkeypatch):
    exact = advised(*org)["next_action"]
    monkeypatch.setattr(gains, "BEST_TRIED", 100)
    monkeypatch.setattr(gains, "OTHERS_TRIED", 300)
    assert (advised(*org)["next_action"] == exact).mean() > 0.9


def test_a_month_with_nobody_to_score_has_no_actions(org):
    tournament, _, timelines = org
    nobody = timelines.of_accounts([])
    assert advised(tournament, present_features(nobody, tournament.plan), nobody).is_empty()
