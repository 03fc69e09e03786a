"""The vision model, in processes of its own: beside a busy event loop it would wait for the interpreter lock."""

import os
from concurrent.futures import Future
from functools import cache
from pathlib import Path

from scoring.svg.lanes import Lanes
from scoring.svg.processes import Program

VISION = Program(
    module="scoring.builtin.vision_child",
    first_try_seconds=0,  # every picture takes the same time, so there is no slow lane
    cpu_seconds=120,
    memory_bytes=2 * 1024**3,  # of address space; it uses about 150 MB
    activity="The built-in judge",
    refusal_code="judge_failed",
    advice="",
)


def look(png: bytes, weights: Path, processes: int = 1) -> Future[bytes]:
    """The picture's features, as 32-bit floats."""
    return _lanes(os.getpid(), processes).submit(os.fsencode(weights) + b"\0" + png)


@cache
def _lanes(parent: int, processes: int) -> Lanes:
    """A forked worker must not share its parent's children."""
    return Lanes(VISION, quick=processes, slow=0)
