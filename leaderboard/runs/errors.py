class RunError(Exception):
    """A run cannot start or go on. The message says why, and what to do."""


class Halted(Exception):
    """The run is paused or cancelled, so the call was not made."""
