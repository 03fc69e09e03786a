"""Play a long seeded sequence against a small model of a task's rules, and shrink a failure to its shortest steps."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from random import Random
from typing import TypeVar

from scoring.browser.driver import Driver
from scoring.browser.errors import Failed

# Replays count against the page's processor time, so shrinking stops after about this many steps.
MOST_REPLAYED = 600
OPENING_COSTS_STEPS = 10
_shrinking = ContextVar("shrinking", default=True)


class Rules(ABC):
    """A new one is in the opening state. Any step must be possible in any state, since shrinking leaves steps out."""

    @abstractmethod
    async def open(self, ui: Driver) -> None:
        """Bring the page to the opening state, whatever was done to it before. Its storage has been cleared."""

    @abstractmethod
    def steps(self, random: Random) -> Iterator[str]:
        """What to do. Each step is taken before the next is asked for."""

    @abstractmethod
    async def take(self, ui: Driver, step: str) -> None:
        """Do it to both the page and the model."""

    @abstractmethod
    async def expect_shown(self, ui: Driver) -> None:
        """Expect the page to show the model's state."""


Model = TypeVar("Model", bound=Rules)


async def play_against(ui: Driver, rules: Callable[[], Model], *, steps: int = 150, seed: int = 1) -> Model:
    """Returns the model as the last step left it."""
    model = rules()
    await model.open(ui)
    await model.expect_shown(ui)
    taken = []
    try:
        for step in islice(model.steps(Random(seed)), steps):
            taken.append(step)
            await model.take(ui, step)
            await model.expect_shown(ui)
    except Failed as first:
        failed, shown = await _shortest_failure(ui, rules, taken) or (first, taken)
        raise Failed(f"{failed.what}, after {', '.join(shown)}", failed.expected, failed.seen, failed.place) from first
    return model


@contextmanager
def without_shrinking() -> Iterator[None]:
    """For judgements whose failures nobody reads, since shrinking costs several times as much as playing."""
    token = _shrinking.set(False)
    try:
        yield
    finally:
        _shrinking.reset(token)


async def _shortest_failure(
    ui: Driver, rules: Callable[[], Rules], steps: list[str]
) -> tuple[Failed, list[str]] | None:
    """None if replays say nothing, as when a server keeps its state or the page plays at random."""
    if not _shrinking.get() or await _failure_of(ui, rules(), []):
        return None
    shortest = await shrink(steps, lambda trial: _failure_of(ui, rules(), trial))
    # Played once more, so that the screenshot shows where these steps end.
    failed = await _failure_of(ui, rules(), shortest)
    return (failed, shortest) if failed else None


async def shrink(steps: list[str], fails: Callable[[list[str]], Awaitable[object]]) -> list[str]:
    """Leave out ever smaller stretches of steps, for as long as what is left still fails."""
    replayed = 0
    size = max(len(steps) // 2, 1)
    while True:
        before = len(steps)
        start = 0
        while start < len(steps) and len(steps) > 1:
            if replayed > MOST_REPLAYED:
                return steps
            trial = steps[:start] + steps[start + size :]
            replayed += OPENING_COSTS_STEPS + len(trial)
            if trial and await fails(trial):
                steps = trial
            else:
                start += size
        if size == 1 and len(steps) == before:
            return steps
        size = max(size // 2, 1)


async def _failure_of(ui: Driver, model: Rules, steps: list[str]) -> Failed | None:
    try:
        await ui.reload(clear_storage=True)
        await model.open(ui)
        for step in steps:
            await model.take(ui, step)
        await model.expect_shown(ui)
    except Failed as failed:
        return failed
    return None
