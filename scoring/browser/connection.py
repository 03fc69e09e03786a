"""A bad connection between one browser and its server."""

from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from enum import StrEnum
from typing import Any

from playwright.async_api import Error, Request, Route

from scoring.browser.deadlines import retries
from scoring.browser.errors import Failed
from scoring.browser.tab import Tab
from scoring.browser.visit import Visit

RETRY_SECONDS = 10
PROXY_PAGE = "<html><body><h1>502 Bad Gateway</h1></body></html>"
# Passes a request to the server, and returns the arguments of `Route.fulfill`, or None if the server broke off.
Forward = Callable[[Request], Awaitable[dict[str, Any] | None]]


class Fate(StrEnum):
    WORKS = "works"
    DOWN = "down"
    LATE_REQUEST = "late request"
    LOST_REPLY = "lost reply"
    LATE_REPLY = "late reply"
    PROXY_ERROR = "proxy error"


class Connection:
    """Decides the fate of the requests that a browser's scripts make. Pages themselves always load."""

    def __init__(self, visit: Visit, tabs: list[Tab], forward: Forward) -> None:
        self._visit, self._tabs, self._forward = visit, tabs, forward
        self._fates = {"reads": Fate.WORKS, "writes": Fate.WORKS}
        self._met: Counter[str] = Counter()
        self._late_requests: list[Request] = []
        self._late_replies: list[tuple[Route, dict[str, Any]]] = []

    async def set(self, both: str = "works", *, reads: str = "", writes: str = "") -> None:
        self._fates = {"reads": Fate(reads or both), "writes": Fate(writes or both)}
        self._met = Counter()
        self._visit.steps.append(", ".join(f"{kind}: {fate}" for kind, fate in self._fates.items()))
        await self._settle()

    async def until(self, **wanted: int) -> None:
        """Wait until so many `reads` or `writes` have met their fate since it was set."""
        async for _ in retries(RETRY_SECONDS * max(wanted.values())):
            if self._met >= Counter(wanted):
                return await self._settle()
        raise Failed("the page's requests", f"at least {wanted}", str(dict(self._met)))

    async def catch_up(self) -> None:
        """Deliver the late requests to the server, and then the late replies to the page."""
        self._visit.steps.append("deliver what was late")
        while self._late_requests:
            await self._forward(self._late_requests.pop(0))
        while self._late_replies:
            route, reply = self._late_replies.pop(0)
            with suppress(Error):  # The page may have given up, or gone.
                await route.fulfill(**reply)
        await self._settle()

    async def carry(self, route: Route) -> None:
        request = route.request
        with suppress(Error):
            if request.resource_type == "document":
                return await route.continue_()
            kind = "reads" if request.method in ("GET", "HEAD") else "writes"
            # A request that is on its way when the fate changes counts towards the old one.
            met = self._met
            await self._meet(route, self._fates[kind])
            met[kind] += 1

    async def _meet(self, route: Route, fate: Fate) -> None:
        if fate == Fate.WORKS:
            return await route.continue_()
        if fate == Fate.LATE_REQUEST:
            self._late_requests.append(route.request)
        reply = None if fate in (Fate.DOWN, Fate.LATE_REQUEST) else await self._forward(route.request)
        if fate == Fate.PROXY_ERROR:
            await route.fulfill(status=502, content_type="text/html", body=PROXY_PAGE)
        elif fate == Fate.LATE_REPLY and reply:
            self._late_replies.append((route, reply))
            for tab in self._tabs:
                tab.traffic.finish(route.request)
        else:
            await route.abort("connectionreset")

    async def _settle(self) -> None:
        for tab in self._tabs:
            await tab.pass_time(0)
