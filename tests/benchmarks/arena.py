"""Ballots and votes a second, their cost as the site grows, and a full refit while people vote.

A real server on a seeded site, at a tenth of the full size and at the full size. Each vote comes from an address of its
own, through one trusted proxy hop. The load generator shares the machine. Set DATABASE_URL for PostgreSQL, whose own
CPU time is then not counted.
"""

import argparse
import itertools
import json
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from ipaddress import IPv4Address
from statistics import median, quantiles

import psutil

from tests.benchmarks.seed import seed_site
from tests.support.site import Site, wait_for

RATE_TARGET, GROWTH_TARGET, REFIT_TARGET, STALL_TARGET = 200, 1.5, 30, 1
CLIENTS = 8
PAGES = ["/arena/", "/arena/standings/", "/arena/standings/?suite=pelican", "/arena/judges/"]
PAGES += ["/api/v1/arena/standings?suite=pelican", "/api/v1/arena/votes"]
REFIT = """
import time
from arena.models import Pool
from arena.refit import refit
Pool.objects.update(fitted_revision=0)
wall, cpu = time.monotonic(), time.process_time()
assert refit()
print([time.monotonic() - wall, time.process_time() - cpu])
"""
addresses = itertools.count(int(IPv4Address("10.0.0.1")))


def ask(link, method, path, body=None, **headers):
    link.request(method, path, body and json.dumps(body), {"Content-Type": "application/json", **headers})
    response = link.getresponse()
    content = response.read()
    assert response.status == 200, (path, response.status, content[:200])
    return content


def vote_while(site, going):
    """Deal and vote on one connection. Returns the seconds that each pair of requests took."""
    times = []
    with closing(HTTPConnection("127.0.0.1", site.port)) as link:
        while going(len(times)):
            began, forwarded = time.monotonic(), {"X-Forwarded-For": str(IPv4Address(next(addresses)))}
            ballot = json.loads(ask(link, "POST", "/api/v1/arena/ballots"))["ballot"]
            vote = {"ballot": ballot, "choice": random.choice(["left", "right", "tie", "both_bad"])}
            ask(link, "POST", "/api/v1/arena/votes", vote, **forwarded)
            times.append(time.monotonic() - began)
    return times


def cpu_seconds(site):
    return sum(sum(process.cpu_times()[:2]) for process in psutil.Process(site.server.pid).children(recursive=True))


def crowd(site, pairs):
    """Pairs a second, the server's CPU for each in ms, and the 95th percentile of their time in ms."""
    cpu, began = cpu_seconds(site), time.monotonic()
    with ThreadPoolExecutor(CLIENTS) as pool:
        runs = pool.map(lambda _: vote_while(site, lambda done: done < pairs / CLIENTS), range(CLIENTS))
        times = list(itertools.chain(*runs))
    rate = len(times) / (time.monotonic() - began)
    return rate, 1000 * (cpu_seconds(site) - cpu) / len(times), 1000 * quantiles(times, n=20)[-1]


def page_cost(site, path, times=40):
    with closing(HTTPConnection("127.0.0.1", site.port)) as link:
        ask(link, "GET", path)
        cpu = cpu_seconds(site)
        for _ in range(times):
            ask(link, "GET", path)
    return 1000 * (cpu_seconds(site) - cpu) / times


def refit_while_voting(site):
    with ThreadPoolExecutor() as pool:
        refit = pool.submit(site.shell, REFIT)
        # One unhurried voter, who would feel any lock that the refit held.
        times = vote_while(site, lambda done: time.sleep(0.02) or not refit.done())
    return *json.loads(refit.result()), max(times), len(times)


def measure(scale, pairs):
    with tempfile.TemporaryDirectory() as folder, Site(folder, PELICAT_TRUSTED_PROXIES="1") as site:
        seed_site(site, scale)
        site.server = site.spawn("serve", "--port", site.port, "--no-demo", "--no-workers")
        wait_for(lambda: site.healthy() is not None)
        crowd(site, 200)
        rate, cpu, slow = map(median, zip(*(crowd(site, pairs) for _ in range(3)), strict=True))
        print(f"Scale {scale:g}: {rate:.0f} ballots and votes a second, {cpu:.2f} ms of CPU a pair, p95 {slow:.0f} ms")
        for path in PAGES:
            print(f"  {path}: {page_cost(site, path):.1f} ms of CPU")
        wall, spent, stall, votes = refit_while_voting(site)
        print(
            f"  Refit: {wall:.1f} s ({spent:.1f} s of CPU); the slowest of {votes} votes meanwhile took {stall:.2f} s"
        )
        return {"rate": rate, "cpu": cpu, "refit": wall, "stall": stall}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="1 is 100,000 entries, 1,000,000 votes and 300 models")
    parser.add_argument("--pairs", type=int, default=1000, help="ballots and votes in each of three rounds")
    options = parser.parse_args()
    small, full = measure(options.scale / 10, options.pairs), measure(options.scale, options.pairs)
    growth = full["cpu"] / small["cpu"]
    targets = {
        f"{full['rate']:.0f} pairs a second, of at least {RATE_TARGET}": full["rate"] >= RATE_TARGET,
        f"{growth:.2f} times the cost at a tenth, of at most {GROWTH_TARGET}": growth <= GROWTH_TARGET,
        f"refit in {full['refit']:.1f} s, of at most {REFIT_TARGET}": full["refit"] < REFIT_TARGET,
        f"slowest vote in a refit {full['stall']:.2f} s, of at most {STALL_TARGET}": full["stall"] < STALL_TARGET,
    }
    for line, met in targets.items():
        print("met:" if met else "MISSED:", line)
    sys.exit(not all(targets.values()))


if __name__ == "__main__":
    main()
