"""A suite: a versioned set of prompts, read from `<folder>/<suite>/suite.toml`."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from scoring.methods import METHODS
from scoring.methods.base import FLAGS, Method

BUNDLED = Path(__file__).parent / "suites"
Slug = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,39}$")]
Text = Annotated[str, Field(min_length=1)]

HINTS = {
    "missing": "Add it.",
    "extra_forbidden": "There is no such key. Check its spelling, and which table it stands under.",
    "string_pattern_mismatch": "Use up to 40 lower-case letters, digits, - and _.",
}


class FaultySuite(Exception):
    """The message names the file, and each key with a hint."""


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Task(Table):
    id: Slug
    title: str
    prompt: Text
    max_elements: int | None = None
    animated: bool = False


class Axis(Table):
    id: Slug
    looks_for: Text

    @field_validator("id")
    @classmethod
    def is_free(cls, name: str) -> str:
        return unreserved(name)


class Suite(Table):
    id: Slug
    title: str
    summary: str = ""
    version: Slug
    method: str
    system: str
    attempts: int = Field(4, ge=1)
    private: bool | None = None
    likeness_axis: Slug = "likeness"
    axes: tuple[Axis, ...] = ()
    tasks: tuple[Task, ...] = Field(min_length=1)

    @field_validator("method")
    @classmethod
    def is_known(cls, name: str) -> str:
        if name not in METHODS:
            raise ValueError(f"Use {' or '.join(map(repr, METHODS))}.")
        return name

    @field_validator("likeness_axis")
    @classmethod
    def is_free(cls, name: str) -> str:
        return unreserved(name)

    @field_validator("axes", "tasks")
    @classmethod
    def differ(cls, tables: tuple[Axis | Task, ...]) -> tuple[Axis | Task, ...]:
        if len({table.id for table in tables}) < len(tables):
            raise ValueError("Give each an id of its own.")
        return tables

    @model_validator(mode="after")
    def axes_need_a_panel(self) -> Self:
        if self.axes and not self.scorer.has_panel:
            raise ValueError(f"axes: The {self.method} method has a fixed rubric. Use method = 'panel'.")
        return self

    @model_validator(mode="after")
    def private_has_its_own_name(self) -> Self:
        if self.private and (BUNDLED / self.id).is_dir():
            raise ValueError(f"private: The site's own pages quote {self.id}. Give this suite's folder another name.")
        return self

    @property
    def scorer(self) -> Method:
        return METHODS[self.method]

    @property
    def maximums(self) -> dict[str, int]:
        """The most that a judge can give on each part of the rubric."""
        return self.scorer.maximums(self.scorer.describe(self))

    def task(self, task_id: str) -> Task:
        return {task.id: task for task in self.tasks}[task_id]


def unreserved(axis: str) -> str:
    # An axis becomes a field of the verdict's form.
    if axis in {"comment", *FLAGS} or hasattr(BaseModel, axis):
        raise ValueError(f"A verdict already uses the name {axis!r}. Choose another.")
    return axis


def explain(problem: Any) -> str:
    key = ".".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"])
    hint = HINTS.get(problem["type"]) or problem["msg"].removeprefix("Value error, ")
    return ": ".join(filter(None, ["the folder's name" if key == "id" else key, hint]))


def read_suite(path: Path) -> Suite:
    try:
        return Suite.model_validate({**tomllib.loads(path.read_text("utf-8-sig")), "id": path.parent.name})
    except ValidationError as error:
        raise FaultySuite("\n".join(f"{path}: {explain(problem)}" for problem in error.errors())) from error
    except (OSError, ValueError) as error:
        raise FaultySuite(f"{path}: {error}. Save it as TOML, in UTF-8.") from error
