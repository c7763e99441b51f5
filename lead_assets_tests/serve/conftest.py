import shutil

import pytest
from fastapi.testclient import TestClient

from lead_assets.months import utc_now
from lead_assets.serve.app import create_app
from lead_assets.storage.home import Home
from lead_assets_tests.running import exported


def client_of(home, token=None):
    return TestClient(create_app(home, token), base_url="http://127.0.0.1")


def score(client, org="acme", **lead):
    response = client.post(f"/api/orgs/{org}/score", json=lead)
    assert response.status_code == 200, response.text
    return response.json()


@pytest.fixture(autouse=True)
def _stopped_clock(monkeypatch):
    """A new lead's age runs on between two requests, which would make their answers differ."""
    now = utc_now()
    monkeypatch.setattr("lead_assets.serve.app.utc_now", lambda: now)


@pytest.fixture(scope="session")
def _served_home(_scored_home, tmp_path_factory):
    root = tmp_path_factory.mktemp("served") / "home"
    return Home(shutil.copytree(_scored_home, root))


@pytest.fixture(scope="session")
def api(_served_home):
    """Serves acme to the tests that change none of its files."""
    return client_of(_served_home)


@pytest.fixture(scope="session")
def published(_served_home):
    """acme's leads.csv."""
    return exported(_served_home.org("acme"))
