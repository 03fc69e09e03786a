"""Every public page, endpoint, admin list and command, at two sizes, on both databases. It needs wrk.

Pages are found by following links, endpoints from the OpenAPI schema, and admin lists from the admin's front page.
Each timed request has a query string of its own, so no rendered page is reused; the throughput figures allow reuse.
"""

import argparse
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import httpx
import lxml.html

from tests.benchmarks.seed import ENTRIES, seed_site
from tests.support.crawl import DOWNLOADS, crawl, kind_of
from tests.support.drawings import ROOT
from tests.support.provider import MODELS, FakeProvider
from tests.support.servers import Postgres
from tests.support.site import Site

P95_TARGET_MS, GROWTH_TARGET, THROUGHPUT_TARGET, GALLERY_TARGET_BYTES, READY_TARGET = 50, 1.5, 500, 1_000_000, 3
SCALES = 0.1, 1
REQUESTS = 30
LAST_PAGE = """
from leaderboard.paging import Cursor
from submissions.models import Board, Entry
board = Board.objects.get(origin="upload")
last = board.results.order_by("value", "-entry")[20]
print(f"/boards/{board.slug}/?after={Cursor(last.value, last.entry_id)}")
print(f"/gallery/?after={Entry.objects.order_by('pk')[20].pk}")
"""


def public_pages(site):
    board, gallery = site.shell(LAST_PAGE).splitlines()
    return crawl(site) | {"last page of the uploads board": board, "last page of the gallery": gallery}


def endpoints(site):
    """An endpoint for one thing takes its id from the first row of the list above it."""
    found, paths = {}, site.http.get("/api/v1/openapi.json").json()["paths"]
    for path in sorted(path for path in paths if "get" in paths[path] and not path.endswith(DOWNLOADS)):
        urls = [path]
        if parameter := re.search(r"/\{(\w+)\}", path):
            above = path[: parameter.start()].replace("submissions", "entries")
            rows = site.http.get(above).json().get("results", [])
            rows = rows if above.endswith("/boards") else rows[:1]
            ids = [row.get(parameter[1]) or row.get("id") or row.get("slug") for row in rows]
            urls = [path.replace(parameter[0], f"/{value}") for value in ids]
        for url in urls:
            if "{" not in url and site.http.get(url).is_success:
                found[kind_of(url)] = url
    scores = site.http.get("/api/v1/scores?board=cats-v1").json()
    engine = f"/api/v1/engines/{scores['results'][0]['engine']}"
    return found | {kind_of(url): url for url in ("/api/v1/scores?board=cats-v1", scores["next"], engine)}


def admin_lists(site):
    site.shell("from django.contrib.auth.models import User as U; U.objects.filter(username='bench').delete()")
    site.shell("from django.contrib.auth.models import User as U; U.objects.create_superuser('bench', '', 'bench')")
    form = {"username": "bench", "password": "bench", "next": "/admin/"}
    form["csrfmiddlewaretoken"] = site.http.get("/admin/login/").cookies["csrftoken"]
    front = site.http.post("/admin/login/", data=form, follow_redirects=True).text
    return {url: url for url in ["/admin/", *sorted(set(re.findall(r'href="(/admin/\w+/\w+/)"', front)))]}


def milliseconds(site, url):
    began = time.perf_counter()
    # The admin and the API refuse an unknown parameter, and reuse nothing anyway.
    site.http.get(
        url if httpx.URL(url).path.startswith(("/admin/", "/api/")) else httpx.URL(url).copy_add_param("_", began)
    ).raise_for_status()
    return 1000 * (time.perf_counter() - began)


def compare(title, sites, find):
    """The two sizes take turns, so that the machine's noise falls on both."""
    small, large = map(find, sites)
    print(f"\n{title}: median ms at each size, their ratio, and the 95th percentile at the larger")
    for kind in [kind for kind in large if kind in small]:
        pairs = [
            (milliseconds(sites[0], small[kind]), milliseconds(sites[1], large[kind])) for _ in range(REQUESTS + 4)
        ]
        before, after = zip(*pairs[4:], strict=True)
        medians, p95 = (statistics.median(before), statistics.median(after)), statistics.quantiles(after, n=20)[-1]
        growth = medians[1] / medians[0]
        misses = " slow" * (p95 > P95_TARGET_MS) + " grows" * (growth > GROWTH_TARGET)
        print(f"  {medians[0]:6.1f} {medians[1]:6.1f}  x{growth:<4.1f} {p95:6.1f}  {kind}{misses.upper()}", flush=True)


def throughput(site):
    for path in "/", "/boards/cats-v1/", "/boards/pelican-v1/":
        url = str(site.http.get(path, follow_redirects=True).url)
        report = subprocess.run(["wrk", "-t1", "-c16", "-d4s", url], capture_output=True, text=True, check=True).stdout
        assert "Non-2xx" not in report, report
        print(f"{path}: {re.search(r'Requests/sec: +([0-9]+)', report)[1]} requests/s (target {THROUGHPUT_TARGET})")


def gallery_weight(site):
    page = site.http.get("/gallery/")
    parts = set(lxml.html.fromstring(page.text).xpath("//img/@src|//source/@srcset|//link/@href|//script/@src"))
    total = len(page.content) + sum(len(site.http.get(url).content) for url in parts)
    print(f"A gallery page with all its parts: {total:,} bytes (target {GALLERY_TARGET_BYTES:,})")


def timed(site, *arguments):
    began = time.perf_counter()
    done = site.run(*arguments)
    assert done.returncode == 0, done.stderr
    print(f"  {time.perf_counter() - began:6.1f} s  {site.folder.name}: {arguments[0]}", flush=True)


def commands(site):
    (slug,) = [row["slug"] for row in site.http.get("/api/v1/boards").json()["results"] if row["suite"] == "cats"]
    timed(site, "score", ROOT / "submissions/example.svg")
    timed(site, "run", "cats", "--models", MODELS[0], "--estimate")
    timed(site, "rescore", "--estimate")
    timed(site, "export_board", slug, "bundle.zip")
    timed(site, "backup", "backup.zip")


def start(site):
    began = time.perf_counter()
    site.serve()
    print(f"  {time.perf_counter() - began:6.1f} s  {site.folder.name}: serve is ready (target {READY_TARGET})")


def measure(name, sites, parts):
    print(f"\n===== {name}, {' and '.join(f'{round(ENTRIES * scale):,}' for scale in SCALES)} entries")
    for site in sites:
        start(site)
    for part, find in ("pages", public_pages), ("endpoints", endpoints), ("admin", admin_lists):
        if part in parts:
            compare(part.capitalize(), sites, find)
    if "throughput" in parts:
        throughput(sites[1])
        gallery_weight(sites[1])
    for site in sites:
        if "commands" in parts:
            commands(site)
        site.stop()


def main(folder, parts):
    with ExitStack() as stack:
        provider = stack.enter_context(FakeProvider())

        def new_site(name, database_url):
            site = Site(folder / name, provider.url, DATABASE_URL=database_url, PELICAT_API_RATE="100000/m")
            return stack.enter_context(site)

        sites = [new_site(f"sqlite-{scale}", "") for scale in SCALES]
        for site, scale in zip(sites, SCALES, strict=True):
            if not (site.folder / "data/pelicat.sqlite3").exists():
                seed_site(site, scale)
        if "sqlite" in parts:
            measure("SQLite", sites, parts)
        if "postgresql" in parts:
            postgres = stack.enter_context(Postgres())
            copies = [new_site(f"postgresql-{scale}", postgres.url) for scale in SCALES]
            for site, copy in zip(sites, copies, strict=True):
                if not (site.folder / "backup.zip").exists():
                    timed(site, "backup", "backup.zip")
                timed(copy, "restore", site.folder / "backup.zip")
                shutil.copytree(site.folder / "data/files", copy.folder / "data/files", dirs_exist_ok=True)
                copy.shell("from django.db import connection; connection.cursor().execute('VACUUM ANALYZE')")
            measure("PostgreSQL", copies, parts)


if __name__ == "__main__":
    import os

    import django

    everything = {"sqlite", "postgresql", "pages", "endpoints", "admin", "throughput", "commands"}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="seed into this folder, or reuse what it holds")
    parser.add_argument("--skip", nargs="+", choices=everything, default=[])
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    with tempfile.TemporaryDirectory() as scratch:
        main(options.keep or Path(scratch), everything - set(options.skip))
