"""Inspects a drawing in another process, so that no file can stall or swell a web process or a worker."""

import asyncio
import os
import threading
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import cache

from scoring.svg import limits
from scoring.svg.drawing import Drawing
from scoring.svg.inspection_child import read_reply, write_request
from scoring.svg.lanes import Lanes
from scoring.svg.processes import Program, RenderFault

INSPECTOR = Program(
    module="scoring.svg.inspection_child",
    first_try_seconds=0.12,
    cpu_seconds=limits.INSPECTION_CPU_SECONDS,
    memory_bytes=limits.INSPECTION_MEMORY_BYTES,
    activity="Reading the drawing",
    refusal_code="too_complex",
    advice="Use fewer elements and simpler styles.",
)
SHORT_WAIT_SECONDS = 0.05
LONG_WAIT_SECONDS = 20
_long_waits = threading.Semaphore(2)


async def inspect_drawing(raw: bytes | str, *, owner: str = "") -> Drawing:
    """What `read_drawing` gives. Raises Refusal when the drawing is at fault, and RenderFault when the machine is.

    `owner` is any key for whose drawing it is. Owners take turns.
    """
    return read_reply(await asyncio.wrap_future(_submit(raw, owner)))


def refuse_early(raw: bytes, *, owner: str = "") -> None:
    """For a web thread: raises the Refusal that inspection finds, unless waiting for it would hold up the site.

    To return proves nothing, so a worker must still inspect the drawing.
    """
    reply = _submit(raw, owner)
    # Ordinary drawings are all waited for. Once any proves slow, only two threads at a time go on waiting.
    for _ in range(round(LONG_WAIT_SECONDS / SHORT_WAIT_SECONDS)):
        if wait([reply], SHORT_WAIT_SECONDS).done or _lanes(os.getpid()).has_slow_work:
            break
    if _long_waits.acquire(blocking=False):
        wait([reply], LONG_WAIT_SECONDS)
        _long_waits.release()
    if not reply.cancel():
        with suppress(RenderFault):
            read_reply(reply.result())


def _submit(raw: bytes | str, owner: str) -> Future[bytes]:
    return _lanes(os.getpid()).submit(write_request(raw), owner=owner, gives_way=bool(owner))


@cache
def _lanes(process: int) -> Lanes:
    """A forked process must not share its parent's children."""
    return Lanes(INSPECTOR, quick=2, slow=2)
