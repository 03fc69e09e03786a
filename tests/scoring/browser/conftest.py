import pytest

from scoring.browser.judge import missing_tools
from tests.scoring.browser.support import Bench


@pytest.fixture(scope="module")
def bench():
    if problem := missing_tools("html"):
        pytest.skip(problem)
    bench = Bench()
    yield bench
    bench.close()


@pytest.fixture
def sandbox():
    if problem := missing_tools("fullstack"):
        pytest.skip(problem)
