"""Keeps child processes running, and leaves none behind."""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import Any, Self

from django.db import connections

from jobs.child import run_child
from jobs.cluster import CLUSTERS

logger = logging.getLogger(__name__)

# The dotted path of a function, and its arguments.
Target = tuple[Any, ...]

STOP_SECONDS = 8


def clusters(*names: str) -> dict[str, Target]:
    return {f"{name} cluster": ("jobs.cluster.run_cluster", str(name)) for name in names or CLUSTERS}


def start(target: Target) -> BaseProcess:
    """A fork shares the memory already loaded. It is unsafe beside other threads, and macOS's libraries hide some."""
    may_fork = sys.platform == "linux" and threading.active_count() == 1
    context: Any = multiprocessing.get_context("fork" if may_fork else "spawn")
    connections.close_all()
    # Or a child's first collection would write to, and so copy, all of that memory.
    gc.freeze()
    process: BaseProcess = context.Process(target=run_child, args=[os.getpid(), *target])
    process.start()
    return process


def end_group(process: BaseProcess) -> None:
    """End the process and whatever it started."""
    assert process.pid
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.join()


class Supervisor:
    """A context in which `tend` starts each child that is not running."""

    def __init__(self, children: dict[str, Target]) -> None:
        self.children = children
        self.processes: dict[str, BaseProcess] = {}
        self.stopping = False

    @property
    def pids(self) -> list[int | None]:
        return [process.pid for process in self.processes.values()]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        processes = self.processes.values()
        for process in processes:
            process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        while any(process.is_alive() for process in processes) and time.monotonic() < deadline:
            time.sleep(0.05)
        for process in processes:
            end_group(process)

    def tend(self) -> None:
        for name, target in self.children.items():
            if process := self.processes.get(name):
                if process.is_alive():
                    continue
                end_group(process)
                logger.error("The %s stopped; starting it again.", name)
            self.processes[name] = start(target)

    def run(self, each_round: Callable[[], None] = lambda: None) -> None:
        """Tend the children until Ctrl-C or SIGTERM."""
        for ending in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            signal.signal(ending, self.ask_to_stop)
        with self:
            while not self.stopping:
                each_round()
                self.tend()
                time.sleep(0.5)

    def ask_to_stop(self, *args: Any) -> None:
        self.stopping = True
