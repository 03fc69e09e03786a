"""One web process. The supervisor starts several, which share the port."""

import asyncio
import resource
import signal
from contextlib import suppress

from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels
from granian.server.embed.asyncio import Server

from config.gateway import WebGateway
from config.wsgi import application

# Requests in progress, nearly all of them bodies that are still arriving. Each may hold a socket and a file.
MOST_REQUESTS = 4096
STOP_SECONDS = 4


def run_site(address: str, port: int) -> None:
    allow_open_files(2 * MOST_REQUESTS + 1024)
    asyncio.run(serve(address, port))


def allow_open_files(wanted: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft < wanted:
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))


async def serve(address: str, port: int) -> None:
    # Embedded, because Granian's own workers would each import the site again: a second and 60 MB apiece.
    server = Server(
        WebGateway(application),
        address=address,
        port=port,
        interface=Interfaces.ASGINL,
        http=HTTPModes.http1,
        websockets=False,
        backlog=1024,
        backpressure=MOST_REQUESTS,
        log_level=LogLevels.error,
    )
    with suppress(TimeoutError):
        async with asyncio.timeout(None) as deadline:

            def stop() -> None:
                server.stop()
                deadline.reschedule(loop.time() + STOP_SECONDS)

            loop = asyncio.get_running_loop()
            loop.add_signal_handler(signal.SIGTERM, stop)
            await server.serve()
