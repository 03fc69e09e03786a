"""Chat completions from OpenRouter or any OpenAI-compatible server."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from scoring.provider.catalogue import Listing, listing_of
from scoring.provider.errors import CallFailed, PassingFault, RequestRejected
from scoring.provider.providers import Provider, provider_of, split_model
from scoring.provider.questions import Question, amended, messages_for, parameters_for, recorded
from scoring.provider.replies import Reply, read_reply
from scoring.provider.transport import send

QUICK_TRIES = 4
LONGEST_PAUSE_SECONDS = 5
MOST_LOST_CALLS = 2
# Ollama serves one call at a time, and a call that waits in its queue would use up its deadline there.
LOCAL_CONCURRENCY = 1
LOCAL_DEADLINE_SECONDS = 1200

Ask = Callable[[Question], Awaitable[Reply]]
places: WeakValueDictionary[tuple[asyncio.AbstractEventLoop, str], asyncio.Semaphore] = WeakValueDictionary()


def is_local(provider: Provider, listing: Listing) -> bool:
    """Whether the model runs on the operator's own hardware, and not behind a nearby gateway to a seller."""
    return provider.on_this_network and not listing.sold


def concurrency_of(provider: Provider, listing: Listing) -> int | None:
    return provider.concurrency or (LOCAL_CONCURRENCY if is_local(provider, listing) else None)


async def complete(question: Question, listing: Listing) -> Reply:
    """One try, at once. Raises ProviderError."""
    provider = provider_of(question.model)
    seconds = provider.deadline or (LOCAL_DEADLINE_SECONDS if is_local(provider, listing) else question.seconds)
    body = {"model": split_model(question.model)[1], "messages": messages_for(question)}
    parameters = parameters_for(question, listing)
    while True:
        began = time.monotonic()
        response = await send(provider, "/chat/completions", {**body, **parameters}, seconds=seconds)
        try:
            reply = read_reply(provider, question.model, response)
        except RequestRejected as rejection:
            # Most servers can tell us their limits only this way, and they bill nothing for it.
            if not (others := amended(parameters, question, rejection)):
                raise
            parameters = others
        else:
            return replace(reply, seconds=round(time.monotonic() - began, 3), parameters=recorded(parameters))


async def ask(question: Question) -> Reply:
    """One try, once this process has fewer calls in flight than the provider's limit."""
    provider, listing = provider_of(question.model), await listing_of(question.model)
    if not (limit := concurrency_of(provider, listing)):
        return await complete(question, listing)
    async with places.setdefault((asyncio.get_running_loop(), provider.name), asyncio.Semaphore(limit)):
        return await complete(question, listing)


@dataclass
class LossLimit:
    """Asks one question until too many calls are lost. Each may have been billed in full, so it is not bought again."""

    ask: Ask
    lost: int = 0
    on_loss: Callable[[PassingFault], Awaitable[object]] | None = None

    async def __call__(self, question: Question) -> Reply:
        summary = f"{MOST_LOST_CALLS} calls to {question.model} brought no answer, and each may have been billed."
        if self.lost >= MOST_LOST_CALLS:
            raise CallFailed(summary)
        try:
            return await self.ask(question)
        except PassingFault as fault:
            self.lost += fault.lost
            if fault.lost and self.on_loss:
                await self.on_loss(fault)
            if self.lost >= MOST_LOST_CALLS:
                raise CallFailed(f"{summary}\n{fault}") from fault
            raise


async def persist(ask: Ask, question: Question) -> Reply:
    """Ride out a blip in place. A longer fault is raised, for the job to back off."""
    for number in range(QUICK_TRIES - 1):
        try:
            return await ask(question)
        except PassingFault as fault:
            if fault.after > LONGEST_PAUSE_SECONDS:
                raise
            await asyncio.sleep(max(fault.after, 0.2 * 2**number * random.uniform(0.5, 1)))
    return await ask(question)
