"""A run's way to the providers: each call is reserved for, sent and booked."""

import asyncio
from dataclasses import dataclass
from typing import Self

from jobs.database import db
from jobs.models import Job
from leaderboard.runs import control
from leaderboard.runs.errors import Halted
from leaderboard.runs.gate import Gate
from leaderboard.runs.models import Call, Run
from scoring.provider import billing, client
from scoring.provider.catalogue import Listing, listing_of
from scoring.provider.errors import ProviderBlocked, ProviderError
from scoring.provider.providers import provider_of
from scoring.provider.questions import Question
from scoring.provider.replies import Reply


def book_reply(call: Call, reply: Reply, question: Question, listing: Listing) -> None:
    cost, listed = billing.cost_of(reply, question, listing), billing.listed_cost(reply, question, listing)
    call.state = Call.State.BILLED
    call.prompt_tokens, call.completion_tokens = reply.prompt_tokens, reply.completion_tokens
    if cost is not None:
        call.charge = cost
        call.markup = cost / listed if listed else None


def book_failure(call: Call, error: ProviderError) -> None:
    if (cost := billing.cost_of_failure(error)) is not None:
        call.state = Call.State.WASTED if cost else Call.State.UNBILLED
        call.charge = cost


@dataclass
class Meter:
    """One job's calls. Leaving the context waits until their bills are stored."""

    job: Job
    run: Run
    suite: str
    purpose: str
    booked: asyncio.Event | None = None
    last_asked: str = ""
    last_failed: str = ""

    async def __aenter__(self) -> Self:
        self.gate = Gate.of(self.run)
        return self

    async def __aexit__(self, *exception: object) -> None:
        if self.booked:
            await self.booked.wait()

    def call_for(self, question: Question, listing: Listing) -> Call:
        call = Call(
            run_id=self.run.pk,
            job=self.job.pk,
            lease=self.job.attempt,
            suite=self.suite,
            purpose=self.purpose,
            model=question.model,
            effort=question.effort,
            charge=billing.worst_case(question, listing),
        )
        provider = provider_of(question.model)
        # A concurrency that the operator gave the run comes before our caution with local servers.
        call.limit = provider.concurrency if self.run.concurrency else client.concurrency_of(provider, listing)
        return call

    async def ask(self, question: Question) -> Reply:
        """One try, within the run's concurrency and budget. Raises Halted or ProviderError."""
        self.last_asked = question.model
        listing = await listing_of(question.model, self.run.prices)
        if billing.lacks_price(question.model, listing):
            raise ProviderBlocked(f"{question.model} has no price, so no budget can hold. Resume the run with --price.")
        call = self.call_for(question, listing)
        await self.gate.enter(call)
        # Until something says otherwise, as when the worker is stopped in mid-call.
        call.state = Call.State.LOST
        try:
            reply = await client.complete(question, listing)
        except ProviderError as error:
            self.last_failed = question.model
            book_failure(call, error)
            if isinstance(error, ProviderBlocked):
                # Before its place is freed, so that no other call takes it.
                await db(control.pause, self.run, str(error), resumes_itself=True)
                await db(control.set_tried, self.run, question.model, passed=False)
                raise Halted from error
            raise
        else:
            book_reply(call, reply, question, listing)
            return reply
        finally:
            self.booked = self.gate.land(call)
