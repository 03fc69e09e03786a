"""Waiting in real time without blaming the artifact for a busy machine."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable
from pathlib import Path
from typing import TypeVar

from scoring.browser.errors import Failed

T = TypeVar("T")
LONGEST_PAUSE = 0.1


def cpu_share() -> float:
    """The part of a core that a runnable thread can expect at this moment."""
    try:
        # The fourth field is "runnable/total".
        runnable = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[0])
    except OSError:
        return 1
    return min(1, (os.cpu_count() or 1) / max(runnable, 1))


async def retries(seconds: float) -> AsyncIterator[None]:
    """Yield at once, then at intervals until the machine has had `seconds` of uncontended time."""
    yield
    pause = 0.01
    while seconds > 0:
        # Only the pause counts. Time lost to slow attempts or late wake-ups is the machine's.
        await asyncio.sleep(pause)
        seconds -= pause * cpu_share()
        pause = min(pause * 2, LONGEST_PAUSE)
        yield


async def with_deadline(work: Awaitable[T], seconds: float, what: str) -> T:
    """The result of `work`, or a failed check once it has had `seconds` of uncontended time."""
    task = asyncio.ensure_future(work)
    left = seconds
    try:
        while left > 0:
            await asyncio.wait([task], timeout=LONGEST_PAUSE)
            if task.done():
                return task.result()
            left -= LONGEST_PAUSE * cpu_share()
        raise Failed(what, f"an answer within {seconds:g} s", "none")
    finally:
        task.cancel()
