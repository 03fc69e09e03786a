"""What an inspection process does, and the messages that it exchanges with its parent."""

import json
from dataclasses import asdict

from scoring.svg.drawing import Drawing, read_drawing
from scoring.svg.findings import Finding
from scoring.svg.geometry import Size
from scoring.svg.refusal import Refusal

# Text is told from bytes, because an encoding that text declares means nothing.
TEXT, BYTES = b"T", b"B"


def write_request(raw: bytes | str) -> bytes:
    return TEXT + raw.encode(errors="replace") if isinstance(raw, str) else BYTES + raw


def work(request: bytes) -> bytes:
    kind, raw = request[:1], request[1:]
    try:
        reply = asdict(read_drawing(raw.decode() if kind == TEXT else raw))
    except Refusal as refusal:
        reply = {"refusal": refusal.args}
    return json.dumps(reply).encode()


def read_reply(reply: bytes) -> Drawing:
    fields = json.loads(reply)
    if "refusal" in fields:
        raise Refusal(*fields["refusal"])
    fields["findings"] = tuple(Finding(**finding) for finding in fields["findings"])
    fields["size"] = Size(*fields["size"])
    return Drawing(**fields)
