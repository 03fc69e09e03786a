"""What is understood of a folder or a log, before anything is stored."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, BeforeValidator, Field, ValidationError, field_validator

from leaderboard.imports.efforts import normal_effort
from leaderboard.imports.files import BrokenInput
from scoring.suite import Suite

MOST_DRAWINGS = 5000
Printable = Annotated[str, Field(pattern=r"^[^\p{C}]*$")]
HINTS = {"string_pattern_mismatch": "It has a character that cannot be shown", "string_too_short": "It is empty"}


class Configuration(NamedTuple):
    model: str
    effort: str
    harness: str


class CollectedDrawing(BaseModel):
    model: Annotated[Printable, Field(min_length=1, max_length=200)]
    effort: Annotated[Printable, BeforeValidator(normal_effort), Field(max_length=10)] = ""
    harness: Annotated[Printable, Field(max_length=80)] = ""
    task: str
    reply: str
    drawn_at: datetime | None = None
    released: date | None = None
    cost: float | None = Field(None, ge=0, allow_inf_nan=False)
    # What is known of the call, under the names that a run records.
    call: dict[str, Any] = {}

    @field_validator("model", "harness", mode="before")
    @classmethod
    def plain_spaces(cls, name: str) -> str:
        return " ".join(name.split())

    @classmethod
    def checked(cls, **fields: Any) -> "CollectedDrawing":
        """Raises BrokenInput."""
        try:
            return cls(**fields)
        except ValidationError as error:
            problem = error.errors()[0]
            raise BrokenInput(f"{problem['loc'][0]}: {HINTS.get(problem['type'], problem['msg'])}.") from None

    @property
    def configuration(self) -> Configuration:
        return Configuration(self.model, self.effort, self.harness)


@dataclass
class Collection:
    """`notes` say what was left out, and why."""

    drawings: list[CollectedDrawing]
    notes: list[str] = field(default_factory=list)


def check_size(count: int) -> None:
    if count > MOST_DRAWINGS:
        raise BrokenInput(f"It has {count:,} drawings. Import up to {MOST_DRAWINGS:,} at a time.")


def task_named(name: str, suite: Suite) -> str | None:
    """The id of the task that has this id or title."""
    wanted = name.strip().casefold()
    return next((task.id for task in suite.tasks if wanted in {task.id, task.title.casefold()}), None)


def choose_task(name: str, suite: Suite) -> str:
    """The named task, or else the suite's only one. Raises BrokenInput."""
    choices = ", ".join(task.id for task in suite.tasks)
    if name:
        if task := task_named(name, suite):
            return task
        raise BrokenInput(f"{suite.id} has no task {name!r}. Choose from {choices}.")
    if len(suite.tasks) > 1:
        raise BrokenInput(f"Its task is not given. Add --task with one of {choices}.")
    return suite.tasks[0].id
