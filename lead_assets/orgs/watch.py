"""Following an org's drop from one look to the next, to say when a run is due."""

from dataclasses import dataclass, replace

from lead_assets.months import Month
from lead_assets.orgs.intake import Intake
from lead_assets.orgs.partition import Partition
from lead_assets.storage.drop_files import list_files
from lead_assets.storage.home import Org
from lead_assets.storage.store import digest


@dataclass(frozen=True)
class Watch:
    listing: str
    """A fingerprint of the files' names, sizes and times, which costs no reading."""
    changed_at: float
    settled: bool = False
    handled: bool = False
    content: str | None = None
    """The version of the drop for which a run was last due."""

    @property
    def ready(self) -> bool:
        return self.settled and not self.handled


@dataclass(frozen=True)
class Due:
    month: Month
    reason_to_train: str | None


def look(org: Org, last: Watch | None, now: float) -> Watch:
    listing = digest(list_files(org.drops))
    if last and last.listing == listing:
        return replace(last, settled=True)
    return Watch(listing, changed_at=now, content=last.content if last else None)


def plan_run(org: Org, watch: Watch) -> tuple[Watch, Due | None]:
    """The run that a settled drop calls for, if any, and the watch to carry on with."""
    intake = Intake(org)
    if digest(intake.listing) != watch.listing:
        return watch, None
    handled = replace(watch, handled=True, content=watch.listing)
    try:
        handled = replace(handled, content=intake.version)
        if not intake.files or intake.version == watch.content:
            return handled, None
        partition = Partition(intake, intake.newest_month())
        if watch.content is None and partition.is_published():  # from the command line
            return handled, None
        return handled, Due(partition.month, partition.reason_to_train())
    except Exception:
        if list_files(org.drops) != intake.listing:
            return watch, None
        # Whatever is wrong, a run meets it again and shows it where people look for failures.
        return handled, Due(Month.current(), "it could not be read")
