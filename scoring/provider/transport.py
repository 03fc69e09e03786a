"""HTTP to the provider, under a total deadline and a size cap."""

import asyncio
import ssl
from collections.abc import AsyncIterator
from functools import cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import httpx
from django.conf import settings

from scoring.provider.errors import CallFailed, PassingFault

MAX_REPLY_BYTES = 16_000_000


class Response(NamedTuple):
    status: int
    body: bytes
    retry_after: str | None


@cache
def tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


class Clients:
    """A client per call in flight, reused. One shared httpx pool scans all its connections for every request."""

    of_loop: WeakKeyDictionary[asyncio.AbstractEventLoop, "Clients"] = WeakKeyDictionary()

    def __init__(self) -> None:
        self.idle: list[httpx.AsyncClient] = []
        self.closer = self.close_with_loop()

    async def close_with_loop(self) -> AsyncIterator[None]:
        # A loop closes its suspended generators as it shuts down; it offers no other hook.
        try:
            yield
        finally:
            self.of_loop.pop(asyncio.get_running_loop(), None)
            for client in self.idle:
                await client.aclose()

    @classmethod
    async def current(cls) -> "Clients":
        loop = asyncio.get_running_loop()
        if loop not in cls.of_loop:
            cls.of_loop[loop] = cls()
            await anext(cls.of_loop[loop].closer)
        return cls.of_loop[loop]


def headers() -> dict[str, str]:
    key = {"Authorization": f"Bearer {settings.PROVIDER_KEY}"} if settings.PROVIDER_KEY else {}
    # A cached reply would make four attempts one.
    return {"X-OpenRouter-Cache": "false", "X-OpenRouter-Metadata": "enabled", **key}


async def send(method: str, path: str, *, seconds: float, json: Any = None) -> Response:
    idle = (await Clients.current()).idle
    client = idle.pop() if idle else httpx.AsyncClient(verify=tls(), timeout=httpx.Timeout(None, connect=15))
    url = settings.PROVIDER_URL + path
    try:
        # httpx times each read, and a slow provider drips whitespace, so only this deadline ends a stalled call.
        async with asyncio.timeout(seconds), client.stream(method, url, json=json, headers=headers()) as response:
            body = bytearray()
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise CallFailed(f"The provider's reply passed {MAX_REPLY_BYTES:,} bytes.")
            return Response(response.status_code, bytes(body), response.headers.get("Retry-After"))
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
        raise PassingFault("The provider cannot be reached.") from error
    except TimeoutError as error:
        raise PassingFault(f"The provider took more than {seconds:g} s.", lost=True) from error
    except httpx.RequestError as error:
        raise PassingFault("The connection to the provider dropped.", lost=True) from error
    finally:
        idle.append(client)
