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


class Gateway:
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
            loop = asyncio.get_running_loop()
            with suppress(TimeoutError):  # The client stopped reading.
                await send_all(send, await loop.run_in_executor(self.threads, self.respond, environ, send, loop))

    def respond(self, environ: Message, send: Send, loop: asyncio.AbstractEventLoop) -> list[Message]:
        """Run in one thread to the end, since a stream reads from its connection. Returns what is left to send."""
        unsent: list[Message] = []

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            encoded = [(name.encode("latin-1"), value.strip().encode("latin-1")) for name, value in headers]
            unsent.append({"type": "http.response.start", "status": int(status[:3]), "headers": encoded})

        part = bytearray()
        with closing(self.application(environ, start_response)) as chunks:
            for chunk in chunks:
                if len(part) > PART_BYTES:
                    unsent.append({"type": "http.response.body", "body": bytes(part), "more_body": True})
                    sending = asyncio.wait_for(send_all(send, unsent), PART_SECONDS)
                    asyncio.run_coroutine_threadsafe(sending, loop).result()
                    unsent.clear()
                    part.clear()
                part += chunk
        return [*unsent, {"type": "http.response.body", "body": bytes(part)}]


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


async def send_all(send: Send, messages: list[Message]) -> None:
    for message in messages:
        await send(message)


async def refuse(send: Send, status: int, detail: str) -> None:
    headers = [(b"content-type", b"application/json"), (b"connection", b"close")]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": json.dumps({"detail": detail}).encode()})
