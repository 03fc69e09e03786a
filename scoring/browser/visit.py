"""One check's use of an artifact."""

import asyncio
from collections.abc import Coroutine
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path

from playwright.async_api import Browser, Page

from scoring.browser.checks import Check
from scoring.browser.errors import Failed
from scoring.browser.sandbox import Server
from scoring.browser.tasks import BrowserTask


@dataclass
class Visit:
    """What one check shares between its tabs, and what the judge learns from them on the side."""

    browser: Browser
    task: BrowserTask
    check: Check
    host: str
    folder: Path
    server: Server | None
    cleanup: AsyncExitStack
    # A style sheet to lay over the artifact.
    style: str = ""
    trouble: asyncio.Future[Failed] = field(default_factory=asyncio.Future)

    last_used: Page | None = None
    loaded: bool = False
    frozen: bool = False
    missing_hooks: list[str] = field(default_factory=list)
    errors: set[str] = field(default_factory=set)
    outside: set[str] = field(default_factory=set)
    steps: list[str] = field(default_factory=list)
    unawaited: list[str] = field(default_factory=list)

    def abort(self, expected: str, seen: str) -> None:
        if not self.trouble.done():
            self.trouble.set_result(Failed("the page", expected, seen))

    def background(self, work: Coroutine[None, None, None]) -> None:
        """Run something until the visit ends, at the latest."""
        self.cleanup.callback(asyncio.create_task(work).cancel)

    def anonymous(self, text: str) -> str:
        """The text without this visit's random host name, so that judgements can be compared."""
        return text.replace(self.host, "app.localhost")
