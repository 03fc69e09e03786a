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
class Session:
    """One browser, from its start to its close."""

    judge: Judge
    cleanup: AsyncExitStack
    users: int = 0


class SharedJudge:
    def __init__(self) -> None:
        self.places = asyncio.Semaphore(ARTIFACTS_AT_ONCE)
        self.opening = asyncio.Lock()
        self.current: Session | None = None
        # Those that are judging, and those that wait for a place.
        self.callers = 0

    @asynccontextmanager
    async def borrow(self) -> AsyncIterator[Judge]:
        session = None
        self.callers += 1
        try:
            async with self.places:
                session = await self.join()
                yield session.judge
        except JudgeFault:
            if session is self.current:
                # The next caller starts a new browser. Those still in this one may finish.
                self.current = None
            raise
        finally:
            self.callers -= 1
            if session:
                session.users -= 1
            await self.close_if_unused(session or self.current)

    async def join(self) -> Session:
        async with self.opening:
            if not self.current:
                cleanup = AsyncExitStack()
                judge = await cleanup.enter_async_context(open_judge())
                self.current = Session(judge, cleanup)
            self.current.users += 1
            return self.current

    async def close_if_unused(self, session: Session | None) -> None:
        if session is self.current and not self.callers:
            self.current = None
        if session and session is not self.current and not session.users:
            with suppress(Error):
                await session.cleanup.aclose()


# A browser belongs to the event loop that started it.
shared_judges: WeakValueDictionary[asyncio.AbstractEventLoop, SharedJudge] = WeakValueDictionary()


async def with_judge(work: Callable[[Judge], Awaitable[T]]) -> T:
    """Raises JudgeFault after a second go in a new browser, since a crash hits every judgement that shared it."""
    shared = shared_judges.setdefault(asyncio.get_running_loop(), SharedJudge())
    with suppress(JudgeFault):
        async with shared.borrow() as judge:
            return await work(judge)
    async with shared.borrow() as judge:
        return await work(judge)
