"""Reads a model's answer out of the JSON in which an API or the `llm` command saved it."""

import json
import re
from typing import Any

from scoring.svg.refusal import Refusal

# The fields that lead towards the answer, in the order in which they are tried.
FIELDS = (
    "choices",  # OpenAI's chat completions, and the many that copy them
    "candidates",  # Gemini
    "response",  # llm, Ollama, batch results
    "body",
    "result",
    "output",  # OpenAI's responses, Bedrock
    "message",
    "content",  # Anthropic
    "parts",
    "text",
)
ALTERNATIVES = ("choices", "candidates")
REASONING = ("reasoning", "thinking", "redacted_thinking")
ESCAPED_SVG = re.compile(r'<svg \w+=\\"')
MOST_LEVELS = 12


def reply_in(record: Any) -> str | None:
    """The answer in one saved reply, without its reasoning. None if `record` is no such thing."""
    return _text(record, MOST_LEVELS) if isinstance(record, dict) else None


def unwrap(text: str) -> str:
    """The answer if `text` is a saved reply, and otherwise `text` itself."""
    unfenced = text.strip().removeprefix("```json").removesuffix("```").lstrip()
    if not unfenced.startswith(("{", "[")):
        return text
    try:
        saved = json.loads(unfenced)
    except (ValueError, RecursionError):
        if ESCAPED_SVG.search(text):
            message = "The file is broken or cut-off JSON, or several records. Send one saved reply, or the SVG itself."
            raise Refusal("malformed", message) from None
        return text
    records = saved if isinstance(saved, list) else [saved]
    replies = [reply for record in records if (reply := reply_in(record)) is not None]
    if len(replies) > 1:
        raise Refusal("several_replies", f"The file holds {len(replies):,} replies. Send one at a time.")
    return replies[0] if replies else text


def _text(value: Any, levels: int) -> str | None:
    if isinstance(value, str):
        return value
    if not levels:
        return None
    if isinstance(value, list):
        parts = [part for item in value if (part := _text(item, levels - 1)) is not None]
        return "".join(parts) if parts else None
    if not isinstance(value, dict) or value.get("role") in ("user", "system"):
        return None
    if value.get("type") in REASONING or value.get("thought"):
        return ""
    for name in FIELDS:
        inner = value.get(name)
        if name in ALTERNATIVES and isinstance(inner, list):
            inner = inner[:1]
        if (text := _text(inner, levels - 1)) is not None:
            return text
    return "" if value.get("role") == "assistant" else None
