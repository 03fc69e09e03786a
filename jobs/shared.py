"""Memory that a cluster's processes share through the fork. It has no locks, so a kill cannot leave one held."""

from multiprocessing import RawValue


class Shared:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.stopping = RawValue("b", False)
        self.drained_at = RawValue("d", 0.0)
        self.workers_started = RawValue("i", 0)


shared = Shared()


def worker_is_stopping() -> bool:
    """For handlers: once this is true, they should start nothing that costs money."""
    return bool(shared.stopping.value)
