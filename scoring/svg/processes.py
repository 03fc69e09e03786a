"""A child process as its parent sees it. child.py is the other side."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from scoring.svg import child, limits
from scoring.svg.child import DONE, FAILED, LENGTH, OUT_OF_MEMORY, REQUEST, SLOW
from scoring.svg.findings import brief
from scoring.svg.refusal import Refusal

PROJECT = str(Path(__file__).parents[2])
SLOW_NICENESS = 5
# Keeps freed canvases for the next drawing, instead of faulting their pages in again.
ENVIRONMENT = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(32 << 20)}
# There is a child for each core, so more threads in one would only spin.
ENVIRONMENT |= {"OPENBLAS_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1"}


class RenderFault(Exception):
    """The machine failed, not the drawing. Try again."""


@dataclass(frozen=True)
class Program:
    """What a kind of child does, its limits, and the words for a drawing that passes them."""

    module: str  # has a function `work`, from bytes to bytes
    first_try_seconds: float
    cpu_seconds: float
    memory_bytes: int
    activity: str
    refusal_code: str
    advice: str
    deadline_seconds: float = limits.DEADLINE_SECONDS


class Child:
    """One process, which works on one drawing at a time. It is a new interpreter, so the parent may have threads."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.slowed = False
        childs_end, our_end = os.pipe()
        self.lifeline = open(our_end, "wb")  # noqa: SIM115  # open for as long as the child is wanted
        arguments = [program.module, str(program.memory_bytes), str(childs_end), PROJECT, *sys.path]
        with open(childs_end, "rb"):
            self.process = subprocess.Popen(
                [sys.executable, "-I", "-S", child.__file__, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                pass_fds=[childs_end],
                env=ENVIRONMENT | {name: os.environ[name] for name in ["LD_LIBRARY_PATH"] if name in os.environ},
                process_group=0,
            )
        assert self.process.stdin and self.process.stdout
        self.requests, self.replies = self.process.stdin, self.process.stdout

    def send(self, request: bytes, *, first_try: bool) -> None:
        program = self.program
        first_try_seconds = program.first_try_seconds if first_try else 0
        self.requests.write(
            REQUEST.pack(first_try_seconds, program.cpu_seconds, program.deadline_seconds, len(request))
        )
        self.requests.write(request)
        self.requests.flush()

    def receive(self) -> bytes | None:
        """The reply, or None when the first try is over. Raises Refusal or RenderFault."""
        status = self.replies.read(1)
        if status == SLOW:
            return None
        body = self._read_body()
        if status == OUT_OF_MEMORY:
            raise self._cause_of_death(-signal.SIGABRT)
        if body is None:
            raise self._cause_of_death(self.process.wait())
        if status == FAILED:
            raise _unrenderable(body.decode())
        assert status == DONE
        return body

    def slow_down(self) -> None:
        self.slowed = True
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, self.process.pid, os.getpriority(os.PRIO_PROCESS, 0) + SLOW_NICENESS)

    def stop(self) -> None:
        with suppress(OSError), self.lifeline, self.process:
            self.process.kill()

    def _read_body(self) -> bytes | None:
        header = self.replies.read(LENGTH.size)
        if len(header) < LENGTH.size:
            return None
        (length,) = LENGTH.unpack(header)
        body = self.replies.read(length)
        return body if len(body) == length else None

    def _cause_of_death(self, exit_code: int) -> Exception:
        program = self.program
        if exit_code == -signal.SIGPROF:
            excess = f"took more than {program.cpu_seconds} s of CPU time"
        elif exit_code == -signal.SIGABRT:  # how Rust ends when an allocation fails
            excess = f"needed more than {program.memory_bytes >> 20:,} MB of memory"
        elif exit_code == -signal.SIGSEGV:
            return _unrenderable("stack overflow")
        elif exit_code == -signal.SIGALRM:
            return RenderFault(f"{program.activity} missed its deadline, because the machine was too busy.")
        else:
            return RenderFault(f"{program.activity} was stopped from outside (exit code {exit_code}).")
        return Refusal(program.refusal_code, f"{program.activity} {excess}. {program.advice}")


def _unrenderable(reason: str) -> Refusal:
    message = "The drawing cannot be rendered. Look for extreme numbers and circular references."
    return Refusal("unrenderable", message, brief(reason, 80))
