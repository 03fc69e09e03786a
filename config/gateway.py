"""Stands between the server's event loop and Django's few threads, so that a slow client holds none of them.

Django's own ASGI handler would start a thread and a database connection for each request, and read whole exports
into memory. So Django stays a WSGI application, and gets each request only once its body has arrived.
"""

import asyncio
import json
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import unquote_to_bytes

from config.middleware import LARGEST_BODY, UNREADABLE_CHARSET, has_readable_charset

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

# Each thread holds a database connection.
THREADS = 6
# A body gets this long to arrive, and a second more for each so many bytes.
BODY_SECONDS = 20
BODY_BYTES_A_SECOND = 32_000
BODY_MEMORY_BYTES = 64_000
# A response up to this size is handed over whole. A larger one keeps its thread, and each part has a deadline.
PART_BYTES = 2_000_000
PART_SECONDS = 120


class WebGateway:
    """An ASGI application around a WSGI one."""

    def __init__(self, application: Callable[..., Any]) -> None:
        self.application = application
        self.threads = ThreadPoolExecutor(THREADS)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        environ = environ_of(scope)
        # Django decodes the query by this charset before any middleware could object.
        if not has_readable_charset(environ.get("CONTENT_TYPE", "")):
            await refuse(send, 415, UNREADABLE_CHARSET)
            return
        with SpooledTemporaryFile(BODY_MEMORY_BYTES) as body:
            try:
                await read_body(receive, int(environ.get("CONTENT_LENGTH", 0)), body)
            except (TimeoutError, EOFError):
                await refuse(send, 408, "The request did not arrive in time. Send it again.")
                return
            environ["wsgi.input"] = body
            await Response(receive, send).run(self.application, environ, self.threads)


class Response:
    """Takes a WSGI response from its thread to the client."""

    def __init__(self, receive: Receive, send: Send) -> None:
        self.receive = receive
        self.send = send
        self.loop = asyncio.get_running_loop()
        self.head: Message | None = None
        self.hang_up: asyncio.Task[None] | None = None

    async def run(self, application: Callable[..., Any], environ: Message, threads: ThreadPoolExecutor) -> None:
        try:
            with suppress(TimeoutError, EOFError):  # The client stopped reading, or left.
                last = await self.loop.run_in_executor(threads, self.produce, application, environ)
                await self.send_part(last, more=False)
        finally:
            if self.hang_up:
                self.hang_up.cancel()

    def start_response(self, status: str, headers: list[tuple[str, str]]) -> None:
        encoded = [(name.encode("latin-1"), value.strip().encode("latin-1")) for name, value in headers]
        self.head = {"type": "http.response.start", "status": int(status[:3]), "headers": encoded}

    def produce(self, application: Callable[..., Any], environ: Message) -> bytes:
        """Stays in one thread, since a stream reads from that thread's connection. Returns the last part, unsent."""
        part = bytearray()
        with closing(application(environ, self.start_response)) as chunks:
            for chunk in chunks:
                if len(part) > PART_BYTES:
                    asyncio.run_coroutine_threadsafe(self.send_early(bytes(part)), self.loop).result()
                    part.clear()
                part += chunk
        return bytes(part)

    async def send_early(self, part: bytes) -> None:
        # Granian drops what is sent to a client that has left, so an export would otherwise be made to its end.
        self.hang_up = self.hang_up or asyncio.create_task(self.wait_for_hang_up())
        await asyncio.wait_for(self.send_part(part, more=True), PART_SECONDS)
        if self.hang_up.done():
            raise EOFError

    async def wait_for_hang_up(self) -> None:
        while (await self.receive())["type"] != "http.disconnect":
            pass

    async def send_part(self, part: bytes, *, more: bool) -> None:
        if self.head:
            await self.send(self.head)
            self.head = None
        await self.send({"type": "http.response.body", "body": part, "more_body": more})


def environ_of(scope: Message) -> Message:
    environ = {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": scope["client"][0],
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.errors": sys.stderr,
    }
    for raw_name, raw_value in scope["headers"]:
        name, value = raw_name.decode("latin-1"), raw_value.decode("latin-1")
        # Or X_Forwarded_For, which a proxy passes on, would be read as X-Forwarded-For.
        if "_" in name:
            continue
        key = name.upper().replace("-", "_")
        if key in {"CONTENT_LENGTH", "CONTENT_TYPE"}:
            environ[key] = value
        else:
            key = f"HTTP_{key}"
            environ[key] = f"{environ[key]},{value}" if key in environ else value
    return environ


async def read_body(receive: Receive, length: int, body: IO[bytes]) -> None:
    """One that is too large, or has no length, is left unread for the middleware to refuse."""
    if not 0 < length <= LARGEST_BODY:
        return
    async with asyncio.timeout(BODY_SECONDS + length / BODY_BYTES_A_SECOND):
        more = True
        while more:
            message = await receive()
            body.write(message.get("body", b""))
            more = message.get("more_body", False)
    if body.tell() < length:
        raise EOFError
    body.seek(0)


async def refuse(send: Send, status: int, detail: str) -> None:
    headers = [(b"content-type", b"application/json"), (b"connection", b"close")]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": json.dumps({"detail": detail}).encode()})
