"""Every paid call of a run waits here for a place and a reservation."""

import asyncio
import time
from contextlib import suppress
from weakref import WeakValueDictionary

from jobs.database import db
from jobs.shared import worker_is_stopping
from leaderboard.runs import ledger
from leaderboard.runs.errors import Halted
from leaderboard.runs.models import Call, Run

TICK_SECONDS = 0.03
LOOK_AGAIN_SECONDS = 0.25
WRITE_OFF_SECONDS = 2
# Draws go first, because each has a render and verdicts still behind it. Verdicts keep a share, so scores flow.
VERDICT_SHARE = 1 / 8


class Gate:
    """One worker's waiting calls for one run. Each tick settles and admits in one transaction."""

    open: WeakValueDictionary[tuple[asyncio.AbstractEventLoop, int], "Gate"] = WeakValueDictionary()

    def __init__(self, run: Run) -> None:
        self.run = run
        self.waiting: dict[str, dict[asyncio.Future[None], Call]] = {purpose: {} for purpose in Call.Purpose}
        self.landed: list[Call] = []
        self.judging = 0
        self.booked = asyncio.Event()
        self.loop_task: asyncio.Task[None] | None = None
        self.full_until = 0.0
        self.written_off_at = 0.0

    @classmethod
    def of(cls, run: Run) -> "Gate":
        gate = cls.open.setdefault((asyncio.get_running_loop(), run.pk), cls(run))
        gate.run = run
        return gate

    def enter(self, call: Call) -> asyncio.Future[None]:
        """A future that is done once the call may be sent, or that raises Halted."""
        turn = asyncio.get_running_loop().create_future()
        self.waiting[call.purpose][turn] = call
        self.wake()
        return turn

    def land(self, call: Call) -> asyncio.Event:
        """Free the call's place. The event is set once its bill is stored."""
        self.landed.append(call)
        self.judging -= call.purpose == Call.Purpose.JUDGE
        self.wake()
        return self.booked

    def wake(self) -> None:
        if not self.loop_task or self.loop_task.done():
            self.loop_task = asyncio.create_task(self.loop())

    async def loop(self) -> None:
        while self.landed or any(self.waiting.values()):
            if self.landed or time.monotonic() > self.full_until:
                await self.tick()
            await asyncio.sleep(TICK_SECONDS)

    def line(self) -> list[tuple[asyncio.Future[None], Call]]:
        """The waiting calls, in the order in which they get places."""
        waiting = {purpose: list(calls.items()) for purpose, calls in self.waiting.items()}
        verdicts = waiting[Call.Purpose.JUDGE]
        share = max(1, int(self.run.places * VERDICT_SHARE))
        owed = max(0, share - self.judging)
        return waiting[Call.Purpose.TRIAL] + verdicts[:owed] + waiting[Call.Purpose.DRAW] + verdicts[owed:]

    async def tick(self) -> None:
        line = [] if worker_is_stopping() else self.line()
        landed, self.landed = self.landed, []
        booked, self.booked = self.booked, asyncio.Event()
        try:
            if time.monotonic() - self.written_off_at > WRITE_OFF_SECONDS:
                self.written_off_at = time.monotonic()
                await db(ledger.write_off, self.run.pk)
            admitted = await db(ledger.exchange, self.run.pk, landed, [call for _, call in line])
        except Exception as error:
            self.turn_away(error)
            return
        finally:
            booked.set()
        self.admit(line, admitted or [])
        if admitted is None or worker_is_stopping():
            self.turn_away(Halted())
        elif len(admitted) < len(line):
            # Only a landing, here or in another worker, can make room.
            self.full_until = time.monotonic() + LOOK_AGAIN_SECONDS
        else:
            self.full_until = 0

    def admit(self, line: list[tuple[asyncio.Future[None], Call]], admitted: list[Call]) -> None:
        turns = {id(call): turn for turn, call in line}
        for call in admitted:
            turn = turns[id(call)]
            del self.waiting[call.purpose][turn]
            self.judging += call.purpose == Call.Purpose.JUDGE
            if turn.cancelled():
                call.state, call.charge = Call.State.UNBILLED, 0
                self.land(call)
            else:
                turn.set_result(None)

    def turn_away(self, error: Exception) -> None:
        for waiting in self.waiting.values():
            for turn in waiting:
                with suppress(asyncio.InvalidStateError):
                    turn.set_exception(error)
            waiting.clear()
