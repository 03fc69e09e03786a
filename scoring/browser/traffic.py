"""The requests that a full-stack page is waiting on."""

import asyncio
from contextlib import suppress
from urllib.parse import urlsplit

from playwright.async_api import Page, Request, Response

from scoring.browser.deadlines import with_deadline
from scoring.browser.errors import Failed
from scoring.browser.visit import Visit

ANSWER_SECONDS = 10
BODY_SECONDS = 0.2
AWAITED = {"document", "fetch", "xhr", "script", "stylesheet"}


class Traffic:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._open: dict[Request, asyncio.Event] = {}
        self.activity = 0

    def listen(self, page: Page) -> None:
        page.on("request", self._on_request)
        page.on("response", lambda response: self._visit.background(self._on_response(response)))
        page.on("requestfinished", self.finish)
        page.on("requestfailed", self.finish)

    async def answered(self) -> None:
        for finished in list(self._open.values()):
            await finished.wait()

    def forget_old_page(self) -> None:
        """The requests of a page that has gone are never reported as finished."""
        self.activity += 1
        for request in [request for request in self._open if not request.is_navigation_request()]:
            self.finish(request)

    def _on_request(self, request: Request) -> None:
        address = urlsplit(request.url)
        if address.netloc != self._visit.host:
            if address.scheme in ("http", "https") and not request.is_navigation_request():
                self._visit.outside.add(request.url[:200])
        elif request.resource_type in AWAITED:
            self.activity += 1
            self._open[request] = asyncio.Event()
            self._visit.background(self._limit(f"{request.method} {address.path}", self._open[request]))

    async def _limit(self, what: str, finished: asyncio.Event) -> None:
        """A hung navigation blocks every call to the page, so each request has a deadline of its own."""
        try:
            await with_deadline(finished.wait(), ANSWER_SECONDS, what)
        except Failed:
            self._visit.abort(f"an answer to {what} within {ANSWER_SECONDS} s", "none")

    async def _on_response(self, response: Response) -> None:
        # Chromium never reports the end of an uncached body that the page does not read.
        if response.request.resource_type == "fetch" and (finished := self._open.get(response.request)):
            with suppress(Failed):
                await with_deadline(finished.wait(), BODY_SECONDS, "the body")
            self.finish(response.request)

    def finish(self, request: Request) -> None:
        """Stop waiting on a request."""
        if finished := self._open.pop(request, None):
            finished.set()
