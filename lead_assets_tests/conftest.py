import shutil

import pytest
from hypothesis import settings

from lead_assets.storage.home import Home

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test may touch the data or the Dagster history of whoever runs it."""
    monkeypatch.setenv("LEAD_ASSETS_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("DAGSTER_HOME", raising=False)
    return Home.from_environment()


@pytest.fixture(scope="session")
def _scored_home(tmp_path_factory):
    from lead_assets.demo import simulate
    from lead_assets_tests.running import cli

    root = tmp_path_factory.mktemp("scored")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEAD_ASSETS_HOME", str(root))
        patch.delenv("DAGSTER_HOME", raising=False)
        (root / "drops" / "acme").mkdir(parents=True)
        simulate(leads=2000).write(root / "drops" / "acme")
        cli("run", "--org", "acme")
    return root


@pytest.fixture
def acme(_scored_home, home):
    """A simulated org whose last month has been trained and published."""
    shutil.copytree(_scored_home, home.root, dirs_exist_ok=True)
    return home.org("acme")


@pytest.fixture
def instance(home):
    from lead_assets.defs.instance import open_instance

    with open_instance(home) as opened:
        yield opened
