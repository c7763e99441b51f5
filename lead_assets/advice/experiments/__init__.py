"""Randomized tests of whether acting on the advice works."""

from lead_assets.advice.experiments.results import Experiments, run_experiments
from lead_assets.advice.experiments.split import withhold, without_score_controls

__all__ = ["Experiments", "run_experiments", "withhold", "without_score_controls"]
