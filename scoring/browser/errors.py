"""Whose failure it is: the artifact's, the judge's or the task's."""

from scoring.browser.geometry import Box


class Failed(Exception):
    """The artifact did not do what a check expects. `place` is where in the window, if that is known."""

    def __init__(self, what: str, expected: str, seen: str, place: Box | None = None) -> None:
        super().__init__(f"{what}: expected {expected}, saw {seen}")
        self.what, self.expected, self.seen = what, expected, seen
        self.place = place


class JudgeFault(Exception):
    """The judge broke. This says nothing about the artifact, which must be judged again."""


class TaskError(Exception):
    """A task is unknown, or its folder is not well formed."""
