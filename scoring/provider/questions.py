"""A question for a model, and the request that puts it."""

import base64
import re
from dataclasses import dataclass
from typing import Any

from scoring.provider.catalogue import Listing
from scoring.provider.errors import RequestRejected

OUTPUT_CAP = 32_000
# Reasoning comes out of the cap, so the higher efforts need more of it.
EFFORT_CAPS = {"high": 64_000, "xhigh": 128_000, "max": 128_000}
SMALLEST_CAP = 256
# How OpenAI and Anthropic name the most that a model can write, and vLLM its context window.
OUTPUT_LIMIT = re.compile(r"at most (\d+) completion tokens|> (\d+), which is the maximum")
CONTEXT_LIMIT = re.compile(r"(?:maximum context length is |max_model_len=(?:\w+=)?)(\d+)")
# What a call can do without, each with the words by which a server objects to it.
OPTIONAL = {
    "stream_options": "stream_options",
    "stream": r"\bstream\b",
    "temperature": "temperature",
    "response_format": "response_format|schema",
}


@dataclass(frozen=True)
class Question:
    """Without `max_tokens`, the cap fits the effort. `seconds` is the deadline, unless the provider has its own."""

    model: str
    system: str
    prompt: str
    images: tuple[bytes, ...] = ()
    schema: dict[str, Any] | None = None
    temperature: float | None = None
    effort: str = ""
    max_tokens: int | None = None
    seconds: float = 1200


def room_to_answer(question: Question, context: int) -> int:
    """The prompt shares the context window with the reply."""
    prompt_tokens = len(question.system + question.prompt) // 2 + 2000 * len(question.images) + 100
    return max(context - prompt_tokens, SMALLEST_CAP)


def output_cap(question: Question, listing: Listing) -> int:
    wanted = question.max_tokens or EFFORT_CAPS.get(question.effort or listing.default_effort, OUTPUT_CAP)
    room = listing.context and room_to_answer(question, listing.context)
    return min(cap for cap in (wanted, listing.max_output, room) if cap)


def with_enums(schema: Any) -> Any:
    """The schema with each range of integers spelt out, since Anthropic refuses `minimum` and `maximum`."""
    if not isinstance(schema, dict):
        return schema
    if schema.get("type") == "integer" and "maximum" in schema:
        return {"type": "integer", "enum": list(range(int(schema["minimum"]), int(schema["maximum"]) + 1))}
    return {name: with_enums(part) for name, part in schema.items()}


def parameters_for(question: Question, listing: Listing) -> dict[str, Any]:
    parameters: dict[str, Any] = {"max_tokens": output_cap(question, listing)}
    if question.temperature is not None and listing.takes("temperature"):
        parameters["temperature"] = question.temperature
    if question.effort and listing.parameters is None:
        parameters["reasoning_effort"] = question.effort
    elif question.effort:
        parameters["reasoning"] = {"effort": question.effort}
    if question.schema and listing.takes("structured_outputs"):
        schema = {"name": "verdict", "strict": True, "schema": with_enums(question.schema)}
        parameters["response_format"] = {"type": "json_schema", "json_schema": schema}
    # A verdict is short. Anything else may take many minutes.
    if not question.schema:
        parameters |= {"stream": True, "stream_options": {"include_usage": True}}
    # The listed price is one route's, and others can cost several times as much.
    if listing.routed and listing.price:
        parameters["provider"] = {"max_price": {"prompt": listing.price.prompt, "completion": listing.price.completion}}
    return parameters


def amended(parameters: dict[str, Any], question: Question, rejection: RequestRejected) -> dict[str, Any] | None:
    """Parameters that the server may take instead, if there are any. Each amendment asks for less, so they run out."""
    cap_name = "max_tokens" if "max_tokens" in parameters else "max_completion_tokens"
    cap, others = parameters[cap_name], {name: value for name, value in parameters.items() if name != cap_name}
    if found := OUTPUT_LIMIT.search(rejection.said):
        limit = int(found[1] or found[2])
        return {**others, cap_name: limit} if 0 < limit < cap else None
    if found := CONTEXT_LIMIT.search(rejection.said):
        room = room_to_answer(question, int(found[1]))
        # If the cap already seemed to fit, the prompt is longer than it looks.
        lower = room if room < cap else cap // 2
        return {**others, cap_name: lower} if lower >= SMALLEST_CAP else None
    if cap_name == "max_tokens" and (rejection.parameter == cap_name or "max_completion_tokens" in rejection.said):
        return {**others, "max_completion_tokens": cap}
    for name, words in OPTIONAL.items():
        if name in parameters and re.search(words, rejection.parameter or rejection.said):
            # `stream_options` goes with `stream`.
            return {key: value for key, value in parameters.items() if not key.startswith(name)}
    return None


def cap_in(parameters: dict[str, Any]) -> int | None:
    return parameters.get("max_tokens") or parameters.get("max_completion_tokens")


def recorded(parameters: dict[str, Any]) -> dict[str, Any]:
    """Those that can shape the answer, in brief."""
    kept = {name: value for name, value in parameters.items() if name not in {"stream", "stream_options", "provider"}}
    if "response_format" in kept:
        kept["response_format"] = "json_schema"
    return kept


def image_part(image: bytes) -> dict[str, Any]:
    kind = "jpeg" if image.startswith(b"\xff\xd8") else "png"
    return {"type": "image_url", "image_url": {"url": f"data:image/{kind};base64,{base64.b64encode(image).decode()}"}}


def messages_for(question: Question) -> list[dict[str, Any]]:
    parts = [{"type": "text", "text": question.prompt}, *map(image_part, question.images)]
    user = {"role": "user", "content": parts if question.images else question.prompt}
    return [{"role": "system", "content": question.system}, user] if question.system else [user]
