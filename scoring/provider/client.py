"""Chat completions from OpenRouter or any OpenAI-compatible server."""

import asyncio
import base64
import random
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings

from scoring.hashing import digest
from scoring.provider.catalogue import Listing, listing_of
from scoring.provider.errors import ParameterRejected, PassingFault
from scoring.provider.replies import Reply, read_reply
from scoring.provider.transport import send

OUTPUT_CAP = 32_000
QUICK_TRIES = 4
LONGEST_PAUSE_SECONDS = 5
OPTIONAL = {"max_tokens", "temperature", "response_format"}


@dataclass(frozen=True)
class Question:
    model: str
    system: str
    prompt: str
    images: tuple[bytes, ...] = ()
    schema: dict[str, Any] | None = None
    temperature: float | None = None
    effort: str = ""
    max_tokens: int = OUTPUT_CAP
    seconds: float = 1200


Ask = Callable[[Question], Awaitable[Reply]]


def provider_name() -> str:
    """A name that is safe to publish: a private server's address is not."""
    host = urlsplit(settings.PROVIDER_URL).hostname
    return "openrouter" if host == "openrouter.ai" else f"custom-{digest(host)[:8]}"


def output_cap(question: Question, listing: Listing) -> int:
    # The prompt shares the context window with the reply.
    prompt_tokens = len(question.system + question.prompt) // 2 + 2000 * len(question.images) + 100
    room = listing.context and max(listing.context - prompt_tokens, 256)
    return min(cap for cap in (question.max_tokens, listing.max_output, room) if cap)


def parameters_for(question: Question, listing: Listing) -> dict[str, Any]:
    parameters: dict[str, Any] = {"max_tokens": output_cap(question, listing)}
    if question.temperature is not None and listing.takes("temperature"):
        parameters["temperature"] = question.temperature
    if question.effort and listing.parameters is None:
        parameters["reasoning_effort"] = question.effort
    elif question.effort:
        parameters["reasoning"] = {"effort": question.effort}
    if question.schema and listing.takes("structured_outputs"):
        schema = {"name": "verdict", "strict": True, "schema": question.schema}
        parameters["response_format"] = {"type": "json_schema", "json_schema": schema}
    return parameters


def data_url(image: bytes) -> str:
    kind = "jpeg" if image.startswith(b"\xff\xd8") else "png"
    return f"data:image/{kind};base64,{base64.b64encode(image).decode()}"


def messages_for(question: Question) -> list[dict[str, Any]]:
    urls = [data_url(image) for image in question.images]
    parts = [{"type": "text", "text": question.prompt}, *({"type": "image_url", "image_url": {"url": u}} for u in urls)]
    return [
        *([{"role": "system", "content": question.system}] if question.system else []),
        {"role": "user", "content": parts if urls else question.prompt},
    ]


async def ask(question: Question) -> Reply:
    """One try. Raises PassingFault or CallFailed."""
    parameters = parameters_for(question, await listing_of(question.model))
    while True:
        began = time.monotonic()
        body = {"model": question.model, "messages": messages_for(question), **parameters}
        try:
            reply = read_reply(*await send("POST", "/chat/completions", json=body, seconds=question.seconds))
        except ParameterRejected as error:
            # A server with no list of parameters can only tell us this way, and it bills nothing for it.
            if error.parameter not in OPTIONAL & parameters.keys():
                raise
            value = parameters.pop(error.parameter)
            if error.parameter == "max_tokens":
                parameters["max_completion_tokens"] = value
        else:
            if "response_format" in parameters:
                parameters["response_format"] = "json_schema"
            return replace(reply, seconds=round(time.monotonic() - began, 3), parameters=parameters)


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
