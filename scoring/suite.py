"""The suites of this site."""

from functools import cache

from django.conf import settings

from scoring.suite_file import BUNDLED, Suite, Task, read_suite

__all__ = ["BUNDLED", "Suite", "Task", "suites"]


@cache
def suites() -> dict[str, Suite]:
    """The drawing suites, by id."""
    paths = [path for folder in [BUNDLED, *settings.SUITE_FOLDERS] for path in sorted(folder.glob("*/suite.toml"))]
    return {suite.id: suite for suite in map(read_suite, paths)}
