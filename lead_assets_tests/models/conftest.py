import pytest

from lead_assets.models.lessons import Lesson
from lead_assets.models.tournament import run_tournament
from lead_assets.settings import Settings
from lead_assets_tests.models.simulated import FEATURES, snapshots, training_set


@pytest.fixture(scope="session")
def lesson():
    return Lesson.prepare(snapshots(), FEATURES)


@pytest.fixture(scope="session")
def funnel():
    return run_tournament(training_set(snapshots(3000)), Settings())
