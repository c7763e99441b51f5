import numpy as np
import polars as pl
import pytest

from lead_assets.advice.reasons import NOTHING_TO_SAY, PLACES, give_reasons, word_explanation
from lead_assets.features.build import present_features
from lead_assets.models.scoring import Explanation
from lead_assets.models.tournament import run_tournament
from lead_assets.settings import Settings
from lead_assets_tests.features.orgs import Funnel, day, days, timelines_of, training_set_of


def championed(timelines, **settings):
    tournament = run_tournament(training_set_of(timelines, **settings), Settings(**settings))
    return tournament, present_features(timelines, tournament.plan)


def young_org(**columns):
    """Ann keeps reading the prices. Bob and twenty others looked once, long ago. Cat never came."""
    others = [f"other {number}" for number in range(20)]
    activities = {
        "lead_id": ["ann"] * 3 + ["bob", *others, "other 0"],
        "occurred_at": days([195, 196, 199] + [75] * 22),
        "type": ["page_view"] * 24 + ["demo_request"],
        "asset": ["Pricing"] * 24 + [None],
    }
    leads = {"lead_id": ["ann", "bob", "cat", *others], "created_at": day(70)} | columns
    return timelines_of(leads, day(200), activities=activities)


def worded(subject, effects, **columns):
    tournament, present = championed(young_org(**columns))
    return said(tournament, present.filter(subject_id=subject), effects)


def said(tournament, row, effects):
    """A row's reasons, were these the contributions of the features so labelled."""
    features = tournament.plan.features
    assert set(effects) <= {feature.label for feature in features}
    contributions = pl.DataFrame({f.name: [float(effects.get(f.label, 0))] for f in features})
    explanation = Explanation(np.zeros(1), contributions, np.zeros(1), "", None)
    return [
        text for text in word_explanation(tournament, row, explanation)[list(PLACES)].row(0) if text
    ]


def test_features_that_state_one_fact_make_one_reason():
    effects = {
        "page_view in the last 7 days": 1,
        "Days since last activity": 1,
        "Days since last digital activity": 1,
        "Activity on Pricing in the last year": 1,
        "Days since created": -2,
    }
    assert worded("ann", effects) == [
        "Visited “Pricing” 3 times in the last 30 days (raises the score)",
        "Created 4 months ago (lowers the score)",
    ]


def test_all_that_a_quiet_lead_has_not_done_is_one_reason():
    effects = {"page_view in the last 7 days": -1, "Days since last demo_request": -1}
    assert worded("bob", effects) == ["No activity for 4 months (lowers the score)"]


def test_what_never_happened_is_no_reason_to_call():
    assert worded("ann", {"Days since last demo_request": 1}) == [NOTHING_TO_SAY]
    assert worded("ann", {"Days since last demo_request": -1}) == [
        "No demo request in the last year (lowers the score)"
    ]


def test_a_reason_fits_a_crm_field_whatever_the_user_typed():
    name, value = "A {} " + "x" * 300, "{0}\n" + "y" * 300
    (reason,) = worded("ann", {name: 1}, **{name: [value] + ["z"] * 22})
    assert len(reason) <= 255
    assert reason.startswith("A {} xx") and ": {0} yy" in reason


def test_a_cold_start_ranks_by_percentile_and_names_silence():
    reasons = give_reasons(*championed(young_org()))
    assert "ahead of 95% of those scored" in reasons["reason_1"][0]
    assert reasons["reason_1"][2] == "No activity on record"
    assert reasons["engagement_score"][0] > reasons["engagement_score"][2]


def test_hand_set_rules_are_their_own_reasons():
    rules = [{"column": "title", "contains": "director", "points": 10}]
    timelines = young_org(title=["Sales Director"] + ["Intern"] * 22)
    reasons = give_reasons(*championed(timelines, points=rules, model="hand_set_points"))
    assert reasons["reason_1"][0] == "Title contains “director” (raises the score)"
    assert reasons["fit_score"][0] > reasons["fit_score"][1]


@pytest.mark.parametrize("model", ["logistic_regression", "scorecard", "lightgbm"])
def test_a_trained_champion_gives_the_true_cause_alone_as_in_a_batch(model):
    dice = np.random.default_rng(1)
    referred = dice.random(800) < 0.3
    timelines = Funnel(np.where(referred, 0.5, 0.05)).timelines(
        flat=True, source=np.where(referred, "Referral", "Web"), noise=dice.normal(size=800)
    )
    tournament, present = championed(timelines, model=model)
    reasons = give_reasons(tournament, present)
    true = ["Source: Referral (raises the score)", "Source: Web (lowers the score)"]
    assert reasons["reason_1"].is_in(true).mean() > 0.8  # a model also learns a little noise
    assert set(reasons["reason_1"].filter(reasons["reason_1"].str.contains("Source"))) == set(true)
    assert give_reasons(tournament, present[7]).equals(reasons[7])
    assert give_reasons(tournament, present.clear()).is_empty()


def test_a_lead_whose_only_recent_activity_has_a_short_log_is_not_called_silent():
    activities = {
        "lead_id": "ann",
        "occurred_at": days([1, *range(660, 700)]),
        "type": ["form"] + ["page_view"] * 40,
    }
    leads = {"lead_id": ["ann"], "created_at": day(0)}
    tournament, present = championed(timelines_of(leads, day(700), activities=activities))
    assert said(tournament, present, {"Days since last activity": -1}) == [
        "Visited the website 30 times in the last 30 days (lowers the score)"
    ]


def test_a_blank_is_stated_only_when_it_lowers_the_score():
    titles = [None] + ["Intern"] * 22
    assert worded("ann", {"Title": 1}, title=titles) == [NOTHING_TO_SAY]
    assert worded("ann", {"Title": -1}, title=titles) == ["Title is not given (lowers the score)"]
