"""The figures that are reported, all from rows that chose nothing."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lead_assets.models.metrics import Judge, cutoff_table
from lead_assets.models.outcomes import Outcomes
from lead_assets.models.result import LEADERBOARD
from lead_assets.models.trials import HeldOut

CRM_SCORE = "crm_score"
_CRM_SCORE_CAVEAT = (
    "The company's own score, as last exported. It may have risen since the snapshots, and so"
    " flatter itself."
)


@dataclass(frozen=True)
class Standings:
    leaderboard: pl.DataFrame
    cutoffs: pl.DataFrame
    calibration_curve: pl.DataFrame
    useful: bool


def measure_standings(
    held_out: dict[str, HeldOut],
    withdrawn: dict[str, tuple[str, str]],
    reporting: Outcomes,
    champion: str,
    why: str,
) -> Standings:
    judge = Judge(reporting)
    outputs = {name: entry.reporting for name, entry in held_out.items()}
    probabilities = {
        name: held_out[name].calibration.probability(outputs[name]) for name in outputs
    }
    statuses = dict.fromkeys(outputs, ("ranked", "")) | {champion: ("ranked", why)}
    if reporting.rows[CRM_SCORE].count():
        outputs[CRM_SCORE] = reporting.rows[CRM_SCORE].fill_null(-np.inf).to_numpy()
        statuses[CRM_SCORE] = "comparison", _CRM_SCORE_CAVEAT

    entries, cutoffs = {}, []
    for name, (status, reason) in (statuses | dict(sorted(withdrawn.items()))).items():
        entry = {"entrant": name, "champion": name == champion, "status": status, "reason": reason}
        if name in outputs:
            gains = judge.gains(outputs[name])
            entry |= judge.figures(gains, probabilities.get(name))
            cutoffs.append(cutoff_table(name, gains))
        entries[name] = entry
    leaderboard = LEADERBOARD.conform(pl.DataFrame(list(entries.values())))
    return Standings(
        leaderboard=leaderboard.sort("auc", descending=True, nulls_last=True, maintain_order=True),
        cutoffs=pl.concat(cutoffs),
        calibration_curve=judge.calibration_curve(probabilities[champion]),
        useful=leaderboard.filter("champion")["auc_low"].item() > 0.5,
    )
