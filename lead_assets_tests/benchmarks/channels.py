"""Each way of choosing channels, judged by a simulated org's true click rates.

uv run python -m lead_assets_tests.benchmarks.channels --leads 4000 --seeds 10
"""

import argparse
import time

import polars as pl

from lead_assets.advice.channels.evaluation import pick_best
from lead_assets.advice.channels.history import read_history
from lead_assets.advice.channels.rates import estimate_rates
from lead_assets.advice.channels.segments import DEFAULT_SEGMENTS, Segmenter
from lead_assets.advice.channels.tables import Rule
from lead_assets.advice.consent import permitted, person_consent
from lead_assets.demo import simulate
from lead_assets_tests.advice.orgs import inputs_of


def true_rates_by_policy(org):
    """The mean true click rate of each policy's choices, and what else the run showed."""
    inputs = inputs_of(org)
    started = time.process_time()
    ranks = inputs.rank_channels()
    seconds = time.process_time() - started

    history, _ = read_history(inputs.messages, inputs.people)
    allowed = permitted(person_consent(inputs.people), history.channels).to_numpy().T
    segmenter = Segmenter(inputs.people, inputs.firmographics.people)

    def grid(rows, values):
        wide = rows.pivot("channel", index="lead_id", values=values).sort("lead_id")
        return wide[history.channels].fill_null(0).to_numpy().T

    truth = grid(org.true_click_rates, "click_rate")

    def worth(policy):
        return (policy * truth).sum() / policy.sum()

    def following(rule, level="of_people"):
        rates = estimate_rates(history.tally(rule.window_days), segmenter.groupings(rule), rule)
        return worth(pick_best(getattr(rates, level), allowed))

    chosen = grid(ranks.ranks.rename({"person_id": "lead_id"}), "rank") == 1
    return {
        "perfect knowledge": worth(pick_best(truth, allowed)),
        "chosen rule": worth(chosen),
        # The truth picks its segments and window: no tuning could do better for it.
        "published rule": max(
            following(Rule(segments=segments, window_days=days, published=True))
            for segments in [DEFAULT_SEGMENTS, *([name] for name in DEFAULT_SEGMENTS)]
            for days in (None, 365, 90)
        ),
        "segment alone": following(Rule(segments=DEFAULT_SEGMENTS), "of_segments"),
        "commonest channel": worth(pick_best(allowed, allowed)),
        "random channel": worth(allowed / allowed.sum(axis=0)),
        "offline estimate of the chosen rule": ranks.evaluation["click_rate"][0],
        "barred channels chosen": (chosen & ~allowed).sum(),
        "messages": inputs.messages.height,
        "CPU seconds": seconds,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leads", type=int, default=4000)
    parser.add_argument("--seeds", type=int, default=10)
    given = parser.parse_args()
    runs = pl.DataFrame(
        true_rates_by_policy(simulate(given.leads, seed=seed)) for seed in range(given.seeds)
    )
    for column in runs:
        print(f"{column.name:38}{column.mean():12.4f}")
    wins = (runs["chosen rule"] > runs["published rule"]).sum()
    print(f"The chosen rule beat the published one on {wins} of {runs.height} simulated orgs.")
