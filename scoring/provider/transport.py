"""HTTP to a provider, under a deadline and a size cap."""

import asyncio
import json
import ssl
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple
from urllib import request
from urllib.parse import urlsplit

import httpx

from scoring.provider.errors import PassingFault, Unreachable
from scoring.provider.providers import Provider
from scoring.provider.streams import Stream
from scoring.provider.values import first, mapping

MAX_REPLY_BYTES = 16_000_000
CONNECT_SECONDS = 15
SILENCE_SECONDS = 300


class RawResponse(NamedTuple):
    """`body` is None when it was not JSON, or not all of it came."""

    status: int
    body: dict[str, Any] | None
    retry_after: str | None = None
    is_page: bool = False


@cache
def tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


@cache
def proxy_for(provider: Provider) -> str | None:
    """From the environment alone. httpx would also ask macOS for the system's proxy, which crashes a forked process."""
    address, proxies = urlsplit(provider.url), request.getproxies_environment()
    if provider.on_this_machine or request.proxy_bypass_environment(address.netloc, proxies):  # type: ignore[attr-defined]
        return None
    proxy = proxies.get(address.scheme) or proxies.get("all")
    return proxy if not proxy or "://" in proxy else f"http://{proxy}"


def client_for(provider: Provider) -> httpx.AsyncClient:
    """A client for one call. A handshake is brief beside a model's answer, and a kept connection can die unseen."""
    # A cached reply would make four attempts one.
    headers = {"X-OpenRouter-Cache": "false", "X-OpenRouter-Metadata": "enabled"}
    if provider.key:
        headers["Authorization"] = f"Bearer {provider.key}"
    transport = httpx.AsyncHTTPTransport(verify=tls(), proxy=proxy_for(provider))
    return httpx.AsyncClient(transport=transport, headers=headers, timeout=httpx.Timeout(None, connect=CONNECT_SECONDS))


def check_size(size: int) -> None:
    if size > MAX_REPLY_BYTES:
        raise PassingFault(f"The provider's reply passed {MAX_REPLY_BYTES:,} bytes.", lost=True)


async def read_whole(response: httpx.Response) -> RawResponse:
    raw = bytearray()
    async for data in response.aiter_bytes():
        raw += data
        check_size(len(raw))
    body = None
    with suppress(ValueError, RecursionError):
        value = json.loads(raw)
        # Gemini wraps an error in a list.
        body = first(value) or mapping(value)
    return RawResponse(response.status_code, body, response.headers.get("Retry-After"), raw.lstrip().startswith(b"<"))


async def read_stream(response: httpx.Response, deadline: asyncio.Timeout, seconds: float) -> RawResponse:
    """Each piece of output renews the deadline, so a slow model is not cut off. Keep-alives do not."""
    stream, now = Stream(), asyncio.get_running_loop().time
    output_due = now() + seconds
    try:
        async for data in response.aiter_bytes():
            written = stream.written
            stream.feed(data)
            check_size(stream.size)
            if stream.done:
                break
            if stream.written > written:
                output_due = now() + seconds
            # A model may think for long in silence, but a server that has begun to talk keeps talking.
            if stream.written or stream.kept_alive:
                deadline.reschedule(min(output_due, now() + SILENCE_SECONDS))
        stream.feed(b"\n")
    except (ValueError, RecursionError, httpx.RequestError):
        # A reply stands if only its closing lines were lost.
        if not stream.complete:
            return RawResponse(200, None)
    return RawResponse(200, stream.whole() if stream.complete else None)


async def send(provider: Provider, path: str, body: Any = None, *, seconds: float) -> RawResponse:
    """POST the body, or GET without one. Raises PassingFault."""
    method = "GET" if body is None else "POST"
    try:
        # httpx times each read, and a slow provider drips whitespace, so only this deadline ends a stalled call.
        async with (
            asyncio.timeout(seconds) as deadline,
            client_for(provider) as client,
            client.stream(method, provider.url + path, json=body) as response,
        ):
            if response.status_code == 200 and "event-stream" in response.headers.get("Content-Type", ""):
                return await read_stream(response, deadline, seconds)
            return await read_whole(response)
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.UnsupportedProtocol) as error:
        advice = f"Check that it is running, and its address in {provider.url_setting}."
        raise Unreachable(f"{provider} cannot be reached.\n{advice}") from error
    except TimeoutError as error:
        advice = f"The deadline is {seconds:g} s; {provider.setting('DEADLINE')} changes it."
        raise PassingFault(f"{provider} stopped answering.\n{advice}", lost=True) from error
    except httpx.RequestError as error:
        raise PassingFault(f"{provider} dropped the connection.", lost=True) from error
