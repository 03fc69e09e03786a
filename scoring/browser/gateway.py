"""The only listener that the judge's browser can reach. Each check gets its own unguessable host name on it."""

import asyncio
import re
import secrets
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from scoring.browser.policy import CONTENT_TYPES, POLICY

Handler = Callable[[bytes, asyncio.StreamReader, asyncio.StreamWriter], Awaitable[None]]
HOST = re.compile(rb"\r\nhost: *([^\r]+)", re.IGNORECASE)


class Gateway:
    port: int
    # The one folder of ours that a confined browser can read.
    folder: Path

    def __init__(self) -> None:
        self._handlers: dict[bytes, Handler] = {}
        self._connections: set[asyncio.Task[None]] = set()
        self._servers: list[asyncio.Server] = []

    @contextmanager
    def host(self, handler: Handler) -> Iterator[str]:
        name = f"{secrets.token_hex(12)}.localhost"
        self._handlers[name.encode()] = handler
        try:
            yield name
        finally:
            del self._handlers[name.encode()]

    @asynccontextmanager
    async def listening(self) -> AsyncIterator["Gateway"]:
        listener = socket.create_server(("127.0.0.1", 0))
        self.port = listener.getsockname()[1]
        await self.also_serve(listener)
        try:
            with TemporaryDirectory(prefix="pelicat-") as folder:
                self.folder = Path(folder)
                yield self
        finally:
            for server in self._servers:
                server.close()
            for connection in self._connections:
                connection.cancel()
            await asyncio.gather(*self._connections, return_exceptions=True)

    async def also_serve(self, listener: socket.socket) -> None:
        self._servers.append(await asyncio.start_server(self._accept, sock=listener))

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        connection = asyncio.create_task(self._serve(reader, writer))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            with suppress(OSError, asyncio.IncompleteReadError, asyncio.LimitOverrunError):
                head = await reader.readuntil(b"\r\n\r\n")
                if (host := HOST.search(head)) and (handler := self._handlers.get(host[1])):
                    await handler(head, reader, writer)
        finally:
            writer.close()


def document(source: str, kind: str) -> Handler:
    """Serve one file, under the content policy."""
    body = source.encode(errors="replace")
    headers = (
        f"HTTP/1.1 200 OK\r\nContent-Type: {CONTENT_TYPES[kind]}\r\nContent-Length: {len(body)}\r\n"
        f"Content-Security-Policy: {POLICY}\r\nConnection: close\r\n\r\n"
    )

    async def serve(head: bytes, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        writer.write(headers.encode() + body)
        await writer.drain()

    return serve


def forward(socket_path: str) -> Handler:
    """Join the connection to a confined server's socket."""

    async def serve(head: bytes, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        answers, requests = await asyncio.open_unix_connection(socket_path)
        requests.write(head)
        await asyncio.gather(_copy(reader, requests), _copy(answers, writer))

    return serve


async def _copy(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
    try:
        with suppress(OSError):
            while chunk := await source.read(65536):
                sink.write(chunk)
                await sink.drain()
    finally:
        sink.close()
