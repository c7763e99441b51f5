"""Asset checks. They run on an asset's value before it is written."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import dagster as dg
import polars as pl

from lead_assets.crm.tables import DropSummary
from lead_assets.defs import metadata
from lead_assets.defs.partitions import ORG_MONTHS
from lead_assets.models.result import Tournament


@dataclass(frozen=True)
class Check:
    name: str
    description: str
    find_problem: Callable[[Any], str | None]
    fatal: bool = False
    """A fatal problem fails the step, and the stored value stays as it was. Others only warn."""
    details: Callable[[Any], list[str]] | None = None
    """Lines that quote the user's own text, which a description would show as Markdown."""

    def spec(self, asset: str) -> dg.AssetCheckSpec:
        # Partitioned checks are in preview, but without them a check would span every org.
        with warnings.catch_warnings(action="ignore", category=dg.PreviewWarning):
            return dg.AssetCheckSpec(
                self.name, asset=asset, description=self.description, partitions_def=ORG_MONTHS
            )

    def run(self, asset: dg.AssetKey, value: Any) -> dg.AssetCheckResult:
        problem = self.find_problem(value)
        return dg.AssetCheckResult(
            asset_key=asset,
            check_name=self.name,
            passed=problem is None,
            severity=dg.AssetCheckSeverity.ERROR if self.fatal else dg.AssetCheckSeverity.WARN,
            description=problem,
            metadata={"details": metadata.lines("detail", self.details(value))}
            if problem and self.details
            else {},
        )


def unique_key(key: tuple[str, ...], table_of: Callable[[Any], pl.DataFrame]) -> Check:
    columns = " and ".join(key)

    def repeats(value: Any) -> str | None:
        frame = table_of(value)
        extra = frame.height - frame.select(key).n_unique()
        return f"{extra:,} rows repeat another's {columns}." if extra else None

    return Check("unique_key", f"No two rows share their {columns}.", repeats, fatal=True)


def _scores_out_of_range(scores: pl.DataFrame) -> str | None:
    # A cold start has no probability, but every row has a score.
    fine = pl.col("probability").is_between(0, 1).fill_null(True) & pl.col("score").is_between(
        0, 100
    )
    wrong = scores.height - scores.filter(fine).height
    return f"{wrong:,} scores are missing or out of range." if wrong else None


def _lack_of_history(tournament: Tournament) -> str | None:
    return " ".join(tournament.notes) if tournament.cold_start else None


def _not_understood(drop: DropSummary) -> str | None:
    advice = (
        "Part of the drop is not understood. `lead-assets check` prints what to put in org.yaml."
    )
    return advice if drop.warnings else None


DROP_UNDERSTOOD = Check(
    "drop_understood",
    "Every file is read, and every status is known.",
    _not_understood,
    details=lambda drop: drop.warnings,
)

SCORE_RANGE = Check(
    "score_range",
    "Probabilities lie from 0 to 1, and scores from 0 to 100.",
    _scores_out_of_range,
    fatal=True,
)

ENOUGH_HISTORY = Check(
    "enough_history", "There are enough outcomes to train and test a model.", _lack_of_history
)
