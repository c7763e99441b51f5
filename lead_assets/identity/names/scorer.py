"""The chance that two names mean one company: a small network over the evidence.

`lead_assets_tests/benchmarks/fit_name_scorer.py` fits it and writes `scorer.json`.
"""

from pathlib import Path

import numpy as np
import polars as pl

from lead_assets.records import Record

SCORER_FILE = Path(__file__).with_name("scorer.json")


class Scorer(Record):
    weights: dict[str, list[float]]
    """For each measure, its weight in each hidden unit."""
    biases: list[float]
    output_weights: list[float]
    output_bias: float

    def log_odds(self, evidence: pl.DataFrame) -> np.ndarray:
        measures = evidence[list(self.weights)].to_numpy()
        weights = np.array(list(self.weights.values()), np.float32)
        return np.tanh(measures @ weights + self.biases) @ self.output_weights + self.output_bias


def load_scorer() -> Scorer:
    return Scorer.model_validate_json(SCORER_FILE.read_bytes())
