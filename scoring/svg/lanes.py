"""Shares child processes between drawings, so that neither slow ones nor one owner's many hold up the rest.

Every drawing gets a short first try in the quick lane. One that outlasts it carries on if the slow lane has room, and
otherwise waits to start again there. Owners take turns in both. Threads do the waiting, so any event loop can call.
"""

import itertools
import os
import threading
from collections import Counter, deque
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field

from scoring.svg.processes import Child, Program, RenderFault
from scoring.svg.refusal import Refusal

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(eq=False)
class Request:
    body: bytes
    owner: str
    gives_way: bool
    reply: Future[bytes] = field(default_factory=Future)
    child: Child | None = None  # while it runs

    def settle(self, outcome: bytes | Exception) -> None:
        with suppress(InvalidStateError):  # the caller gave up
            if isinstance(outcome, bytes):
                self.reply.set_result(outcome)
            else:
                self.reply.set_exception(outcome)


class Turns:
    """Waiting requests. The owner who has gone longest without a turn is next, so a newcomer passes any crowd."""

    def __init__(self) -> None:
        self.waiting: dict[str, deque[Request]] = {}
        self._last_turn: dict[str, int] = {}
        self._clock = itertools.count(1)

    def add(self, request: Request) -> None:
        self.waiting.setdefault(request.owner, deque()).append(request)

    def take(self, *, newest: bool = False) -> Request | None:
        if not self.waiting:
            return None
        owner = min(self.waiting, key=lambda owner: (self._last_turn.get(owner, 0), len(self.waiting[owner])))
        self._last_turn[owner] = next(self._clock)
        request = self.waiting[owner][-1 if newest else 0]
        self.discard(request)
        return request

    def discard(self, request: Request) -> None:
        theirs = self.waiting.get(request.owner)
        if theirs and request in theirs:
            theirs.remove(request)
            if not theirs:
                del self.waiting[request.owner]
                self._last_turn.pop(request.owner, None)


class Lanes:
    def __init__(self, program: Program, *, quick: int, slow: int) -> None:
        self._program = program
        self._lock = threading.Lock()
        self._quick = Turns()
        self._slow = Turns()
        # Half of the quick places serve an owner's newest drawing, for people who share an address with a crowd.
        self._free_quick_places = [place % 2 == 1 for place in range(quick)]
        self._slow_places = slow
        self._running_slowly: list[Request] = []  # oldest first
        self._idle: list[Child] = []
        self._most_idle = quick

    @property
    def has_slow_work(self) -> bool:
        return bool(self._running_slowly)

    def warm_up(self) -> None:
        """Start a child now, so that it loads while the caller does something else."""
        with self._lock:
            if not self._idle and len(self._free_quick_places) == self._most_idle:
                self._idle.append(Child(self._program))

    def submit(self, body: bytes, *, owner: str = "", gives_way: bool = False) -> Future[bytes]:
        """Cancelling the future frees the request's place at once."""
        request = Request(body, owner, gives_way)
        request.reply.add_done_callback(lambda _: self._forget(request))
        with self._lock:
            self._quick.add(request)
            if self._free_quick_places:
                threading.Thread(target=self._serve_quick, args=[self._free_quick_places.pop()], daemon=True).start()
        return request.reply

    def _forget(self, request: Request) -> None:
        with self._lock:
            request.body = b""  # the future and its callback form a cycle, which would keep this for a long time
            if request.reply.cancelled():
                self._quick.discard(request)
                self._slow.discard(request)
                if request.child:
                    request.child.process.kill()

    def _serve_quick(self, newest: bool) -> None:
        while True:
            with self._lock:
                request = self._quick.take(newest=newest)
                if request is None:
                    self._free_quick_places.append(newest)
                    return
            try:
                reply = self._start(request, first_try=True).receive()
            except Exception as error:
                self._finish(request, error)
                continue
            if reply is None:
                self._move_to_slow_lane(request)
            else:
                self._finish(request, reply)

    def _move_to_slow_lane(self, request: Request) -> None:
        with self._lock:
            if len(self._running_slowly) < self._slow_places or self._make_room(request.owner):
                self._run_slowly(request)
                return
        self._wait_for_slow_place(request)

    def _make_room(self, owner: str) -> bool:
        """A place can be held for minutes, so an owner's only slow drawing takes one from an owner with several."""
        counts = Counter({waiter: len(theirs) for waiter, theirs in self._slow.waiting.items()})
        counts.update(running.owner for running in self._running_slowly)
        crowding = [running for running in self._running_slowly if counts[running.owner] > 1 and running.child]
        if counts[owner] or not crowding:
            return False
        displaced = crowding[-1]  # it has the least work to lose
        self._running_slowly.remove(displaced)
        assert displaced.child
        displaced.child.process.kill()
        return True

    def _run_slowly(self, request: Request) -> None:
        self._running_slowly.append(request)
        threading.Thread(target=self._serve_slow, args=[request], daemon=True).start()

    def _serve_slow(self, request: Request) -> None:
        outcome: bytes | Exception | None
        try:
            child = request.child or self._start(request, first_try=False)
            if request.gives_way:
                child.slow_down()
            outcome = child.receive()
        except Exception as error:
            outcome = error
        assert outcome is not None
        with self._lock:
            displaced = request not in self._running_slowly
            if not displaced:
                self._running_slowly.remove(request)
        if displaced:
            self._wait_for_slow_place(request)
        else:
            self._finish(request, outcome)
            self._fill_slow_places()

    def _wait_for_slow_place(self, request: Request) -> None:
        with self._lock:
            child, request.child = request.child, None
            if not request.reply.cancelled():
                self._slow.add(request)
        assert child
        child.stop()
        self._fill_slow_places()

    def _fill_slow_places(self) -> None:
        with self._lock:
            while len(self._running_slowly) < self._slow_places and (request := self._slow.take()):
                self._run_slowly(request)

    def _start(self, request: Request, *, first_try: bool) -> Child:
        child = self._idle_child() or Child(self._program)
        with self._lock:
            request.child = child
            if request.reply.cancelled():
                child.process.kill()
        child.send(request.body, first_try=first_try)
        return child

    def _idle_child(self) -> Child | None:
        with self._lock:
            while self._idle:
                child = self._idle.pop()
                if child.process.poll() is None:
                    return child
                child.stop()
        return None

    def _finish(self, request: Request, outcome: bytes | Exception) -> None:
        with self._lock:
            child, request.child = request.child, None
            healthy = isinstance(outcome, bytes) and not request.reply.cancelled()
            # A process cannot get its priority back.
            if child and healthy and not child.slowed and len(self._idle) < self._most_idle:
                self._idle.append(child)
                child = None
        if child:
            child.stop()
        if not isinstance(outcome, bytes | Refusal | RenderFault):
            outcome = RenderFault(f"{self._program.activity} failed: {outcome}")
        request.settle(outcome)
