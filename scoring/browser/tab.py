"""One page in a fresh browser context, and everything that can go wrong with it."""

import asyncio
import json
import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from playwright.async_api import BrowserContext, CDPSession, ConsoleMessage, Dialog, Error, Page

from scoring.browser.copies import adopting
from scoring.browser.deadlines import retries, with_deadline
from scoring.browser.errors import Failed, JudgeFault
from scoring.browser.traffic import ANSWER_SECONDS, Traffic
from scoring.browser.visit import Visit

SCRIPTS = Path(__file__).parent / "js"
CLOCK = (SCRIPTS / "clock.js").read_text()
INSPECT = ";".join(
    (SCRIPTS / f"{name}.js").read_text() for name in ("inspect", "paint", "states", "reading", "keyboard")
)
CPU_SECONDS = 10
# A 4xx status is how a server says no. Checks cut requests off on purpose, and answer 502 as a proxy would.
HARMLESS = re.compile(r"^Failed to load resource: (.* status of (4|502)|net::)|Failed to fetch|^Fetch API cannot load")
PAGE_CHANGED = re.compile("context with specified id|context was destroyed|navigated or closed|Promise was collected")
BLOCKED_ADDRESS = re.compile(r"'((?:https?|wss?)://[^' ]+)'.*Content Security Policy", re.DOTALL)


class Tab:
    def __init__(self, visit: Visit, page: Page, cdp: CDPSession) -> None:
        self.visit = visit
        self.page = page
        self.cdp = cdp
        # A page with a server runs in real time. Any other has a paused clock, which only checks move.
        self.live = visit.server is not None
        self.elapsed: float = 0
        # Held while something is hidden for a screenshot.
        self.looking = asyncio.Lock()
        self._loads = 0
        self._loading = False
        self._clock_script = ""
        self._frame = ""
        self._world: int | None = None
        self.traffic = Traffic(visit)

    @classmethod
    async def open(cls, visit: Visit) -> "Tab":
        width, height = visit.check.viewport
        context = await visit.browser.new_context(
            viewport={"width": width, "height": height},
            locale="en-US",
            timezone_id=visit.check.timezone,
            accept_downloads=False,
        )
        visit.cleanup.push_async_callback(context.close)
        context.set_default_timeout(0)  # Deadlines are the judge's: it can tell a slow page from a busy machine.
        return await cls.open_in(visit, context)

    @classmethod
    async def open_in(cls, visit: Visit, context: BrowserContext) -> "Tab":
        page = await context.new_page()
        tab = cls(visit, page, await context.new_cdp_session(page))
        tab._listen()
        await asyncio.gather(
            tab.cdp.send("Page.enable"),
            tab.cdp.send("Performance.enable"),
            tab.cdp.send("Animation.setPlaybackRate", {"playbackRate": int(tab.live)}),
        )
        visit.background(tab.watch_cpu())
        visit.last_used = page
        return tab

    async def load(self, path: str | None, *, storage: dict[str, str] | None = None) -> None:
        """Go to `path`, or reload. The clock carries on, and so does the storage unless it is given."""
        await self._install_clock(storage)
        self._loading = True
        try:
            loading = self.page.reload() if path is None else self.page.goto(f"http://{self.visit.host}{path}")
            if self.live:
                await with_deadline(loading, ANSWER_SECONDS, "loading the page")
            else:
                await loading
        except Error as error:
            if refusal := re.search(r"net::\w+|Download is starting", error.message):
                if not self.live:
                    raise JudgeFault(f"The judge could not serve the page: {refusal[0]}") from error
                raise Failed("loading the page", "a page", refusal[0]) from error
            if "interrupted by another navigation" not in error.message:
                raise
        self._loading = False

    async def pass_time(self, ms: float, jump: bool = False) -> None:
        """Let the page react. On a paused clock `ms` go by; a live page gets its requests answered."""
        if not self.live:
            self.elapsed += ms
            await self.in_page(f"__pass({ms}, {json.dumps(jump)})")
            return
        # An answer can set off another request. The limit is for a page that never stops asking.
        for _ in range(10):
            before = self.traffic.activity
            await self.traffic.answered()
            await self.in_page("window.__pass?.(0)")
            if self.traffic.activity == before:
                return

    async def in_page(self, expression: str) -> Any:
        """Evaluate in the page's own world, where the page has the last word."""
        result = await self._evaluate(expression, isolated=False)
        if details := result.get("exceptionDetails"):
            raise Failed(expression, "a value", _first_line(details))
        return result["result"].get("value")

    async def isolated(self, expression: str) -> Any:
        """Evaluate in the judge's own world, which shares the DOM but none of the page's JavaScript."""
        result = await self._evaluate(expression, isolated=True)
        if details := result.get("exceptionDetails"):
            raise JudgeFault(f"The judge's script failed: {_first_line(details)}")
        return result["result"].get("value")

    async def call(self, function: str, *arguments: object) -> Any:
        return await self.isolated(f"{function}(...{json.dumps(arguments)})")

    async def watch_cpu(self) -> None:
        """Fail the check when the page has used up its processor time. Chromium answers this even mid-loop."""
        while True:
            await asyncio.sleep(1)
            with suppress(Error):
                metrics = (await self.cdp.send("Performance.getMetrics"))["metrics"]
                if any(metric["name"] == "ThreadTime" and metric["value"] > CPU_SECONDS for metric in metrics):
                    self.visit.frozen = True
                    self.visit.abort("to stay responsive", f"it compute for more than {CPU_SECONDS} s")

    async def _evaluate(self, expression: str, isolated: bool) -> dict[str, Any]:
        options = {"expression": expression, "returnByValue": True, "awaitPromise": True}
        async for _ in retries(ANSWER_SECONDS):
            try:
                world = {"contextId": self._world or await self._new_world()} if isolated else {}
                return await self.cdp.send("Runtime.evaluate", options | world)
            except Error as error:
                if not PAGE_CHANGED.search(error.message):
                    raise
                self._world = None
        raise Failed("the page", "to come to rest", "it keep navigating")

    async def _new_world(self) -> int:
        created = await self.cdp.send("Page.createIsolatedWorld", {"frameId": self._frame, "worldName": "judge"})
        world: int = created["executionContextId"]
        await self.cdp.send("Runtime.evaluate", {"expression": INSPECT, "contextId": world})
        self._world = world
        return world

    async def _install_clock(self, storage: dict[str, str] | None) -> None:
        check = self.visit.check
        start = datetime.fromisoformat(check.now)
        start = start if start.tzinfo else start.replace(tzinfo=ZoneInfo(check.timezone))
        # A new seed for each load keeps random ids from colliding with stored ones.
        seed = check.seed + 1_000_003 * self._loads
        settings = {"paused": not self.live, "epoch": round(start.timestamp() * 1000 + self.elapsed), "seed": seed}
        settings["timeless"] = self.live or self.visit.task.settle_ms > 0
        if self._loads:
            await self.cdp.send("Page.removeScriptToEvaluateOnNewDocument", {"identifier": self._clock_script})
        source = f"({CLOCK})({json.dumps(settings)});"
        if storage is not None:  # In the new document, since the old one may save again as it goes.
            source += (
                f"localStorage.clear(); sessionStorage.clear(); Object.assign(localStorage, {json.dumps(storage)});"
            )
        if self.visit.style:
            source += adopting(self.visit.style)
        added = await self.cdp.send("Page.addScriptToEvaluateOnNewDocument", {"source": source})
        self._clock_script = added["identifier"]
        self._loads += 1

    def _listen(self) -> None:
        visit, page = self.visit, self.page
        page.on("crash", lambda _: visit.abort("to keep running", "it run out of memory or crash"))
        page.on("popup", lambda _: visit.abort("no pop-up window", "one open"))
        page.on("pageerror", lambda error: self._on_error(error.message))
        page.on("dialog", self._on_dialog)
        page.on("console", self._on_console)
        self.cdp.on("Page.frameNavigated", self._on_navigated)
        self.cdp.on("Page.frameRequestedNavigation", self._on_leaving)
        if self.live:
            self.traffic.listen(page)

    async def _on_dialog(self, dialog: Dialog) -> None:
        if dialog.type != "beforeunload":
            self.visit.abort("no browser dialog", f"{dialog.type}({dialog.message[:100]!r})")
        with suppress(Error):
            await dialog.accept()

    def _on_console(self, message: ConsoleMessage) -> None:
        if message.type != "error":
            return
        blocked = BLOCKED_ADDRESS.search(message.text)
        # A file beside the page, such as app.js, is external too. Later, such an address may be one that a check typed.
        if blocked and (urlsplit(blocked[1]).hostname != self.visit.host or not (self.live or self.visit.loaded)):
            # It costs the strict pass and no more, as it does in a server's page.
            self.visit.outside.add(self.visit.anonymous(blocked[1])[:200])
        else:
            self._on_error(message.text)

    def _on_error(self, text: str) -> None:
        if not HARMLESS.search(text):
            self.visit.errors.add(text[:200])

    def _on_navigated(self, event: dict[str, Any]) -> None:
        if "parentId" not in event["frame"]:
            self._frame, self._world = event["frame"]["id"], None
            self.traffic.forget_old_page()
            if not (self.live or self._loading):
                self.visit.abort("to stay where it is", "it navigate")

    def _on_leaving(self, event: dict[str, Any]) -> None:
        self.traffic.activity += 1
        # The content policy stops a form's submission, so the page stays.
        stays = event["reason"].startswith("formSubmission") or event["url"].startswith(("javascript:", "blob:"))
        if not (self.live or stays) and event["frameId"] == self._frame:
            self.visit.abort("to stay where it is", "it navigate")


async def screenshot(page: Page) -> bytes:
    return await page.screenshot(type="jpeg", quality=85, caret="initial")


def _first_line(details: dict[str, Any]) -> str:
    return str(details.get("exception", {}).get("description", details["text"])).partition("\n")[0][:200]
