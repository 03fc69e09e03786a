"""Whose failure it is: the artifact's, the judge's or the task's."""


class Failed(Exception):
    """The artifact did not do what a check expects."""

    def __init__(self, what: str, expected: str, seen: str) -> None:
        super().__init__(f"{what}: expected {expected}, saw {seen}")
        self.what, self.expected, self.seen = what, expected, seen


class JudgeFault(Exception):
    """The judge broke. This says nothing about the artifact, which must be judged again."""


class TaskError(Exception):
    """A task is unknown, or its folder is not well formed."""
