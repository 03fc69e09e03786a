"""Expectations that record what was expected and what was seen."""

import re
from collections.abc import Awaitable, Callable, Collection, Generator
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from scoring.browser.deadlines import retries
from scoring.browser.errors import Failed
from scoring.browser.geometry import place_of, turn

T = TypeVar("T")
Answer = TypeVar("Answer")
Test = Callable[[Any], object]

# What a check's own code raises when the artifact shows too little, or the wrong kind of thing.
DATA_ERRORS = (LookupError, ValueError, TypeError, AttributeError, ArithmeticError, StopIteration)
LONGEST_SHOWN = 400


def show(value: object) -> str:
    text = re.sub(r"(\.\d{3})\d{4,}", r"\1", repr(value))
    return text if len(text) <= LONGEST_SHOWN else text[:LONGEST_SHOWN] + "…"


def _near(seen: Any, wanted: Any, tolerance: float) -> bool:
    if isinstance(wanted, int | float):
        return abs(seen - wanted) <= tolerance
    if isinstance(wanted, dict):
        return seen.keys() == wanted.keys() and all(_near(seen[key], wanted[key], tolerance) for key in wanted)
    return all(_near(one, other, tolerance) for one, other in zip(seen, wanted, strict=True))


class Matchers(Generic[Answer]):
    def satisfies(self, test: Test, expected: str) -> Answer:
        raise NotImplementedError

    def equals(self, wanted: object) -> Answer:
        return self.satisfies(lambda seen: seen == wanted, show(wanted))

    def differs_from(self, other: object) -> Answer:
        return self.satisfies(lambda seen: seen != other, f"anything but {show(other)}")

    def is_true(self) -> Answer:
        return self.satisfies(bool, "true, or not empty")

    def is_false(self) -> Answer:
        return self.satisfies(lambda seen: not seen, "false, or empty")

    def contains(self, *parts: object) -> Answer:
        return self.satisfies(lambda seen: all(p in seen for p in parts), "to contain " + ", ".join(map(show, parts)))

    def lacks(self, *parts: object) -> Answer:
        return self.satisfies(lambda seen: all(p not in seen for p in parts), "none of " + ", ".join(map(show, parts)))

    def matches(self, pattern: str) -> Answer:
        return self.satisfies(lambda seen: re.search(pattern, seen, re.IGNORECASE), f"to match /{pattern}/")

    def one_of(self, *choices: object) -> Answer:
        return self.satisfies(lambda seen: seen in choices, "one of " + ", ".join(map(show, choices)))

    def same_items(self, wanted: Collection[Any]) -> Answer:
        return self.satisfies(lambda seen: sorted(seen) == sorted(wanted), f"{show(sorted(wanted))} in any order")

    def near(self, wanted: Any, tolerance: float) -> Answer:
        """For a number, or item by item for a point, box, colour, list or dict of numbers."""
        return self.satisfies(lambda seen: _near(seen, wanted, tolerance), f"{show(wanted)} ± {show(tolerance)}")

    def near_angle(self, wanted: float, tolerance: float) -> Answer:
        return self.satisfies(lambda seen: abs(turn(wanted, seen)) <= tolerance, f"{show(wanted % 360)}° ± {tolerance}")

    def between(self, low: float, high: float) -> Answer:
        return self.satisfies(lambda seen: low <= seen <= high, f"{show(low)} to {show(high)}")

    def at_least(self, low: float) -> Answer:
        return self.satisfies(lambda seen: seen >= low, f"at least {show(low)}")

    def at_most(self, high: float) -> Answer:
        return self.satisfies(lambda seen: seen <= high, f"at most {show(high)}")

    def above(self, low: float) -> Answer:
        return self.satisfies(lambda seen: seen > low, f"more than {show(low)}")

    def below(self, high: float) -> Answer:
        return self.satisfies(lambda seen: seen < high, f"less than {show(high)}")


@dataclass(frozen=True)
class Expectation(Matchers[None]):
    seen: Any
    what: str

    def satisfies(self, test: Test, expected: str) -> None:
        try:
            passed = test(self.seen)
        except DATA_ERRORS:
            passed = False
        if passed:
            return
        if place := place_of(self.seen):
            raise Failed(f"{self.what}, in pixels", expected, f"{show(self.seen)} px", place)
        raise Failed(self.what, expected, show(self.seen))


def expect(seen: Any, what: str) -> Expectation:
    """An expectation about a value that the check already holds."""
    if isinstance(seen, Awaitable):
        raise SyntaxError(f"The value given to expect() for {what!r} needs an await.")
    return Expectation(seen, what)


@dataclass(frozen=True)
class Reading(Matchers[Awaitable[T]]):
    """Something to read from the page. Await it for the value, or await one of its matchers to expect a value."""

    what: str
    read: Callable[[], Awaitable[T]]
    patience: float
    unawaited: list[str]

    def __await__(self) -> Generator[Any, None, T]:
        return self._until(lambda seen: True, "").__await__()

    def __bool__(self) -> bool:
        raise SyntaxError(f"The reading of {self.what} needs an await.")

    def map(self, change: Callable[[T], Any], what: str = "") -> "Reading[Any]":
        async def read() -> Any:
            seen = await self.read()
            try:
                return change(seen)
            except DATA_ERRORS as error:
                raise Failed(what or self.what, "something that the check can read", show(seen)) from error

        return replace(self, what=what or self.what, read=read)

    def within(self, seconds: float) -> "Reading[T]":
        return replace(self, patience=seconds)

    def satisfies(self, test: Test, expected: str) -> Awaitable[T]:
        # An expectation without its await would pass in silence, so each is listed until it runs.
        self.unawaited.append(self.what)

        async def run() -> T:
            self.unawaited.remove(self.what)
            return await self._until(test, expected)

        return run()

    async def _until(self, test: Test, expected: str) -> T:
        async for _ in retries(self.patience):
            try:
                seen = await self.read()
                Expectation(seen, self.what).satisfies(test, expected)
                return seen
            except Failed as failed:
                last = failed
        raise last
