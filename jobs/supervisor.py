"""Keeps child processes running, and leaves none behind."""

import gc
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn, Self

from django.db import connections

from jobs.cluster import CLUSTERS, run_cluster

logger = logging.getLogger(__name__)

STOP_SECONDS = 8


def clusters(*names: str) -> dict[str, Callable[[], None]]:
    return {f"{name} cluster": partial(run_cluster, str(name)) for name in names or CLUSTERS}


def die_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.1)
    os.killpg(0, signal.SIGKILL)


def be_child(target: Callable[[], None], parent: int) -> NoReturn:
    try:
        # django-q2 hangs when its whole group is signalled, so each child leads a group that only we signal.
        os.setsid()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        threading.Thread(target=die_with, args=[parent], daemon=True).start()
        target()
    except Exception:
        logger.exception("A child process failed.")
    finally:
        os._exit(0)


def reap(pid: int) -> bool:
    """Whether the child has ended. If so, whatever it started is ended too."""
    if not os.waitpid(pid, os.WNOHANG)[0]:
        return False
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
    return True


class Supervisor:
    """A context in which `tend` forks each child that is not running. Forking shares the memory already loaded."""

    def __init__(self, children: dict[str, Callable[[], None]]) -> None:
        self.children = children
        self.pids: dict[str, int] = {}
        self.stopping = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        pids = list(self.pids.values())
        for ending in signal.SIGTERM, signal.SIGKILL:
            for pid in pids:
                os.kill(pid, ending)
            deadline = time.monotonic() + STOP_SECONDS
            while (pids := [pid for pid in pids if not reap(pid)]) and time.monotonic() < deadline:
                time.sleep(0.05)

    def tend(self) -> None:
        for name, target in self.children.items():
            if name in self.pids:
                if not reap(self.pids[name]):
                    continue
                logger.error("The %s stopped; starting it again.", name)
            connections.close_all()
            sys.stdout.flush()
            # Or a child's first collection would write to, and so copy, all of that memory.
            gc.freeze()
            parent = os.getpid()
            self.pids[name] = os.fork() or be_child(target, parent)

    def run(self) -> None:
        """Tend the children until Ctrl-C or SIGTERM."""
        for ending in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            signal.signal(ending, self.ask_to_stop)
        with self:
            while not self.stopping:
                self.tend()
                time.sleep(0.5)

    def ask_to_stop(self, *args: Any) -> None:
        self.stopping = True
