"""A scriptable OpenAI-compatible server on loopback.

Put steps in `script`; each call takes the next. A step is text (the reply's content), a dict (sent as JSON text), a
`Raw` response, or a function of the request that returns one of those. When the script is empty, `default` answers.
A run's trials of its judges are kept apart, in `trials`, and `trial_answer` answers them.
A completion is streamed when the request asks for that. `tests.support.profiles` has the ways of real servers.
"""

import base64
import json
import struct
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.drawings import drawing

JUDGES = ["google/gemini-3.5-flash", "x-ai/grok-4.3", "qwen/qwen3-vl-235b-a22b-instruct"]
MODELS = ["acme/small", "acme/large", "other/medium"]
COST = 0.001


@dataclass
class Raw:
    status: int = 200
    body: object = b""
    headers: dict = field(default_factory=dict)
    drip_seconds: float = 0


HANG_UP = Raw(status=0)
DONE = b"data: [DONE]\n\n"


@dataclass
class Events:
    """A stream. Each item is a chunk, bytes to send as they are, or a number of seconds to wait."""

    items: list


def delta(finish=None, **fields):
    return {"choices": [{"delta": fields, "finish_reason": finish}]}


def as_events(body, with_usage):
    choice = dict(body["choices"][0])
    message = choice.pop("message", {})
    content = message.get("content")
    pieces = [content[:7], content[7:]] if isinstance(content, str) else [content]
    opening = {name: value for name, value in body.items() if name not in {"choices", "usage"}}
    return Events(
        [
            b": processing\n\n",
            {**opening, **delta(role="assistant", refusal=message.get("refusal"))},
            *(delta(content=piece) for piece in pieces),
            {"choices": [{"delta": {}, **choice}]},
            *([{"choices": [], "usage": body.get("usage")}] if with_usage else []),
            DONE,
        ]
    )


def error(status, message="No.", headers=None, **fields):
    return Raw(status, {"error": {"code": status, "message": message, **fields}}, headers or {})


def completion(content, finish="stop", **fields):
    choice = {"finish_reason": finish, "message": {"role": "assistant", "content": content}}
    usage = {"prompt_tokens": 100, "completion_tokens": 50, "cost": COST}
    return Raw(body={"id": "gen-1", "provider": "Fake", "choices": [choice], "usage": usage, **fields})


def pelican_verdict(points=(10, 10, 15, 10, 5), reason="Seen.", **fields):
    names = ["pelican", "bicycle", "riding", "mechanics", "composition"]
    marks = {name: {"reason": reason, "points": value} for name, value in zip(names, points, strict=True)}
    return {**marks, "confidence": 80, "comment": "It wobbles.", "unsafe": False, "instructions": False, **fields}


def listing(model, **fields):
    return {
        "id": model,
        "name": model,
        "context_length": 200_000,
        "architecture": {"input_modalities": ["text", "image"]},
        "pricing": {"prompt": "0.000001", "completion": "0.000002"},
        "top_provider": {"max_completion_tokens": 64_000},
        "supported_parameters": ["temperature", "max_tokens", "reasoning", "response_format", "structured_outputs"],
        **fields,
    }


def is_completion(answer):
    whole = isinstance(answer, Raw) and answer.status == 200 and not answer.drip_seconds
    return whole and isinstance(answer.body, dict) and "choices" in answer.body


def is_judging(request):
    return isinstance(request["messages"][-1]["content"], list)


def is_trial(request):
    """Only a trial's picture is 256 pixels square."""
    if not is_judging(request):
        return False
    url = request["messages"][-1]["content"][-1]["image_url"]["url"]
    return base64.b64decode(url.partition(",")[2][:32])[16:] == struct.pack(">II", 256, 256)


def valid_verdict(request):
    schema = json.loads(request["messages"][0]["content"].rpartition("\n")[2])
    return pelican_verdict() if "riding" in schema["properties"] else filled(schema)


def filled(schema):
    """A verdict for a flat schema: 7 on every axis, and the first of every choice."""
    values = {"number": 7, "integer": 7, "boolean": False, "string": "Seen."}
    return {name: part.get("enum", [values[part["type"]]])[0] for name, part in schema["properties"].items()}


class FakeProvider(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.models = [listing(model) for model in JUDGES + MODELS]
        self.script = deque()
        self.requests = []
        self.headers = []
        self.trials = []
        self.delay = 0
        self.lock = threading.Lock()
        self.in_flight = self.peak_in_flight = 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Tests kill clients on purpose."""

    def default(self, request):
        if not is_judging(request):
            return drawing(next(index for index, seen in enumerate(self.requests) if seen is request))
        return valid_verdict(request)

    def trial_answer(self, request):
        return valid_verdict(request)

    def catalogue(self, path, headers):
        return Raw(body={"data": self.models})

    def objection(self, path, request):
        """An error for a request that this kind of server would not take. It uses no step of the script."""

    def answer(self, request, headers):
        with self.lock:
            if is_trial(request):
                self.trials.append(request)
                step = self.trial_answer
            else:
                self.requests.append(request)
                self.headers.append(headers)
                step = self.script.popleft() if self.script else self.default
            self.in_flight += 1
            self.peak_in_flight = max(self.peak_in_flight, self.in_flight)
        try:
            time.sleep(self.delay)
            step = step(request) if callable(step) else step
        finally:
            with self.lock:
                self.in_flight -= 1
        if isinstance(step, Raw | Events):
            return step
        return completion(step if isinstance(step, str) else json.dumps(step), model=request["model"])


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *args):
        pass

    def do_GET(self):
        self.send(self.server.catalogue(self.path, dict(self.headers)))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = self.server.objection(self.path, request) or self.server.answer(request, dict(self.headers))
        if request.get("stream") and is_completion(answer):
            answer = as_events(answer.body, request.get("stream_options", {}).get("include_usage"))
        with suppress(ConnectionError):
            self.stream(answer) if isinstance(answer, Events) else self.send(answer)

    def stream(self, events):
        self.close_connection = True
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for item in events.items:
            if isinstance(item, int | float):
                time.sleep(item)
            else:
                self.wfile.write(item if isinstance(item, bytes) else f"data: {json.dumps(item)}\n\n".encode())

    def send(self, raw):
        if raw is HANG_UP:
            self.close_connection = True
            return
        body = raw.body if isinstance(raw.body, bytes) else json.dumps(raw.body).encode()
        drips = int(raw.drip_seconds * 20)
        with suppress(ConnectionError):
            self.send_response(raw.status)
            for name, value in {"Content-Length": len(body) + drips, **raw.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            for _ in range(drips):
                self.wfile.write(b" ")
                time.sleep(0.05)
            self.wfile.write(body)
