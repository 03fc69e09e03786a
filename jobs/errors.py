"""What a handler raises to have its job run again. Importing this does not need Django."""


class Retry(Exception):
    """A passing fault: the job runs again after a backoff, for up to a day. Any other error is logged and does too."""

    def __init__(self, message: str, after: float = 0) -> None:
        super().__init__(message)
        self.after = after


class Blocked(Retry):
    """A fault that only the operator can mend, such as a refused key. The job backs off, and is never given up."""


class Wait(Exception):
    """Not a fault: the job runs again in `seconds`."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
