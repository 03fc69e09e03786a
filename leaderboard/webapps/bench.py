"""The one Chromium that a worker's judgements share. It is open only while there is something to judge."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar
from weakref import WeakValueDictionary

from playwright.async_api import Error

from scoring.browser.errors import JudgeFault
from scoring.browser.judge import Judge, open_judge

T = TypeVar("T")

# Enough to keep the judge's pages busy; the judge itself bounds the checks that run at once.
ARTIFACTS_AT_ONCE = 3


@dataclass
class Sitting:
    judge: Judge
    cleanup: AsyncExitStack
    users: int = 0


class Bench:
    open: WeakValueDictionary[asyncio.AbstractEventLoop, "Bench"] = WeakValueDictionary()

    def __init__(self) -> None:
        self.turns, self.opening = asyncio.Semaphore(ARTIFACTS_AT_ONCE), asyncio.Lock()
        self.sitting: Sitting | None = None
        self.wanted = 0

    async def join(self) -> Sitting:
        async with self.opening:
            if not self.sitting:
                cleanup = AsyncExitStack()
                self.sitting = Sitting(await cleanup.enter_async_context(open_judge()), cleanup)
            self.sitting.users += 1
            return self.sitting

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[Judge]:
        sitting, spoiled = None, False
        self.wanted += 1
        try:
            async with self.turns:
                sitting = await self.join()
                yield sitting.judge
        except JudgeFault:
            spoiled = True
            raise
        finally:
            self.wanted -= 1
            await self.leave(sitting, spoiled)

    async def leave(self, sitting: Sitting | None, spoiled: bool) -> None:
        """A browser closes once it has no users, if it met a fault or nobody waits for it."""
        if sitting:
            sitting.users -= 1
        sitting = sitting or self.sitting
        if sitting is self.sitting and (spoiled or not self.wanted):
            self.sitting = None
        if sitting and not sitting.users and sitting is not self.sitting:
            with suppress(Error):
                await sitting.cleanup.aclose()


async def with_judge(work: Callable[[Judge], Awaitable[T]]) -> T:
    """Raises JudgeFault after a second go in a new browser, since a crash hits every judgement that shared it."""
    bench = Bench.open.setdefault(asyncio.get_running_loop(), Bench())
    with suppress(JudgeFault):
        async with bench.turn() as judge:
            return await work(judge)
    async with bench.turn() as judge:
        return await work(judge)
