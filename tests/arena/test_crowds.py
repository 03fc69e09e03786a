"""Many votes at once, through a real server with several processes. DATABASE_URL runs them on PostgreSQL."""

import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.arena import every_page, replayed
from tests.support.site import Site

STOCK = "from tests.support.arena import make_drawing\nfor n in range(5): make_drawing(f'acme/model-{n}')"
EXCLUDE = """
from arena.exclusion import set_excluded
from arena.refit import refit
for voter in range(1, 9):
    set_excluded({voter}, excluded=True)
    refit()
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("crowds"), PELICAT_TRUSTED_PROXIES="1") as site:
        site.serve("--processes", "3").shell(STOCK)
        yield site


def take(site):
    return site.http.post("/api/v1/arena/ballots").json()["ballot"]


def send(site, ballot, address, choice="left"):
    vote, headers = {"ballot": ballot, "choice": choice}, {"X-Forwarded-For": address}
    return site.http.post("/api/v1/arena/votes", json=vote, headers=headers).status_code


def at_once(site, votes):
    barrier = threading.Barrier(len(votes))

    def vote(ballot_and_address):
        barrier.wait()
        return send(site, *ballot_and_address)

    with ThreadPoolExecutor(len(votes)) as pool:
        return Counter(pool.map(vote, votes))


def logged(site):
    return every_page(site.http, "/api/v1/arena/votes?page_size=500")


def test_50_simultaneous_votes_from_one_address_record_exactly_10(site):
    before = len(logged(site))
    assert at_once(site, [(take(site), f"203.0.113.{n}, 198.51.100.7") for n in range(50)]) == {200: 10, 429: 40}
    assert len(logged(site)) == before + 10
    assert "198.51.100.7" not in site.log.read_text()


def test_one_ballot_sent_from_20_addresses_at_once_counts_once(site):
    ballot = take(site)
    assert at_once(site, [(ballot, f"192.0.2.{n}") for n in range(20)]) == {200: 1, 409: 19}


@pytest.mark.parametrize("count", [200, pytest.param(2000, marks=pytest.mark.slow)])
def test_concurrent_votes_and_exclusions_leave_ratings_equal_to_a_replay_of_the_log(site, count):
    def vote(n):
        choice = random.Random(n).choice(["left", "right", "tie", "both_bad"])
        return send(site, take(site), f"2001:db8:{count}:{n // 5}::1", choice)

    before = len(logged(site))
    with ThreadPoolExecutor(24) as pool:
        staff = pool.submit(site.shell, EXCLUDE)
        assert Counter(pool.map(vote, range(count))) == {200: count}
        staff.result()
    votes, standings = logged(site), site.http.get("/api/v1/arena/standings?suite=cats").json()
    ratings, games = replayed(votes)
    assert len(votes) == before + count == standings["votes"] + standings["excluded_votes"]
    assert standings["excluded_votes"] == sum(vote["excluded"] for vote in votes)
    assert {row["id"]: row["elo"] for row in standings["results"]} == pytest.approx(ratings, abs=1e-6)
    assert {row["id"]: row["games"] for row in standings["results"]} == games
