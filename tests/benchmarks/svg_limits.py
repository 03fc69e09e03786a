"""Times inspection at and around each limit, under a memory cap. With --render, also the cost of rendering real cats.

Targets: input past a limit is refused within a second; below it, ten times the size takes at most twenty times as
long; and reading and rendering the cats costs at most 1.1 times the CPU of bare resvg.
"""

import asyncio
import os
import resource
import sys
import time
from contextlib import suppress

import psutil
import resvg_py

from scoring.svg.drawing import read_drawing
from scoring.svg.refusal import Refusal
from scoring.svg.render import Canvas, render
from tests.scoring.svg.helpers import RUN
from tests.scoring.svg.large import GROWING, PAST_A_LIMIT

MEMORY_CAP = 1024**3


def timed(raw):
    started = time.process_time()
    try:
        read_drawing(raw)
        outcome = "read"
    except Refusal as refusal:
        outcome = refusal.code
    return time.process_time() - started, outcome


def refusals():
    for name, make in PAST_A_LIMIT.items():
        seconds, outcome = timed(make())
        print(f"{name:34} {outcome:12} {seconds * 1000:6.0f} ms")
        yield outcome != "read" and seconds < 1


def growth():
    for name, (make, count) in GROWING.items():
        small = min(timed(make(count // 10))[0] for _ in range(3))
        large, outcome = timed(raw := make(count))
        print(f"{name:34} {outcome:12} {large * 1000:6.0f} ms  {len(raw) // 1024:3} KB  {large / small:4.1f} x a tenth")
        yield large < 20 * small + 0.01


def cpu_seconds():
    """Of this process and all its children, living or not."""
    living = sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())
    return sum(os.times()[:4]) + living


async def render_all(replies):
    async def one(reply):
        with suppress(Refusal):
            await render(read_drawing(reply), Canvas(800))

    await asyncio.gather(*map(one, replies))


def rendering():
    files = sorted(RUN.glob("generations/*/*/*.svg"))
    started, clock = cpu_seconds(), time.monotonic()
    asyncio.run(render_all([file.with_suffix(".raw.txt").read_bytes() for file in files]))
    ours, wall, started = cpu_seconds() - started, time.monotonic() - clock, cpu_seconds()
    for file in files:
        with suppress(ValueError):
            resvg_py.svg_to_bytes(file.read_text(), width=800, background="white", dpi=96, skip_system_fonts=True)
    bare = cpu_seconds() - started
    print(f"{len(files)} cats: {ours:.1f} s of CPU in {wall:.1f} s; bare resvg {bare:.1f} s; ratio {ours / bare:.2f}")
    return ours < 1.1 * bare


if __name__ == "__main__":
    if "--render" in sys.argv:
        sys.exit(not rendering())
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    met = [*refusals(), *growth()]
    print(f"{sum(met)} of {len(met)} met; peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")
    sys.exit(not all(met))
