"""Every paid call of a run waits here for a place and a reservation."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from weakref import WeakValueDictionary

from jobs.database import db
from jobs.models import Job
from jobs.shared import worker_is_stopping
from leaderboard.runs import control, ledger
from leaderboard.runs.errors import Halted
from leaderboard.runs.models import Call, Run, Slot
from scoring.provider import client
from scoring.provider.billing import cost_of, worst_case
from scoring.provider.catalogue import listing_of
from scoring.provider.errors import CallFailed, PassingFault, ProviderBlocked
from scoring.provider.questions import Question
from scoring.provider.replies import Reply

BEAT_SECONDS = 0.03
LOOK_AGAIN_SECONDS = 0.25
WRITE_OFF_SECONDS = 2
# Draws go first, because each has a render and verdicts still behind it. Verdicts keep a share, so scores flow.
VERDICT_SHARE = 1 / 8


class Gate:
    """One worker's waiting calls for one run. Each beat settles and admits in one transaction."""

    open: WeakValueDictionary[tuple[asyncio.AbstractEventLoop, int], "Gate"] = WeakValueDictionary()

    def __init__(self, run: Run) -> None:
        self.run = run
        self.waiting: dict[str, dict[asyncio.Future[None], Call]] = {purpose: {} for purpose in Call.Purpose}
        self.landed: list[Call] = []
        self.judging = 0
        self.booked = asyncio.Event()
        self.keeper: asyncio.Task[None] | None = None
        self.full_until = self.written_off_at = 0.0

    @classmethod
    def of(cls, run: Run) -> "Gate":
        gate = cls.open.setdefault((asyncio.get_running_loop(), run.pk), cls(run))
        gate.run = run
        return gate

    def enter(self, call: Call) -> asyncio.Future[None]:
        """A future that is done once the call may be sent, or that raises Halted."""
        turn = asyncio.get_running_loop().create_future()
        self.waiting[call.purpose][turn] = call
        self.stir()
        return turn

    def land(self, call: Call) -> asyncio.Event:
        """Free the call's place. The event is set once its bill is stored."""
        self.landed.append(call)
        self.judging -= call.purpose == Call.Purpose.JUDGE
        self.stir()
        return self.booked

    def stir(self) -> None:
        if not self.keeper or self.keeper.done():
            self.keeper = asyncio.create_task(self.keep())

    async def keep(self) -> None:
        while self.landed or any(self.waiting.values()):
            if self.landed or time.monotonic() > self.full_until:
                await self.beat()
            await asyncio.sleep(BEAT_SECONDS)

    def line(self) -> list[tuple[asyncio.Future[None], Call]]:
        draws, verdicts = (list(islice(waiting.items(), self.run.concurrency)) for waiting in self.waiting.values())
        owed = max(0, max(1, int(self.run.concurrency * VERDICT_SHARE)) - self.judging)
        return verdicts[:owed] + draws + verdicts[owed:]

    async def beat(self) -> None:
        landed, booked, line = self.landed, self.booked, [] if worker_is_stopping() else self.line()
        self.landed, self.booked = [], asyncio.Event()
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
        else:
            self.full_until = time.monotonic() + LOOK_AGAIN_SECONDS if len(admitted) < len(line) else 0

    def admit(self, line: list[tuple[asyncio.Future[None], Call]], admitted: list[Call]) -> None:
        turns = {call.pk: turn for turn, call in line}
        for call in admitted:
            turn = turns[call.pk]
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


@dataclass
class Meter:
    """One job's way to the provider. Leaving the context waits until its bills are stored."""

    job: Job
    slot: Slot
    purpose: str
    booked: asyncio.Event | None = None

    async def __aenter__(self) -> "Meter":
        self.gate = Gate.of(self.slot.run)
        return self

    async def __aexit__(self, *exception: object) -> None:
        if self.booked:
            await self.booked.wait()

    async def ask(self, question: Question) -> Reply:
        """One try, within the run's concurrency and budget. Raises Halted, PassingFault or CallFailed."""
        listing = await listing_of(question.model)
        call = Call(run_id=self.slot.run_id, job=self.job.pk, lease=self.job.attempt, suite=self.slot.suite)
        call.purpose, call.model, call.effort = self.purpose, question.model, question.effort
        call.charge = worst_case(question, listing)
        await self.gate.enter(call)
        call.state = Call.State.LOST
        try:
            reply = await client.ask(question)
        except (CallFailed, PassingFault) as error:
            if not (isinstance(error, PassingFault) and error.lost):
                call.state, call.charge = Call.State.UNBILLED, 0
            if isinstance(error, ProviderBlocked):
                # Before its place is freed, so that no other call takes it.
                await db(control.pause, self.slot.run, str(error))
                raise Halted from error
            raise
        else:
            # An error that refuses the prompt is not billed. Any other reply without a bill counts in full.
            cost = 0 if reply.finish == "refusal" else cost_of(reply, question, listing)
            call.state, call.charge = Call.State.BILLED, call.charge if cost is None else cost
            call.prompt_tokens, call.completion_tokens = reply.prompt_tokens, reply.completion_tokens
            return reply
        finally:
            self.booked = self.gate.land(call)
