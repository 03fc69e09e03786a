"""Everything that can change the judgement of an artifact."""

import hashlib
import re
import subprocess
from functools import cache
from importlib.metadata import version
from pathlib import Path

from scoring.browser.chromium import BrowserMissing, find_chromium
from scoring.browser.errors import JudgeFault
from scoring.browser.probes import AXE
from scoring.browser.tasks import BrowserTask

SCORING_VERSION = "apps-v1"
VERSION = re.compile(r"\d+(?:\.\d+)+")


def describe_engine(task: BrowserTask) -> dict[str, str]:
    """Raises BrowserMissing. An admission or a judgement holds for as long as this stays the same."""
    program = find_chromium()
    if program is None:
        raise BrowserMissing
    return {
        "scoring": SCORING_VERSION,
        "task": task.slug,
        "task_hash": task.hash,
        "driver": _driver_hash(),
        "playwright": version("playwright"),
        "browser": _browser_version(program),
        "axe": VERSION.findall(AXE[:100])[0],
    }


@cache
def _driver_hash() -> str:
    """A hash of the judge's own code, which unlike a version number cannot be forgotten."""
    folder = Path(__file__).parent
    files = sorted([*folder.glob("*.py"), *folder.glob("js/*.js")])
    return hashlib.sha256("\0".join(file.read_text(encoding="utf-8") for file in files).encode()).hexdigest()[:16]


def _browser_version(program: str) -> str:
    # Not cached: a package upgrade replaces the browser under a running worker.
    printed = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    if found := VERSION.search(printed):
        return found[0]
    raise JudgeFault(f"{program} did not print a version, so it may not be Chromium.")
