"""Shares render processes between drawings, so that slow ones do not hold up the rest.

Every drawing gets a short first try in the quick lane. One that outlasts it carries on if the slow lane has room,
and otherwise waits to start again there. Threads do the waiting, so any event loop can call.
"""

import os
import select
import signal
import subprocess
import sys
import threading
from collections import deque
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import resvg_py

from scoring.svg import limits, render_child
from scoring.svg.findings import brief
from scoring.svg.refusal import Refusal
from scoring.svg.render_child import DRAWN, FAILED, LENGTH, OUT_OF_MEMORY, REQUEST, SLOW

FIRST_TRY_SECONDS = 0.4
SLOW_NICENESS = 5
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# Keeps freed canvases for the next drawing, instead of faulting their pages in again.
CHILD_ENVIRONMENT = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(32 << 20)}


class RenderFault(Exception):
    """The machine failed, not the drawing. Try again."""


@dataclass
class Job:
    markup: bytes
    gives_way: bool
    result: Future[bytes] = field(default_factory=Future)

    def settle(self, outcome: bytes | Exception) -> None:
        with suppress(InvalidStateError):  # the caller gave up
            self.result.set_result(outcome) if isinstance(outcome, bytes) else self.result.set_exception(outcome)


class Renderer:
    """One child process, which draws one picture at a time."""

    def __init__(self) -> None:
        packages = Path(resvg_py.__file__).parents[1]
        self.process = subprocess.Popen(
            [sys.executable, "-I", "-S", render_child.__file__, str(packages), str(limits.RENDER_MEMORY_BYTES)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=CHILD_ENVIRONMENT | {name: os.environ[name] for name in ["LD_LIBRARY_PATH"] if name in os.environ},
            process_group=0,
        )
        assert self.process.stdin and self.process.stdout
        self.requests, self.replies = self.process.stdin, self.process.stdout

    def start(self, job: Job, first_try: float) -> None:
        header = REQUEST.pack(first_try, limits.RENDER_CPU_SECONDS, limits.RENDER_DEADLINE_SECONDS, len(job.markup))
        self.requests.write(header + job.markup)
        self.requests.flush()

    def wait(self, job: Job) -> bytes | None:
        """The picture, or None when the first try is over."""
        poll = select.poll()
        poll.register(self.replies, select.POLLIN)
        while not poll.poll(250):
            if job.result.cancelled():
                raise RenderFault("The render was cancelled.")
        status = os.read(self.replies.fileno(), 1)  # unbuffered, or the next poll would miss what follows
        if status == SLOW:
            return None
        if len(header := self.replies.read(LENGTH.size)) == LENGTH.size:
            (length,) = LENGTH.unpack(header)
            if len(body := self.replies.read(length)) == length:
                if status == DRAWN:
                    return body
                raise _unrenderable(body.decode()) if status == FAILED else _death(-signal.SIGABRT)
        raise _death(-signal.SIGABRT if status == OUT_OF_MEMORY else self.process.wait())

    def slow_down(self) -> None:
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, self.process.pid, os.getpriority(os.PRIO_PROCESS, 0) + SLOW_NICENESS)

    def stop(self) -> None:
        with suppress(OSError), self.process:
            self.process.kill()


def _unrenderable(reason: str) -> Refusal:
    return Refusal(
        "unrenderable",
        f"The drawing cannot be rendered ({brief(reason, 80)}). Look for extreme numbers and circular references.",
    )


def _death(code: int) -> Exception:
    advice = "Use fewer or lighter filters, patterns and dashes."
    if code == -signal.SIGPROF:
        return Refusal("render_limit", f"Rendering took more than {limits.RENDER_CPU_SECONDS} s of CPU time. {advice}")
    if code == -signal.SIGABRT:  # how Rust ends when an allocation fails
        megabytes = limits.RENDER_MEMORY_BYTES >> 20
        return Refusal("render_limit", f"Rendering needed more than {megabytes:,} MB of memory. {advice}")
    if code == -signal.SIGSEGV:
        return _unrenderable("it overflows the renderer's stack")
    if code == -signal.SIGALRM:
        return RenderFault("The machine was too busy to finish the render in time.")
    return RenderFault(f"The render process was stopped from outside (exit code {code}).")


class Lanes:
    def __init__(self, quick: int = max(2, CORES), slow: int = max(4, CORES)) -> None:
        self._lock = threading.Lock()
        self._quick: deque[Job] = deque()
        self._slow: deque[Job] = deque()
        # Half of the quick places serve the newest drawing, which so passes any crowd; the others starve nobody.
        self._quick_places = [place % 2 == 1 for place in range(quick)]
        self._slow_places = slow
        self._idle: list[Renderer] = []

    def submit(self, markup: str, *, gives_way: bool = True) -> Future[bytes]:
        job = Job(markup.encode(), gives_way)
        with self._lock:
            self._quick.append(job)
            if self._quick_places:
                threading.Thread(target=self._serve_quick, args=[self._quick_places.pop()], daemon=True).start()
        return job.result

    def _serve_quick(self, newest_first: bool) -> None:
        while True:
            with self._lock:
                if not self._quick:
                    self._quick_places.append(newest_first)
                    return
                job = self._quick.pop() if newest_first else self._quick.popleft()
            if not job.result.cancelled():
                self._try_first(job)

    def _try_first(self, job: Job) -> None:
        renderer = None
        try:
            renderer = self._renderer()
            renderer.start(job, FIRST_TRY_SECONDS)
            png = renderer.wait(job)
        except Exception as error:
            _fail(job, renderer, error)
            return
        if png is not None:
            self._idle.append(renderer)
            job.settle(png)
            return
        with self._lock:
            if self._slow_places:
                self._slow_places -= 1
                threading.Thread(target=self._serve_slow, args=[job, renderer], daemon=True).start()
                return
            self._slow.append(job)
        renderer.stop()

    def _serve_slow(self, job: Job, running: Renderer | None) -> None:
        while True:
            if running or not job.result.cancelled():
                _finish_slowly(job, running)
            with self._lock:
                if not self._slow:
                    self._slow_places += 1
                    return
                job, running = self._slow.popleft(), None

    def _renderer(self) -> Renderer:
        with suppress(IndexError):
            while (renderer := self._idle.pop()).process.poll() is not None:
                renderer.stop()
            return renderer
        return Renderer()


def _finish_slowly(job: Job, renderer: Renderer | None) -> None:
    """A process cannot get its priority back, so it ends with the job."""
    try:
        if renderer is None:
            renderer = Renderer()
            renderer.start(job, first_try=0)
        if job.gives_way:
            renderer.slow_down()
        png = renderer.wait(job)
        assert png is not None
    except Exception as error:
        _fail(job, renderer, error)
    else:
        job.settle(png)
        renderer.stop()


def _fail(job: Job, renderer: Renderer | None, error: Exception) -> None:
    if renderer:
        renderer.stop()
    job.settle(error if isinstance(error, Refusal | RenderFault) else RenderFault(f"The renderer failed: {error}"))
