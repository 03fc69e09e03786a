"""The suites of the apps track, and their tasks. A process reads a task once, when it first needs it."""

import logging
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from scoring.browser.errors import TaskError
from scoring.browser.tasks import SUITES, BrowserTask, read_task, task_folders
from scoring.hashing import sha256

logger = logging.getLogger(__name__)

TITLES = dict(zip(SUITES, ["Apps", "Hard apps"], strict=True))
KINDS = {"html": "HTML", "svg": "SVG", "fullstack": "Full stack"}


class Heading(NamedTuple):
    """What lists need of a task. Reading it runs none of the task's code."""

    slug: str
    title: str
    kind: str
    folder: Path

    @property
    def suite(self) -> str:
        return self.folder.parent.name

    @property
    def kind_name(self) -> str:
        return KINDS[self.kind]


class Hashes(NamedTuple):
    """Of a task's prompt, and of all its files."""

    prompt: str
    task: str


def read_heading(folder: Path) -> Heading:
    try:
        manifest = tomllib.loads((folder / "task.toml").read_text("utf-8-sig"))
    except ValueError:
        manifest = {}  # It keeps its place, so that the roster does not quietly shrink. `find_task` reports it.
    kind = next((kind for kind in KINDS if kind == manifest.get("kind")), "html")
    return Heading(folder.name, str(manifest.get("title", folder.name)), kind, folder)


@cache
def headings() -> dict[str, Heading]:
    """Of every suite's tasks: by slug, in order of kind and title."""
    ordered = sorted(map(read_heading, task_folders().values()), key=lambda h: (list(KINDS).index(h.kind), h.title))
    return {heading.slug: heading for heading in ordered}


@cache
def roster(suite: str) -> dict[str, Heading]:
    return {slug: heading for slug, heading in headings().items() if heading.suite == suite}


@cache
def task_in(folder: Path) -> BrowserTask | None:
    try:
        return read_task(folder)
    except TaskError as error:
        logger.error("%s", error)
        return None


def find_task(slug: str) -> BrowserTask | None:
    """None for a task that has left the roster, or whose folder cannot be read."""
    return task_in(headings()[slug].folder) if slug in headings() else None


@cache
def hashes_in(folder: Path) -> Hashes | None:
    task = task_in(folder)
    return Hashes(sha256(task.prompt.encode()), task.hash) if task else None


def todays_hashes(suite: str, slug: str) -> Hashes | None:
    return hashes_in(roster(suite)[slug].folder) if slug in roster(suite) else None
