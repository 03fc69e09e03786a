"""Admits the tasks that a change can affect, and a sample of the rest: `make admit`.

admitted.json holds a hash of each task's files and the judge's code, as they were when it last passed.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from scoring.browser.engine import describe_engine
from scoring.browser.tasks import load_task, task_folders
from scoring.hashing import digest

RECORD = Path(__file__).with_name("admitted.json")
SAMPLE_SIZE = 6


def fingerprint(slug):
    engine = describe_engine(load_task(slug))
    return digest([engine["task_hash"], engine["driver"], engine["playwright"]])[:16]


def choose(current, recorded):
    """The sample is there for what the hashes cannot see, such as another Chromium. Any change draws a new one."""
    changed = [slug for slug in current if current[slug] != recorded.get(slug)]
    others = [slug for slug in current if slug not in changed]
    return changed + random.Random(digest(current)).sample(others, min(SAMPLE_SIZE, len(others)))


def admit(slugs):
    """Yields each task's report."""
    command = [Path(sys.executable).with_name("pelicat"), "admit", "--hollow", "--json", *slugs]
    with tempfile.TemporaryDirectory() as data:
        environment = {"PELICAT_DATA": data, **os.environ}
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
            yield from map(json.loads, process.stdout)


def main():
    current = {slug: fingerprint(slug) for slug in task_folders()}
    recorded = json.loads(RECORD.read_text())
    chosen = choose(current, recorded)
    passing = {slug: current[slug] for slug in current if slug not in chosen}
    for report in admit(chosen):
        print(report["task"], "admitted" if report["admitted"] else "NOT ADMITTED", *report["problems"], flush=True)
        if report["admitted"]:
            passing[report["task"]] = current[report["task"]]
    RECORD.write_text(json.dumps(passing, indent=2, sort_keys=True) + "\n")
    failed = len(current) - len(passing)
    print(f"{len(chosen) - failed} passed, {failed} failed")
    sys.exit(failed > 0)


if __name__ == "__main__":
    main()
