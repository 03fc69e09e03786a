"""Suites: versioned sets of prompts, read from `<folder>/<suite>/suite.toml`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from pydantic import BaseModel, ConfigDict, Field

BUNDLED = Path(__file__).parent / "suites"
Slug = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,39}$")]


class Task(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: Slug
    title: str
    prompt: str
    max_elements: int | None = None
    animated: bool = False


class Suite(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: Slug
    title: str
    summary: str = ""
    version: Slug
    method: Literal["pelican", "panel"]
    system: str
    attempts: int = Field(4, ge=1)
    likeness_axis: Slug = "likeness"
    tasks: tuple[Task, ...] = Field(min_length=1)

    def task(self, task_id: str) -> Task:
        return {task.id: task for task in self.tasks}[task_id]


def read_suite(path: Path) -> Suite:
    try:
        return Suite(id=path.parent.name, **tomllib.loads(path.read_text("utf-8-sig")))
    except (TypeError, ValueError) as error:
        raise ImproperlyConfigured(f"{path} is not a valid suite: {error}") from error


@cache
def suites() -> dict[str, Suite]:
    """The drawing suites, by id."""
    paths = [path for folder in [BUNDLED, *settings.SUITE_FOLDERS] for path in sorted(folder.glob("*/suite.toml"))]
    return {suite.id: suite for suite in map(read_suite, paths)}
