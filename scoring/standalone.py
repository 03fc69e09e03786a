"""Scoring without a site, for the Python API and `pelicat score`. The caller needs no event loop, and may have one."""

import asyncio
import os
import threading
from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from scoring.arithmetic import Verdict
from scoring.suite_file import Suite, Task
from scoring.svg.drawing import Drawing
from scoring.svg.inspection import inspect_drawing
from scoring.svg.lanes import CORES
from scoring.svg.limits import MAX_BYTES
from scoring.svg.refusal import Refusal
from scoring.svg.render import RenderFault, render

Source = str | bytes | os.PathLike[str]
Judge = Callable[[Suite, Task, Drawing, bytes], Awaitable[Sequence[Verdict]]]

# How far the work may run ahead of one slow drawing. It bounds the memory that results hold.
WINDOW = 64 * CORES
AT_ONCE = max(32, 4 * CORES)


class JudgeFailed(Exception):
    """A judge gave no verdict, through no fault of the drawing."""


@dataclass(frozen=True)
class Scorecard:
    """A drawing's score, or the `error` that it has none. Only the pelican has machine checks."""

    status: Literal["scored", "refused", "failed"]
    score: float | None = None
    machine_score: int | None = None
    vision_score: float | None = None
    error: str | None = None
    verdict: dict[str, Any] | None = field(default=None, repr=False)
    checks: list[dict[str, Any]] = field(default_factory=list, repr=False)
    findings: list[dict[str, Any]] = field(default_factory=list, repr=False)
    png: bytes | None = field(default=None, repr=False)


def task_of(suite: Suite, task_id: str | None) -> Task:
    """Raises ValueError. A suite with one task needs none named."""
    tasks = {task.id: task for task in suite.tasks}
    if task_id is None and len(tasks) == 1:
        return suite.tasks[0]
    if task_id not in tasks:
        raise ValueError(f"Name a task of {suite.id}: {', '.join(tasks)}.")
    return tasks[task_id]


def read(source: Source) -> str | bytes:
    if isinstance(source, str | bytes):
        return source
    with Path(source).open("rb") as file:
        return file.read(MAX_BYTES + 1)


async def score(source: Source, suite: Suite, task: Task, judge: Judge | None) -> Scorecard:
    method = suite.scorer
    result = Scorecard("scored")
    try:
        drawing = await inspect_drawing(read(source))
        png = await render(drawing, method.canvas)
        report = await asyncio.to_thread(method.report, drawing, png)
        findings = [asdict(finding) for finding in drawing.findings]
        checks = report.get("checks", [])
        result = replace(result, machine_score=report.get("total"), checks=checks, findings=findings, png=png)
        if not judge:
            return result
        value, detail = method.figures(method.describe(suite), report, await judge(suite, task, drawing, png))
    except (OSError, Refusal) as error:
        return replace(result, status="refused", error=str(error))
    except (JudgeFailed, RenderFault) as error:
        return replace(result, status="failed", error=str(error))
    verdict = detail.get("verdict") or detail["axes"]
    return replace(result, score=value, vision_score=detail.get("vision", value), verdict=verdict)


@cache
def _loop(process: int) -> asyncio.AbstractEventLoop:
    """A forked process has lost its parent's thread, so it starts its own."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


def score_each(sources: Iterable[Source], suite: Suite, task: Task, judge: Judge | None) -> Iterator[Scorecard]:
    """Results in order, each as soon as it and those before it are ready. Stopping early cancels the rest."""
    pending: deque[Future[Scorecard]] = deque()
    room = asyncio.Semaphore(AT_ONCE)

    async def take_turn(source: Source) -> Scorecard:
        async with room:
            return await score(source, suite, task, judge)

    def oldest() -> Scorecard:
        result = pending[0].result()
        pending.popleft()
        return result

    try:
        for source in sources:
            pending.append(asyncio.run_coroutine_threadsafe(take_turn(source), _loop(os.getpid())))
            while pending and (pending[0].done() or len(pending) >= WINDOW):
                yield oldest()
        while pending:
            yield oldest()
    finally:
        for future in pending:
            future.cancel()
