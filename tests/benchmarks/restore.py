"""Restores a backup of the made-up site into each database. The target is 45 s for 100,000 entries."""

import argparse
import tempfile
import time
from pathlib import Path

from tests.benchmarks.seed import seed_site
from tests.support.servers import Postgres
from tests.support.site import Site

TARGET_SECONDS = 45


def timed(site, *command):
    began = time.monotonic()
    done = site.run(*command, timeout=None)
    assert done.returncode == 0, done.stderr
    return time.monotonic() - began, done.stdout.strip()


def main(folder, scale):
    backup = folder / "backup.zip"
    with Site(folder / "source", DATABASE_URL="") as source:
        seed_site(source, scale)
        print("backup: {:.1f} s. {}".format(*timed(source, "backup", backup)))
    with Postgres() as postgres:
        for name, url in {"SQLite": "", "PostgreSQL": postgres.url}.items():
            with Site(folder / name, DATABASE_URL=url) as site:
                seconds, said = timed(site, "restore", backup)
                print(f"restore into {name}: {seconds:.1f} s, against {TARGET_SECONDS} s at full size. {said}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0)
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), parser.parse_args().scale)
