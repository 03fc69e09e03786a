"""Judge a few lines of markup with a check written in the test."""

import asyncio
import threading
from contextlib import AsyncExitStack
from dataclasses import replace

from scoring.browser.checks import check, scene
from scoring.browser.judge import open_judge
from scoring.browser.tasks import BrowserTask


async def nothing(ui):
    pass


def make_task(*checks, kind="html", **fields):
    task = BrowserTask(
        "trial", "Trial", kind, 0, [], {}, {}, [], "", "", list(checks) or [check(nothing)], scene(nothing), ""
    )
    return replace(task, **fields)


def page(body):
    head = '<meta name="viewport" content="width=device-width"><title>Trial</title>'
    return f'<!doctype html><html lang="en">{head}<body>{body}'


def drawing(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 400">{body}</svg>'


class Bench:
    """One judge for many tests. Its event loop has a thread of its own, so the tests stay synchronous."""

    def __init__(self):
        self.loop, self.stack = asyncio.new_event_loop(), AsyncExitStack()
        self.thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self.thread.start()
        self.judge = self.wait(self.stack.enter_async_context(open_judge()))

    def wait(self, work):
        return asyncio.run_coroutine_threadsafe(work, self.loop).result()

    def close(self):
        self.wait(self.stack.aclose())
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()

    def run(self, source, *checks, probe=False, **fields):
        return self.wait(self.judge.judge(make_task(*checks, **fields), source, probe=probe))

    def passes(self, source, kind="html", settle_ms=0, **options):
        """Decorate a check to run it at once and require that it passes."""

        def run(steps):
            result = self.run(source, check(steps, **options), kind=kind, settle_ms=settle_ms).checks[0]
            assert result.passed, f"Line {result.line}. {result.message}"

        return run
