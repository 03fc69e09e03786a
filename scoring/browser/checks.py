"""Everything that a task's checks.py imports."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from scoring.browser.expectations import expect
from scoring.browser.geometry import Box, Color, Point, numbers_in, turn
from scoring.browser.targets import css, hook, region
from scoring.concurrency import together

__all__ = [
    "Box",
    "Color",
    "Point",
    "check",
    "css",
    "expect",
    "hook",
    "numbers_in",
    "region",
    "scene",
    "together",
    "turn",
]

Steps = Callable[[Any], Awaitable[None]]


@dataclass(frozen=True)
class Check:
    name: str
    description: str
    run: Steps
    critical: bool = False
    query: str = ""
    now: str = "2025-03-12T09:00:00"
    timezone: str = "UTC"
    seed: int = 1
    viewport: tuple[int, int] = (1280, 800)


@dataclass(frozen=True)
class Scene(Check):
    """Steps that bring the artifact to a typical state for its screenshot and the implicit probes."""


def check(run: Steps | None = None, /, **options: Any) -> Any:
    """Mark a function as a check, bare or with any of the options of `Check`."""
    return _declare(Check, run, options)


def scene(run: Steps | None = None, /, **options: Any) -> Any:
    return _declare(Scene, run, options)


def _declare(kind: type[Check], run: Steps | None, options: dict[str, Any]) -> Any:
    def declare(run: Steps) -> Check:
        return kind(run.__name__, " ".join((inspect.getdoc(run) or "").split()), run, **options)

    return declare(run) if run else declare
