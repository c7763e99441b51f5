"""One month of one org."""

from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl
from filelock import FileLock

from lead_assets.crm.tables import DropSummary
from lead_assets.errors import InputError
from lead_assets.features.plan import GRAINS
from lead_assets.models.result import Tournament
from lead_assets.months import Month, utc_now
from lead_assets.orgs.intake import Intake
from lead_assets.storage import ledger
from lead_assets.storage.atomic import recover
from lead_assets.storage.store import Store, digest
from lead_assets.storage.values import DamagedError, V

# The two things outside a partition that its assets can rest on.
DROPS = "drops"
TRAINING_SETUP = "training_setup"

TOURNAMENTS = [f"{grain}_model_tournament" for grain in GRAINS]

_SCORES_DEPEND_ON = {"plan", "parts", "calibration", "scale"}


class Partition:
    def __init__(self, intake: Intake, month: Month) -> None:
        self.intake = intake
        self.org = intake.org
        self.month = month
        self.exports = self.org.exports / str(month)
        self.store = Store(
            self.org.assets / str(month),
            {DROPS: lambda: intake.version, TRAINING_SETUP: lambda: intake.training_setup},
        )

    def __str__(self) -> str:
        return f"{self.org.name} {self.month}"

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Wait until no other run is writing. The system frees the lock of a run that is killed."""
        with FileLock(self.org.locks / f"{self.month}.lock"):
            recover(self.exports)
            yield

    def load(self, asset: str, kind: type[V]) -> V:
        if outdated := self.store.outdated(asset):
            state = "stale" if self.store.stamp(asset) else "missing"
            raise InputError(
                f"{asset} is {state} for {self}. Materialize {', '.join(outdated)} first, "
                "or run the job train_and_score, which makes everything."
            )
        try:
            return self.store.read(asset, kind)
        except DamagedError as error:
            raise InputError(
                f"{asset} is damaged for {self}. Materialize {asset} first. ({error})"
            ) from None

    def reason_to_train(self) -> str | None:
        """Why the month's champions cannot just rescore the present drop; None if they can."""
        try:
            tournaments = [self.store.read(name, Tournament) for name in TOURNAMENTS]
        except DamagedError:
            return "the month has no champion"
        if any(self.store.outdated(name) for name in TOURNAMENTS):
            return "the model's settings or the set of tables changed"
        if any(tournament.horizon_days is None for tournament in tournaments):
            return "a flat table always retrains"
        if any(tournament.cold_start for tournament in tournaments):
            return "the champion is a cold start"
        return None

    def is_published(self) -> bool:
        """Whether the month's exports come from the present drop."""
        return self.exports.exists() and not self.store.outdated("exports")

    def is_closed(self) -> bool:
        """Whether the month was trained and published after it ended."""
        stamps = [self.store.stamp(name) for name in (*TOURNAMENTS, "exports")]
        return all(stamp and stamp.made_at >= self.month.cutoff for stamp in stamps)

    def record_publication(
        self,
        leads: pl.DataFrame,
        accounts: pl.DataFrame,
        feature_profile: pl.DataFrame,
        drop: DropSummary,
        champion: Tournament,
    ) -> None:
        """Add the ranked lists to the ledger. Sorted by key, they compress best."""
        kept = [pl.col("account_key", "score", "tier"), pl.col("probability").cast(pl.Float32)]
        entry = ledger.LedgerEntry(
            month=str(self.month),
            published_at=utc_now(),
            as_of=drop.as_of,
            horizon_days=champion.horizon_days,
            version=digest(self.store.versions([DROPS, *TOURNAMENTS])),
            champion_version=digest(champion.model_dump_json(include=_SCORES_DEPEND_ON)),
            row_counts=drop.row_counts,
            leads=leads.filter(status="scored").select("lead_id", *kept).sort("lead_id"),
            accounts=accounts.filter(status="scored").select(kept).sort("account_key"),
            feature_profile=feature_profile,
        )
        ledger.append(self.org.ledger, entry, champion)
