"""The vision model, in processes of its own: beside a busy event loop it would wait for the interpreter lock."""

import asyncio
import os
from functools import cache
from pathlib import Path

import numpy as np

from scoring.svg.lanes import Lanes
from scoring.svg.processes import Program, RenderFault
from scoring.svg.refusal import Refusal

VISION = Program(
    module="scoring.builtin.vision_child",
    first_try_seconds=0,  # every picture takes the same time, so there is no slow lane
    cpu_seconds=120,
    memory_bytes=2 * 1024**3,  # of address space; it uses about 150 MB
    activity="The built-in judge",
    refusal_code="judge_failed",
    advice="",
)


def warm_up(processes: int) -> None:
    _lanes(os.getpid(), processes).warm_up()


async def look(png: bytes, weights: Path, processes: int = 1) -> np.ndarray:
    """The picture's features. Raises RenderFault."""
    reply = _lanes(os.getpid(), processes).submit(os.fsencode(weights) + b"\0" + png)
    try:
        return np.frombuffer(await asyncio.wrap_future(reply), np.float32)
    except Refusal as error:
        # The picture is one that we rendered, so the fault cannot be the drawing's.
        raise RenderFault("The built-in judge could not run.") from error


@cache
def _lanes(parent: int, processes: int) -> Lanes:
    """A forked worker must not share its parent's children."""
    return Lanes(VISION, quick=processes, slow=0)
