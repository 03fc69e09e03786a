"""Every page, endpoint, admin list and command, at two sizes, on both databases. It needs wrk.

Each timed request has a query string of its own, so no rendered page is reused; the throughput figures allow reuse.
It ends with each target and the worst figure. Commands that would add to the site or call a judge are only estimated
or left out, as is `verify`, which refuses made-up scores; see `run`, `builtin`, `roster` and `restore`.
"""

import argparse
import os
import re
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import django
import httpx

from tests.benchmarks import site_urls
from tests.benchmarks.site_stock import stocked_sites, succeed
from tests.support.drawings import PELICAN
from tests.support.provider import MODELS, FakeProvider

DATABASES = ["sqlite", "postgresql"]
PARTS = ["pages", "endpoints", "changes", "throughput", "admin", "downloads", "commands"]
WARM_UP = 2
COMMANDS = [
    "score drawings",
    f"run cats --models {MODELS[0]} --estimate",
    f"run apps,apps-hard --models {MODELS[0]} --estimate",
    "runs",
    "rescore --estimate",
    "import_drawings drawings --suite pelican --source Benchmark --estimate",
    "export_board cats-v1 bundle.zip",
    "check",
    "backup backup.zip",
]


@dataclass
class Target:
    title: str
    limit: float | None
    at_least: bool = False
    figures: dict[str, float] = field(default_factory=dict)

    def misses(self, figure):
        return self.limit is not None and (figure < self.limit if self.at_least else figure > self.limit)

    def __str__(self):
        ordered = sorted(self.figures, key=self.figures.get, reverse=not self.at_least)
        missed = [name for name in ordered if self.misses(self.figures[name])]
        verdict = f"target {self.limit:,}, {len(missed)} of {len(ordered)} missed" if self.limit else "no target"
        worst = (f"\n  {self.figures[name]:9,.2f}  {name}" for name in missed[:8] or ordered[:1])
        return f"{self.title}: {verdict}{''.join(worst)}"


def milliseconds(site, url):
    began = time.perf_counter()
    # The admin and the API refuse an unknown parameter, and reuse nothing anyway.
    fresh = url if httpx.URL(url).path.startswith(("/admin/", "/api/")) else httpx.URL(url).copy_add_param("_", began)
    response = site.http.get(fresh)
    assert not response.is_error, (url, response.status_code)
    return 1000 * (time.perf_counter() - began)


def p95(times):
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


class Benchmark:
    def __init__(self, sites, requests):
        self.sites, self.large, self.requests = sites, sites[-1], requests
        self.targets, self.urls = {}, set()

    def record(self, title, limit, name, figure, **options):
        self.targets.setdefault(title, Target(title, limit, **options)).figures[name] = figure

    def start(self):
        for site in self.sites:
            began = time.perf_counter()
            site.serve()
            self.record("Until `serve` is healthy, s", 3, site.folder.name, time.perf_counter() - began)

    def compare(self, title, find, p95_limit=50, growth_limit=1.5):
        """The two sizes take turns, so that the machine's noise falls on both."""
        found = small, large = list(map(find, self.sites))
        print(f"\n{title}: median ms at each size, their ratio, and the 95th percentile at the larger")
        for kind, url in large.items():
            # Only the larger site has some, such as a second page of models.
            turns = [(site, urls[kind]) for site, urls in zip(self.sites, found, strict=True) if kind in urls]
            rounds = [[milliseconds(*turn) for turn in turns] for _ in range(WARM_UP + self.requests)]
            times = list(zip(*rounds[WARM_UP:], strict=True))
            before, after, slow = statistics.median(times[0]), statistics.median(times[-1]), p95(times[-1])
            self.urls.add(url)
            self.record(f"{title}, 95th percentile, ms", p95_limit, kind, slow)
            growth = ""
            if kind in small:
                growth = f"x{after / before:.2f}"
                self.record(f"{title}, median for ten times the data", growth_limit, kind, after / before)
            print(f"  {before:6.1f} {after:6.1f} {growth:>6} {slow:6.1f}  {kind}", flush=True)

    def pages(self):
        self.compare("Pages", site_urls.pages)

    def endpoints(self):
        self.compare("Endpoints", site_urls.endpoints)

    def admin(self):
        self.compare("The admin", site_urls.admin_pages, None, None)

    def changes(self):
        site, code = self.large, "from tests.benchmarks.site_extras import change_on_request; change_on_request()"
        boards = {row["board"] for row in site.http.get("/api/v1/snapshots").json()["results"]}
        options = {"env": site.env, "stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        print("\nJust after a new score: median ms and 95th percentile")
        with subprocess.Popen([*site.command, "shell", "--verbosity", "0", "--command", code], **options) as changer:
            for slug in sorted(boards):
                url, times = site.http.get(f"/boards/{slug}/", follow_redirects=True).url.path, []
                for _ in range(WARM_UP + self.requests):
                    print(slug, file=changer.stdin, flush=True)
                    assert changer.stdout.readline()
                    times.append(milliseconds(site, url))
                times = times[WARM_UP:]
                self.record("Just after a new score, 95th percentile, ms", 150, url, p95(times))
                print(f"  {statistics.median(times):6.1f} {p95(times):6.1f}  {url}", flush=True)

    def throughput(self):
        site = self.large
        for path in "/", "/boards/cats-v1/", "/boards/pelican-v1/":
            url = str(site.http.get(path, follow_redirects=True).url)
            report = subprocess.check_output(["wrk", "-t1", "-c16", "-d3s", url], text=True)
            assert "Non-2xx" not in report, report
            rate = int(re.search(r"Requests/sec: +([0-9]+)", report)[1])
            self.record("Requests a second", 500, path, rate, at_least=True)
        parts = site_urls.parts_of(site, "/gallery/", "//img/@src|//source/@srcset|//link/@href|//script/@src")
        size = sum(len(site.http.get(url).content) for url in {"/gallery/", *parts})
        self.record("A page with all its parts, MB", 1, "/gallery/", size / 1e6)

    def downloads(self):
        print("\nDownloads: seconds at each size")
        small, large = map(site_urls.downloads, self.sites)
        for kind, url in large.items():
            self.urls.add(url)
            before, after = milliseconds(self.sites[0], small[kind]), milliseconds(self.large, url)
            self.show_seconds("Downloads", kind, before / 1000, after / 1000)

    def commands(self):
        print("\nCommands: seconds at each size")
        small, large = map(time_commands, self.sites)
        for name in large:
            self.show_seconds("Commands", name, small[name], large[name])

    def show_seconds(self, title, name, before, after):
        self.record(f"{title}, s", None, name, after)
        print(f"  {before:6.1f} {after:6.1f}  {name}", flush=True)


def time_commands(site):
    """None of them changes the site, so that it can be kept."""
    drawings = site.folder / "drawings"
    drawings.mkdir(exist_ok=True)
    (drawings / "acme-large.svg").write_text(PELICAN)
    seconds = {}
    for command in COMMANDS:
        began = time.perf_counter()
        succeed(site, *command.split())
        seconds[command] = time.perf_counter() - began
    for archive in site.folder.glob("*.zip"):
        archive.unlink()
    return seconds


def measure(sites, parts, requests):
    """Returns the summary."""
    benchmark = Benchmark(sites, requests)
    benchmark.start()
    for part in parts:
        getattr(benchmark, part)()
    lines = list(map(str, benchmark.targets.values()))
    if {"pages", "endpoints", "downloads"} <= set(parts):
        lines.append(
            f"Routes that were not timed: {', '.join(site_urls.routes_missing_from(benchmark.urls)) or 'none'}"
        )
    return "\n".join(lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="seed into this folder, or reuse what it holds")
    parser.add_argument("--database", choices=DATABASES, help="only this one")
    parser.add_argument("--only", nargs="*", choices=PARTS, default=PARTS, help="with none, only seed and start")
    parser.add_argument("--requests", type=int, default=20, help="for each URL, at each size (20)")
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    parts = [part for part in PARTS if part in options.only]
    with tempfile.TemporaryDirectory() as scratch, FakeProvider() as provider:
        # PostgreSQL may run as another user.
        Path(scratch).chmod(0o711)
        for database in [options.database] if options.database else DATABASES:
            with stocked_sites((options.keep or Path(scratch)).resolve(), database, provider.url) as sites:
                summary = measure(sites, parts, options.requests)
            print(f"\n===== Summary on {database}\n{summary}", flush=True)


if __name__ == "__main__":
    main()
