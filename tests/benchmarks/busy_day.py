"""Every costly thing that a visitor may send, all at once, while others read pages and upload ordinary pelicans.

    python -m tests.benchmarks.busy_day [--scale 0.1] [--seconds 60]

It starts its own site and provider on loopback, and tells visitors apart by X-Forwarded-For. `--scale` cuts how many
of each thing are sent, and not their size. It exits with 1 if a target is missed.
"""

import argparse
import itertools
import socket
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
import psutil

from tests.scoring.svg.large import each
from tests.support.drawings import PELICAN, drawing
from tests.support.provider import FakeProvider
from tests.support.site import Site, wait_for

PAGE_TARGET, PICTURE_TARGET, MEGABYTES_TARGET = 0.2, 2, 500
API = "/api/v1/submissions"
PAGES = ["/", "/upload/", "/gallery/", "/boards/", "/arena/", "/mine/", "/healthz"]
STALLED, COSTLY_TO_READ, EXAMPLES, SLOW_CHECKS, SLOW_ADDRESSES = 24, 20, 600, 310, 11

NOISE = '<filter id="f"><feTurbulence baseFrequency=".9" numOctaves="{octaves}"/></filter>'
NOISY = '<rect width="100" height="100" filter="url(#f)"/>'
SLOW = NOISE.format(octaves=9) + NOISY * 20
TIMES = ";".join(f"{step / 9000:.5f}" for step in range(9001))
COSTLY = [
    f'<circle id="a" r="var(--a)"><animate attributeName="r" values="1;2" dur="1s" keyTimes="{TIMES}"/></circle>'
    + each(4000, '<use href="#a" style="--a:{n}"/>'),
    f'<g dominant-baseline="{"a" * 90_000}">{"<text>a</text>" * 2700}</g>',
    f'<svg viewBox="0 0 100 100.{"0" * 100_000}">' + each(8000, '<circle r="1" style="rotate:{n}deg"/>') + "</svg>",
    f"<text>{('a' * 40 + '<set/>') * 9000}</text>",
]


class Day:
    def __init__(self, site, scale):
        self.site, self.scale = site, scale
        self.over = threading.Event()
        self.answers = defaultdict(Counter)
        self.page_seconds, self.picture_seconds, self.ordinary = [], [], []
        self.costly, self.peaks = [], {}
        self.http = httpx.Client(base_url=site.url, timeout=60, limits=httpx.Limits(max_connections=None))

    def scaled(self, count):
        return range(max(1, round(count * self.scale)))

    def upload(self, what, address, svg, **fields):
        headers = {"X-Forwarded-For": address}
        reply = self.http.post(API, files={"file": ("drawing.svg", svg)}, data=fields, headers=headers)
        self.answers[what][reply.status_code] += 1
        if what != "ordinary" and reply.is_success:
            self.costly.append(reply.json())
        return reply.json()

    def stall(self):
        head = f"POST /upload/ HTTP/1.1\r\nHost: 127.0.0.1:{self.site.port}\r\nContent-Length: 9000\r\n"
        head += "Content-Type: application/x-www-form-urlencoded\r\n\r\nsvg="
        while not self.over.is_set():
            with ExitStack() as stack:
                for _ in self.scaled(STALLED):
                    stack.enter_context(socket.create_connection(("127.0.0.1", self.site.port))).sendall(head.encode())
                # Afresh now and then, in case the site has hung up on them.
                self.over.wait(10)

    def send_costly_to_read(self):
        drawings = [drawing(number, extra) for extra in COSTLY for number in self.scaled(COSTLY_TO_READ)]
        with ThreadPoolExecutor(COSTLY_TO_READ) as pool:
            addresses = itertools.cycle(f"192.0.2.{number}" for number in range(len(COSTLY)))
            list(pool.map(lambda svg, address: self.upload("costly to read", address, svg), drawings, addresses))

    def press_example(self):
        for _ in self.scaled(EXAMPLES):
            reply = self.http.post("/upload/", data={"example": "1"}, headers={"X-Forwarded-For": "192.0.2.50"})
            self.answers["example"][reply.status_code] += 1
            if self.over.wait(0.05):
                return

    def send_slow_checks(self):
        self.upload("noise", "192.0.2.60", drawing(0, NOISE.format(octaves=1) + NOISY), judge="false")
        for number in self.scaled(SLOW_CHECKS):
            address = f"192.0.2.{100 + number % SLOW_ADDRESSES}"
            self.upload("slow checks", address, drawing(number, SLOW), judge="false")

    def read_pages(self):
        for path in itertools.cycle(PAGES):
            began = time.monotonic()
            self.answers["pages"][self.http.get(path, headers={"X-Forwarded-For": "198.51.100.1"}).status_code] += 1
            self.page_seconds.append(time.monotonic() - began)
            if self.over.wait(0.05):
                return

    def upload_ordinary(self):
        for number in itertools.count(1):
            began = time.monotonic()
            pelican = PELICAN.replace("</svg>", f'<circle cx="20" cy="20" r="{number}"/></svg>')
            public_id = self.upload("ordinary", f"203.0.113.{number % 250}", pelican)["id"]
            self.http.get(wait_for(lambda id=public_id: self.site.submission(id)["image_url"])).raise_for_status()
            self.picture_seconds.append(time.monotonic() - began)
            self.ordinary.append(public_id)
            if self.over.wait(2):
                return

    def watch_memory(self):
        while not self.over.wait(0.2):
            server = psutil.Process(self.site.server.pid)
            for process in [server, *server.children(recursive=True)]:
                with suppress(psutil.Error):
                    kind = kind_of(process)
                    self.peaks[kind] = max(self.peaks.get(kind, 0), process.memory_info().rss / 1e6)

    def seconds_to_cancel(self):
        """From deleting the last costly drawing until no renderer is at work."""
        for receipt in self.costly:
            self.http.delete(f"{API}/{receipt['id']}", headers={"X-Entry-Token": receipt["token"]}).raise_for_status()
        began, server = time.monotonic(), psutil.Process(self.site.server.pid)
        wait_for(lambda: not any(map(is_rendering, server.children(recursive=True))), pause=0.2)
        return time.monotonic() - began


def kind_of(process):
    command = " ".join(process.cmdline())
    if "render_child" in command:
        return "renderer"
    return "inspector" if "inspection_child" in command else "web or worker"


def is_rendering(process):
    with suppress(psutil.Error):
        return kind_of(process) == "renderer" and process.status() == psutil.STATUS_RUNNING


def live_through(day, seconds):
    visitors = [day.stall, day.send_costly_to_read, day.press_example, day.read_pages, day.upload_ordinary]
    with ThreadPoolExecutor(len(visitors) + 2) as pool:
        slow_checks = pool.submit(day.send_slow_checks)
        going = [pool.submit(visitor) for visitor in [*visitors, day.watch_memory]]
        try:
            time.sleep(seconds)
            slow_checks.result()
        finally:
            day.over.set()
        for visitor in going:
            visitor.result()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        FakeProvider() as provider,
        Site(folder, provider.url, PELICAT_TRUSTED_PROXIES="1") as site,
    ):
        day = Day(site.serve(), options.scale)
        site.finished(site.upload(drawing(999)).json()["id"])
        live_through(day, options.seconds)
        cancelling = day.seconds_to_cancel()
        scored = sum(site.finished(public_id)["score"] is not None for public_id in day.ordinary)
        places = site.shell("from submissions.models import Place; print(Place.objects.count())")

    pages, picture = statistics.quantiles(day.page_seconds, n=20)[-1], max(day.picture_seconds)
    for what, statuses in day.answers.items():
        print(f"Answers to {what}: {dict(statuses)}")
    print(f"Pages: 95th percentile {pages * 1000:.0f} ms of {len(day.page_seconds)} (target {PAGE_TARGET * 1000:.0f})")
    print(f"Ordinary uploads: picture in {statistics.median(day.picture_seconds):.2f} s at the median, ", end="")
    print(f"{picture:.2f} s at worst (target {PICTURE_TARGET}); {scored} of {len(day.ordinary)} scored")
    for kind, megabytes in day.peaks.items():
        target = "it has its own cap" if kind == "renderer" else f"target {MEGABYTES_TARGET}"
        print(f"Largest {kind} process: {megabytes:.0f} MB ({target})")
    print(f"Daily places taken: {places}. Rendering stopped {cancelling:.1f} s after the costly ones were deleted.")
    memory = max(megabytes for kind, megabytes in day.peaks.items() if kind != "renderer")
    answered = set(day.answers["pages"]) == {200} and scored == len(day.ordinary)
    sys.exit(not (answered and pages <= PAGE_TARGET and picture <= PICTURE_TARGET and memory <= MEGABYTES_TARGET))


if __name__ == "__main__":
    main()
