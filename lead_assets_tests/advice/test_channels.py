from datetime import timedelta

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from lead_assets.advice.channels import best_for_accounts, best_for_new_leads
from lead_assets.advice.channels.history import MAX_CHANNELS, read_history
from lead_assets.advice.channels.rates import estimate_rates
from lead_assets.advice.channels.segments import Segmenter
from lead_assets.advice.channels.tables import Rule
from lead_assets.crm.tables import MESSAGES
from lead_assets.demo import LAST_MONTH, simulate
from lead_assets.errors import InputError
from lead_assets_tests.advice.orgs import inputs_of
from lead_assets_tests.benchmarks.channels import true_rates_by_policy

A, B, C = "L0000001", "L0000002", "L0000003"


@pytest.fixture(scope="module")
def demo():
    return inputs_of(simulate())


@pytest.fixture(scope="module")
def ranks(demo):
    return demo.rank_channels()


def trio(demo, *messages, **columns):
    """Three people who refuse nothing. A message is a lead, a channel, impressions and clicks."""
    people = demo.people.head(3).with_columns(
        email_opt_out=False, sms_opt_out=False, status=pl.lit("scored")
    )
    rows = pl.DataFrame(messages, ["lead_id", "channel", "impressions", "clicks"], orient="row")
    return demo._replace(
        people=people.with_columns(pl.Series(*column) for column in columns.items()),
        messages=MESSAGES.conform(rows.with_columns(sent_at=LAST_MONTH.start)),
    )


def test_the_chosen_channels_beat_every_simpler_rule_on_the_true_rates():
    worth = true_rates_by_policy(simulate())
    for rival in ("published rule", "segment alone", "commonest channel", "random channel"):
        assert worth["chosen rule"] > worth[rival]
    assert worth["offline estimate of the chosen rule"] == pytest.approx(worth["chosen rule"], 0.25)


def test_everyone_has_every_channel_ranked_but_those_they_refuse(demo, ranks):
    for channel, opt_out in (("Email", "email_opt_out"), ("SMS", "sms_opt_out")):
        offered = ranks.ranks.filter(channel=channel)["person_id"]
        assert set(offered) == set(demo.people.filter(~pl.col(opt_out))["person_id"])
    assert ranks.best.height == demo.people.height == ranks.channels["best_for"].sum()


def test_someone_who_refuses_the_only_channel_has_none(demo):
    org = trio(demo, (A, "E-Mail", 5, 3), email_opt_out=[True, False, None])
    assert org.rank_channels().best.rows() == [(B, "E-Mail"), (C, "E-Mail")]


def test_own_clicks_outweigh_the_segment_and_a_stranger_gets_the_segments_channel(demo):
    org = trio(
        demo, (A, "SMS", 20, 10), (A, "Email", 20, 0), (B, "SMS", 20, 0), (B, "Email", 60, 40)
    )
    best = org.rank_channels(channel_segments=[]).best
    assert best.rows() == [(A, "SMS"), (B, "Email"), (C, "Email")]


def test_the_published_rule_is_its_formula(demo):
    org = trio(demo, (A, "Email", 2, 2), (B, "Email", 4, 0), (C, "Email", 10, 2))
    rule = Rule(segments=["source"], published=True)
    people = org.people.with_columns(source=pl.lit("web"))
    groupings = Segmenter(people, org.firmographics.people).groupings(rule)
    rates = estimate_rates(read_history(org.messages, people)[0].tally(), groupings, rule)
    k, segment = 4, 4 / 16
    expected = [(k * segment + clicks) / (k + shown) for shown, clicks in ((2, 2), (4, 0), (10, 2))]
    assert rates.of_people[0] == pytest.approx(expected)


def test_one_lucky_click_does_not_crown_a_channel(demo):
    org = trio(demo, (A, "Email", 400, 20), (B, "Fax", 1, 1))
    assert dict(org.rank_channels().best.rows())[C] == "Email"


def test_spellings_of_a_channel_and_records_of_a_person_add_up(demo):
    messages = (
        (A, "Email", 3, 1),
        ("old", "e-mail", 2, 9),
        ("nobody", "Email", 7, 0),
        (B, " ", 1, 1),
    )
    channels = trio(demo, *messages, lead_ids=[[A, "old"], [B], [C]]).rank_channels().channels
    assert channels.select("channel", "impressions", "clicks").rows() == [("Email", 5, 3)]


@pytest.mark.parametrize("messages", [[], [(A, "Email", 5, 0)], [(A, "Email", 5, None)]])
def test_without_messages_or_clicks_nothing_is_recommended(demo, messages):
    org = trio(demo, *messages)
    ranks = org.rank_channels()
    assert "no channel is recommended" in ranks.notes[0]
    assert ranks.best.is_empty()
    assert best_for_accounts(ranks, org.people, org.groups).is_empty()
    assert best_for_new_leads(ranks, org.people, org.firmographics.people).is_empty()


def test_thousands_of_channels_are_cut_to_the_commonest(demo):
    ranks = trio(demo, *[(A, f"banner {n}", n, 1) for n in range(1, 5001)]).rank_channels()
    assert ranks.channels.height == MAX_CHANNELS
    assert ranks.channels["channel"][0] == "banner 5000"
    assert "4,988" in ranks.notes[0]


def test_a_change_of_taste_shortens_the_window(demo):
    is_old = pl.col("sent_at") < demo.summary.as_of - timedelta(days=240)
    clicks = pl.when(is_old & (pl.col("channel") == "SMS")).then("impressions").otherwise("clicks")
    ranks = demo._replace(messages=demo.messages.with_columns(clicks=clicks)).rank_channels()
    assert ranks.rule.window_days == 90


def test_a_segment_may_be_any_column_of_the_leads(demo):
    messages = (A, "SMS", 90, 45), (A, "Email", 90, 0), (B, "SMS", 90, 0), (B, "Email", 90, 60)
    org = trio(demo, *messages, **{"^.*$": ["x", "y", "x"]})
    assert dict(org.rank_channels(channel_segments=["^.*$"]).best.rows())[C] == "SMS"


def test_an_unknown_segment_column_is_refused_with_the_nearest(demo):
    with pytest.raises(InputError, match=r"channel_segments.*Did you mean 'seniority'"):
        demo.rank_channels(channel_segments=["senority"])


def test_a_new_lead_gets_what_the_batch_gives_someone_without_messages(demo, ranks):
    silent = demo.people.join(demo.messages, left_on="person_id", right_on="lead_id", how="anti")
    best = best_for_new_leads(ranks, silent, demo.firmographics.people)
    assert best["best_channel"].n_unique() > 1
    batch = ranks.best.join(best, on="subject_id", how="semi")
    assert_frame_equal(best, batch, check_row_order=False)


def test_an_account_gets_no_channel_that_only_a_closed_member_permits(demo):
    org = trio(
        demo,
        *[(A, "SMS", 50, 40), (A, "Email", 50, 1)],
        sms_opt_out=[True, False, False],
        status=["scored", "disqualified", "scored"],
    )
    groups = pl.DataFrame({"person_id": [A, B, C], "account_key": ["one", "one", "two"]})
    best = best_for_accounts(org.rank_channels(), org.people, groups)
    assert best.rows() == [("one", "Email"), ("two", "SMS")]


def test_the_order_of_the_messages_changes_nothing(demo, ranks):
    again = demo._replace(messages=demo.messages.reverse()).rank_channels()
    assert_frame_equal(again.ranks, ranks.ranks, check_exact=True)
    assert_frame_equal(again.evaluation, ranks.evaluation, check_exact=True)
