"""What a suite supplies to the run machinery."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, NamedTuple

from leaderboard.runs.estimates import Demand, Range
from leaderboard.runs.models import Slot
from leaderboard.runs.trials import JudgeTrial
from scoring.judges.verdicts import JudgeClient
from submissions.models import Entry

Description = dict[str, Any]


class Prompt(NamedTuple):
    system: str
    text: str


class Runner(ABC):
    """Runs one suite. A worker makes its own from the suite's id, so all else that it needs is in the engine."""

    id: str
    title: str
    attempts: int
    # What to expect of a model that has no past here.
    prompt_tokens: Range
    completion_tokens: Range

    @abstractmethod
    def tasks(self) -> list[str]:
        """The ids of the tasks that a new run asks for."""

    @abstractmethod
    def prompt(self, task: str) -> Prompt: ...

    def preflight(self) -> list[str]:
        """Before any money is spent: raise RunError if the work cannot be done, or return warnings."""
        return []

    @abstractmethod
    def describe(self, task: str, *, upload: bool = False) -> Description:
        """The engine that today's code and settings make."""

    @abstractmethod
    def drift(self, task: str, pinned: Description, *, upload: bool = False) -> list[str]:
        """The parts of a pinned engine that this process cannot honour. Any pauses the run."""

    @abstractmethod
    def judging(self, engine: Description) -> Iterable[Demand]:
        """The paid calls that scoring one entry takes, for the estimate."""

    def trials(self, task: str, engine: Description) -> list[JudgeTrial]:
        """A question for each of those judges, to try it before anything is drawn."""
        return []

    async def prepare(self, task: str) -> None:  # noqa: B027
        """Free work that must succeed before a model is asked for the task. Raise RunError or CallFailed."""

    @abstractmethod
    async def score(self, entry: Entry, slot: Slot, judge_client: JudgeClient) -> None:
        """Turn the stored reply into a Result on `slot.board`, under `slot.engine`. It must be safe to repeat.

        Paid calls go through `judge_client`. Raise Retry for a passing fault, and CallFailed for a lasting one.
        """

    def afterwards(self, entries: Iterable[Entry]) -> None:  # noqa: B027
        """Queue whatever should wait until the run has ended."""
