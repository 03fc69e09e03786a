from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.arena import make_drawing
from tests.support.site import Site

STOCK = """
from arena.refit import refit
from leaderboard.boards.report_cards import refresh_cards
from tests.support.arena import cast, make_drawing
entries = [make_drawing(f"acme/model-{n}", marks={"acme/judge": n, "heron/judge": n + n % 2}) for n in range(5)]
for n in range(20):
    cast(entries[n % 4], entries[4])
refit()
refresh_cards()
"""


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("arena"), PELICAT_TRUSTED_PROXIES="1") as site:
        site.serve("--processes", "1").shell(STOCK)
        yield site


@pytest.fixture
def pair(db):
    return make_drawing("acme/tabby", marks={"acme/judge": 8}), make_drawing("heron/calico", marks={"acme/judge": 3})


@pytest.fixture
def clock(monkeypatch):
    """Stops the clock that votes are stamped by. Call it to move on by some seconds."""
    moments = [timezone.now()]
    monkeypatch.setattr(timezone, "now", lambda: moments[-1])
    return lambda seconds: moments.append(moments[-1] + timedelta(seconds=seconds))
