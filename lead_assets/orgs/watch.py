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
    listing = _fingerprint(org)
    if last and last.listing == listing:
        return replace(last, settled=True)
    return Watch(listing, changed_at=now, content=last.content if last else None)


def plan_run(org: Org, watch: Watch, last_run_ended: bool) -> tuple[Watch, Due | None]:
    """The run that a settled drop calls for, if any, and the watch to carry on with."""
    try:
        plan = _plan(Intake(org), watch, last_run_ended)
    except Exception as error:
        # Whatever is wrong, a run meets it again and shows it where people look for failures.
        # A fault of the disk can pass with no change to the drop, so that drop stays unhandled.
        failed = replace(watch, handled=not isinstance(error, OSError), content=watch.listing)
        plan = failed, Due(Month.current(), "it could not be read")
    return plan if _fingerprint(org) == watch.listing else (watch, None)


def _plan(intake: Intake, watch: Watch, last_run_ended: bool) -> tuple[Watch, Due | None]:
    handled = replace(watch, handled=True, content=intake.version)
    same_content = intake.version == watch.content
    if not intake.files or (same_content and not last_run_ended):
        return handled, None
    partition = Partition(intake, intake.newest_month())
    # The same content needs a second run if its first met the files half copied. A drop seen for
    # the first time needs none if it was scored from the command line.
    if (same_content or watch.content is None) and partition.is_published():
        return handled, None
    return handled, Due(partition.month, partition.reason_to_train())


def _fingerprint(org: Org) -> str:
    try:
        return digest(list_files(org.drops))
    except OSError as error:  # one org's unreadable folder must not stop the others
        return digest(str(error))
