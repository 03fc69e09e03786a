"""Putting a streamed chat completion together, into the shape of one that was sent whole."""

import json
from typing import Any

from scoring.provider.values import first, items, mapping


def text_of(content: Any) -> str:
    """A message's content is a string, a list of parts, or null."""
    if isinstance(content, list):
        parts = [part for part in map(mapping, content) if part.get("type", "text") == "text"]
        return "".join(str(part.get("text") or "") for part in parts)
    return str(content or "")


class Stream:
    """Server-sent events, fed as they arrive. Reasoning is counted and dropped."""

    def __init__(self) -> None:
        self.unfinished_line = bytearray()
        self.fields: dict[str, Any] = {}
        self.choice: dict[str, Any] = {}
        self.content: list[str] = []
        self.refusal: list[str] = []
        self.written = 0
        self.kept_alive = False
        self.done = False

    @property
    def size(self) -> int:
        return self.written + len(self.unfinished_line)

    @property
    def complete(self) -> bool:
        return self.done or bool(self.choice.get("finish_reason") or self.fields.get("error"))

    def feed(self, data: bytes) -> None:
        *lines, rest = data.split(b"\n")
        for line in lines:
            self.read_line(bytes(self.unfinished_line + line))
            self.unfinished_line.clear()
        self.unfinished_line += rest

    def read_line(self, line: bytes) -> None:
        name, colon, value = line.strip().partition(b":")
        if colon and not name:
            self.kept_alive = True
        elif name == b"data" and value.strip() == b"[DONE]":
            self.done = True
        elif name == b"data" and value:
            self.read_chunk(mapping(json.loads(value)))

    def read_chunk(self, chunk: dict[str, Any]) -> None:
        choice = first(chunk.get("choices"))
        delta = mapping(choice.get("delta"))
        self.fields |= {name: value for name, value in chunk.items() if value}
        self.choice |= {name: value for name, value in choice.items() if value}
        for name, parts in ("content", self.content), ("refusal", self.refusal):
            if text := text_of(delta.get(name)):
                parts.append(text)
                self.written += len(text)
        thought = delta.get("reasoning") or delta.get("reasoning_content")
        self.written += len(text_of(thought)) + len(items(delta.get("reasoning_details")))

    def whole(self) -> dict[str, Any]:
        message = {"content": "".join(self.content), "refusal": "".join(self.refusal)}
        return {**self.fields, "choices": [{**self.choice, "message": message}]}
