"""A tiny org that has published once, and whose next drop is waiting to be scored."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from lead_assets.demo import LAST_MONTH, simulate_cold_start
from lead_assets.storage.home import Home
from lead_assets_tests.running import cli, contents, drop

WRITTEN_BY_RUNS = ("cache", "assets", "exports", "ledger")


@dataclass
class Rehearsal:
    """What an undisturbed run on the next drop does."""

    before: Path
    after: Path
    moments: list[Path]
    """What it had written just before each rename, which is all that a kill there would leave."""


def published(root):
    return contents(root / "exports" / "tiny" / str(LAST_MONTH))


def scores(root):
    return [published(root)[name] for name in ("leads.csv", "accounts.csv")]


def leftovers(root):
    hidden = (path for name in WRITTEN_BY_RUNS for path in (root / name).rglob(".*.*"))
    return sorted(path.relative_to(root).as_posix() for path in hidden)


@pytest.fixture(scope="session")
def rehearsal(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rehearsal")
    home, moments, rename = Home(folder / "after"), [], Path.rename

    def keep_the_moment(path, target):
        moments.append(folder / str(len(moments)))
        for name in WRITTEN_BY_RUNS:
            shutil.copytree(home.root / name, moments[-1] / name, copy_function=os.link)
        return rename(path, target)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEAD_ASSETS_HOME", str(home.root))
        patch.delenv("DAGSTER_HOME", raising=False)
        (home.drops / "tiny").mkdir(parents=True)
        simulate_cold_start().write(home.drops / "tiny")
        cli("run", "--org", "tiny")
        drop(home, "tiny", "more.csv", f"lead_id,created_at,company\nnew,{LAST_MONTH}-20,Initech\n")
        shutil.copytree(home.root, folder / "before")
        patch.setattr(Path, "rename", keep_the_moment)
        cli("run", "--org", "tiny")
    assert scores(folder / "before") != scores(home.root)
    return Rehearsal(folder / "before", home.root, moments)


@pytest.fixture
def tiny(rehearsal, home):
    shutil.copytree(rehearsal.before, home.root, dirs_exist_ok=True)
    return home.org("tiny")
