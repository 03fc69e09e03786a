import pytest

from leaderboard.webapps import roster
from scoring.browser.chromium import find_chromium
from scoring.browser.engine import describe_engine
from scoring.models import Admission
from tests.conftest import require
from tests.support.apps import restart, write_task


@pytest.fixture
def folders(transactional_db, tmp_path, monkeypatch):
    """A roster of two small tasks. After changing it, call `restart`."""
    folders = {slug: write_task(tmp_path / "apps" / slug) for slug in ("counter", "tally")}
    monkeypatch.setattr(roster, "task_folders", lambda: folders)
    restart()
    yield folders
    restart()


@pytest.fixture
def admitted(folders):
    """The small tasks have too few checks to earn admission, so it is written down for them."""
    require(find_chromium(), "Chromium")
    for slug in folders:
        Admission.objects.record(describe_engine(roster.find_task(slug)), [])
