"""What the driver adds for full-stack tasks: more users, direct requests, bad connections and restarts."""

import json
import re
from dataclasses import dataclass
from typing import Any

import httpx
from playwright.async_api import Request

from scoring.browser.connection import Connection
from scoring.browser.deadlines import with_deadline
from scoring.browser.driver import Driver
from scoring.browser.errors import Failed
from scoring.browser.expectations import show
from scoring.browser.tab import Tab
from scoring.browser.traffic import ANSWER_SECONDS
from scoring.browser.visit import Visit

LARGEST_ANSWER = 5_000_000


@dataclass(frozen=True)
class ServerResponse:
    status: int
    headers: httpx.Headers
    text: str

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def json(self) -> Any:
        try:
            return json.loads(self.text)
        except ValueError:
            raise Failed("the answer", "JSON", repr(self)) from None

    def __repr__(self) -> str:
        return f"{self.status} {self.text[:200]!r}"


class Client:
    """A user without a browser: a cookie jar and direct requests. Redirects are not followed."""

    def __init__(self, visit: Visit, cookies: dict[str, str] | None = None) -> None:
        self._visit = visit
        self.cookies = dict(cookies or {})

    async def request(
        self, method: str, path: str, *, headers: dict[str, str] | None = None, status: int | None = None, **body: Any
    ) -> ServerResponse:
        """The body is one of httpx's: `json`, `data` (a form), `files` or `content`. `status` is the one expected."""
        what = f"{method} {path}"
        self._visit.steps.append(what)
        cookies = {"Cookie": "; ".join(map("=".join, self.cookies.items()))} if self.cookies else {}
        url = httpx.URL(f"http://{self._visit.host}/").join(path)
        request = httpx.Request(method, url, headers=cookies | (headers or {}), **body)
        try:
            response = await with_deadline(self._send(request, what), ANSWER_SECONDS, what)
        except httpx.RequestError as error:
            raise Failed(what, "an answer", "the connection break") from error
        for header in response.headers.get_list("set-cookie"):
            name, _, value = header.partition(";")[0].strip().partition("=")
            self.cookies[name] = value
            if re.search(r"max-age=(0|-)|expires=[^;]* 1970", header, re.IGNORECASE):
                del self.cookies[name]
        if status not in (None, response.status):
            sent = "".join(f" with {show(value)}" for value in body.values() if value is not None)
            raise Failed(what + sent, f"status {status}", repr(response))
        return response

    async def forward(self, request: Request) -> dict[str, Any] | None:
        """Make a page's request for it. Returns the reply as the arguments of `Route.fulfill`, if there is one."""
        headers = await request.all_headers() | {"accept-encoding": "identity"}
        copy = httpx.Request(request.method, request.url, headers=headers, content=request.post_data_buffer)
        try:
            reply = await self._send(copy, request.method)
        except (httpx.RequestError, Failed):
            return None
        return {"status": reply.status, "content_type": reply.headers.get("content-type"), "body": reply.text}

    async def _send(self, request: httpx.Request, what: str) -> ServerResponse:
        assert self._visit.server
        async with httpx.AsyncHTTPTransport(uds=self._visit.server.socket_path, verify=False) as transport:
            response = await transport.handle_async_request(request)
            body = bytearray()
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > LARGEST_ANSWER:
                    raise Failed(what, "an answer of at most 5 MB", "more")
        return ServerResponse(response.status_code, response.headers, body.decode(errors="replace"))


class FullStackDriver(Driver):
    def __init__(self, tab: Tab, tabs: list[Tab] | None = None) -> None:
        super().__init__(tab)
        # The tabs of all the check's users, in one list that their drivers share.
        self._tabs = tabs or []
        self._tabs.append(tab)

    async def another_browser(self, path: str = "/") -> "FullStackDriver":
        """A second user, with cookies and storage of their own."""
        other = FullStackDriver(await Tab.open(self._tab.visit), self._tabs)
        await other.goto(path)
        return other

    async def another_tab(self) -> "FullStackDriver":
        """A second tab of this browser, with the same cookies, storage and connection."""
        other = FullStackDriver(await Tab.open_in(self._tab.visit, self._tab.page.context), self._tabs)
        await other.goto("/")
        return other

    async def connection(self) -> Connection:
        """Take charge of this browser's connection, which works until it is told otherwise."""
        connection = Connection(self._tab.visit, self._tabs, self.client().forward)
        await self._tab.page.context.route(f"http://{self._tab.visit.host}/**", connection.carry)
        return connection

    def client(self, cookies: dict[str, str] | None = None) -> Client:
        return Client(self._tab.visit, cookies)

    async def cookies(self) -> dict[str, str]:
        return {cookie["name"]: cookie["value"] for cookie in await self._tab.page.context.cookies()}

    async def request(self, method: str, path: str, **options: Any) -> ServerResponse:
        """A direct request as this browser's user: its cookies go along, and new ones are kept."""
        context = self._tab.page.context
        before = await self.cookies()
        client = self.client(before)
        response = await client.request(method, path, **options)
        for name in before.keys() - client.cookies.keys():
            await context.clear_cookies(name=name)
        for name, value in client.cookies.items() - before.items():
            await context.add_cookies([{"name": name, "value": value, "url": f"http://{self._tab.visit.host}/"}])
        return response

    async def restart_server(self) -> None:
        """Kill the server and start it again on the same data. Pages stay as they are."""
        visit = self._tab.visit
        assert visit.server
        self._note("restart the server")
        errors = set(visit.errors)
        await visit.server.start()
        for tab in self._tabs:
            await tab.pass_time(0)
        visit.errors &= errors  # A poll that the restart cut off is not the page's error.
