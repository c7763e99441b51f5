"""Fits the scorer of name pairs, and says how it does on each list when fitted on the others.

uv run python -m lead_assets_tests.benchmarks.fit_name_scorer FOLDER_OF_LISTS [--write]
"""

import argparse
from functools import partial

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.special import expit

from lead_assets.identity.names.candidates import candidate_pairs
from lead_assets.identity.names.evidence import contradict, weigh_evidence
from lead_assets.identity.names.matching import match_names
from lead_assets.identity.names.resolution import distinct_names, resolve
from lead_assets.identity.names.scorer import SCORER_FILE, Scorer
from lead_assets.identity.names.words import index_words
from lead_assets_tests.benchmarks.clusters import agreement, read_lists, report

HIDDEN_UNITS = 8
PENALTY = 1e-4
# Every list gives as many examples, however long it is.
EXAMPLES_PER_LIST = 12_000


def labelled_pairs(labelled):
    """The evidence on each pair that the scorer would be asked about, with `same` and `weight`."""
    labelled = labelled.sort("name")
    names, rows = distinct_names(labelled["name"])
    entities = labelled.group_by(rows).agg(pl.col("entity_id").mode().min()).drop_nulls()
    entity = entities.sort("row")["entity_id"]
    words = index_words(names)
    pairs = candidate_pairs(words).filter("plausible")
    left, right = pairs["left"].to_numpy(), pairs["right"].to_numpy()
    evidence = weigh_evidence(words, pairs)
    # A large entity has most of the pairs, but not most of the names.
    per_name = entity.to_frame().select(pl.len().over("entity_id")).to_series().to_numpy() ** -0.5
    spellings = names["spellings"].to_numpy() ** 0.5
    return evidence.with_columns(
        same=entity.gather(left) == entity.gather(right),
        weight=spellings[left] * spellings[right] * (per_name[left] + per_name[right]),
    ).filter(~contradict(evidence))


def examples(labelled):
    pairs = labelled_pairs(labelled)
    chances = (pairs["weight"] / pairs["weight"].sum()).to_numpy()
    drawn = np.random.default_rng(0).choice(pairs.height, EXAMPLES_PER_LIST, p=chances)
    return pairs[drawn].drop("weight")


def fit(pairs):
    """Least log loss, with every weight held to the sign that its measure's name gives."""
    same, evidence = pairs["same"].to_numpy(), pairs.drop("same")
    signs = np.array([1 if name.startswith("for_") else -1 for name in evidence.columns])
    means = evidence.mean().to_numpy()[0]
    inputs = (evidence.to_numpy() - means) * signs
    signed = (evidence.width + 1) * HIDDEN_UNITS

    def unpack(flat):
        rows = flat[:-1].reshape(-1, HIDDEN_UNITS)
        return rows[:-2], rows[-2], rows[-1], flat[-1]

    def loss_and_gradient(flat):
        weights, output_weights, biases, output_bias = unpack(flat)
        hidden = np.tanh(inputs @ weights + biases)
        log_odds = hidden @ output_weights + output_bias
        error = (expit(log_odds) - same) / len(same)
        back = np.outer(error, output_weights) * (1 - hidden**2)
        gradient = np.r_[(inputs.T @ back).ravel(), hidden.T @ error, back.sum(0), error.sum()]
        gradient[:signed] += 2 * PENALTY * flat[:signed]
        loss = np.mean(np.logaddexp(0, log_odds) - same * log_odds)
        return loss + PENALTY * flat[:signed] @ flat[:signed], gradient

    start = np.r_[np.random.default_rng(0).random(signed) / 5, np.linspace(-2, 2, HIDDEN_UNITS), 0]
    bounds = [(0 if index < signed else None, None) for index in range(len(start))]
    best = minimize(loss_and_gradient, start, jac=True, bounds=bounds, options={"maxiter": 300})
    weights, output_weights, biases, output_bias = unpack(best.x)
    weights = weights * signs[:, None]
    return Scorer(
        weights=dict(zip(evidence.columns, weights.round(4).tolist(), strict=True)),
        biases=(biases - means @ weights).round(4).tolist(),
        output_weights=output_weights.round(4).tolist(),
        output_bias=round(output_bias, 4),
    )


def judge(scorer, labelled):
    labelled = labelled.sort("name")
    found = resolve(labelled["name"], partial(match_names, scorer=scorer))
    return agreement(found["company_id"], labelled["entity_id"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--write", action="store_true", help="replace the product's scorer")
    arguments = parser.parse_args()
    lists = read_lists(arguments.folder)
    pairs = {case: examples(labelled) for case, labelled in lists.items()}

    def fit_without(left_out):
        return fit(pl.concat(rows for case, rows in pairs.items() if case != left_out))

    report(
        "Fitted on the other lists", {case: judge(fit_without(case), lists[case]) for case in lists}
    )
    scorer = fit_without(None)
    report("Fitted on all", {case: judge(scorer, labelled) for case, labelled in lists.items()})
    if arguments.write:
        SCORER_FILE.write_text(scorer.model_dump_json() + "\n")


if __name__ == "__main__":
    main()
