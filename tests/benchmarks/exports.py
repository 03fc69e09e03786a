"""Time and peak memory of a board's CSV and bundle, at 100,000 entries and at a tenth of that.

Each export is fetched through Django's test client. Time is CPU time; memory is Python's peak, traced in a second
pass. Set DATABASE_URL for PostgreSQL, and SCALE for smaller sites.
"""

import os
import sys
import tempfile
import time
import tracemalloc

from tests.benchmarks.seed import ENTRIES, MODELS
from tests.support.site import Site

SCALE = float(os.environ.get("SCALE", 1))
# Ten times the rows may take this many times the memory.
MEMORY_GROWTH_TARGET = 1.5


def measure(scale):
    """In the site's own process. Prints a line for each export: its name, bytes, seconds and peak bytes."""
    from django.test import Client

    from leaderboard.evidence.snapshots import freeze
    from submissions.models import Board
    from tests.benchmarks.seed import seed_entries

    seed_entries(round(ENTRIES * scale), max(round(MODELS * scale), 2))
    board, client = Board.objects.get(origin="upload"), Client(headers={"host": "localhost"})
    paths = {
        "CSV": f"boards/{board.slug}.csv",
        "snapshot-CSV": f"snapshots/{freeze(board)}.csv",
        "bundle": f"boards/{board.slug}/evidence.zip",
    }
    client.get("/api/v1/boards")
    for name, path in paths.items():
        began = time.process_time()
        size = sum(map(len, client.get(f"/api/v1/{path}")))
        seconds = time.process_time() - began
        tracemalloc.start()
        assert sum(map(len, client.get(f"/api/v1/{path}"))) == size
        print(name, size, seconds, tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()


def figures_at(scale):
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site:
        site.run("migrate")
        lines = site.shell(f"from tests.benchmarks.exports import measure; measure({scale})").splitlines()
    return {name: list(map(float, figures)) for name, *figures in map(str.split, lines)}


def main():
    small, large = figures_at(SCALE / 10), figures_at(SCALE)
    for scale, figures in (SCALE / 10, small), (SCALE, large):
        for name, (size, seconds, peak) in figures.items():
            took = f"{size / 1e6:8.1f} MB in {seconds:6.2f} s, peak {peak / 1e6:5.1f} MB"
            print(f"{round(ENTRIES * scale):>7,} entries  {name:<13}{took}")
    misses = [name for name in large if large[name][2] > MEMORY_GROWTH_TARGET * small[name][2]]
    print(f"Memory is not flat for: {', '.join(misses)}" if misses else "Memory is flat.")
    return bool(misses)


if __name__ == "__main__":
    sys.exit(main())
