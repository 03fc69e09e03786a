"""Judge an artifact: each check in a fresh page, then the gates and the probes."""

import asyncio
import os
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from httpx import InvalidURL
from playwright.async_api import Browser, Error

from scoring.browser import probes
from scoring.browser.checks import Check, together
from scoring.browser.chromium import BrowserMissing, find_chromium, isolation_problem, launch
from scoring.browser.deadlines import with_deadline
from scoring.browser.driver import Driver
from scoring.browser.errors import Failed, JudgeFault
from scoring.browser.expectations import DATA_ERRORS
from scoring.browser.fullstack import FullStackDriver
from scoring.browser.gateway import Gateway, document, forward
from scoring.browser.judgement import PRESENTATION, CheckResult, Judgement, ProbeResult
from scoring.browser.paint import expect_opening_seen
from scoring.browser.pictures import is_blank, marked
from scoring.browser.sandbox import confined, sandbox_problem
from scoring.browser.tab import Tab, screenshot
from scoring.browser.tasks import BrowserTask
from scoring.browser.visit import Visit

PAGES_AT_ONCE = min(3 * (os.cpu_count() or 1), 12)
STALL_SECONDS = 600
STEPS_KEPT = 12
# An error that passes through these files is the judge's own, whatever its type.
MACHINERY = [Path(__file__).with_name(name) for name in ("tab.py", "sandbox.py", "paint.py")]


def missing_tools(kind: str) -> str | None:
    """What to install before tasks of this kind can be judged, or None."""
    problems = []
    if not (program := find_chromium()):
        problems.append(str(BrowserMissing()))
    elif problem := isolation_problem(program):
        problems.append(problem)
    if kind == "fullstack" and (problem := sandbox_problem()):
        problems.append(problem)
    return " ".join(problems) or None


@dataclass
class VisitResult:
    visit: Visit
    failure: Failed | None = None
    screenshot: bytes | None = None
    probes: list[ProbeResult] = field(default_factory=list)


Use = Callable[[Tab, Driver, VisitResult], Awaitable[None]]


class Judge:
    def __init__(self, browser: Browser, gateway: Gateway, pages: int) -> None:
        self.browser, self._gateway = browser, gateway
        self._pages = asyncio.Semaphore(pages)

    async def judge(
        self,
        task: BrowserTask,
        source: str,
        *,
        checks: Sequence[Check] | None = None,
        probe: bool = True,
        style: str = "",
    ) -> Judgement:
        """Judge one artifact, or raise JudgeFault. Calls may overlap; they share the browser's pages.

        `style` is a style sheet to lay over it, by which admission makes its copies.
        """
        if task.kind == "fullstack" and (problem := sandbox_problem()):
            raise JudgeFault(problem)
        checks = task.checks if checks is None else checks
        scene_visits = [self._visit(task, source, style, task.scene, _present)] if probe else []
        check_visits = [self._visit(task, source, style, check, _check) for check in checks]
        everything = await together(*scene_visits, *check_visits)
        outcomes = everything[len(scene_visits) :]
        pictures = {outcome.visit.check.name: _failure_picture(outcome) for outcome in outcomes}
        findings = []
        scene_failure = ""
        if probe:
            scene = everything[0]
            # The design panel is paid to look at this picture, so one that shows nothing is left out.
            if scene.visit.loaded and scene.screenshot and not is_blank(scene.screenshot):
                pictures[PRESENTATION] = scene.screenshot
            scene_failure = scene.visit.anonymous(str(scene.failure or ""))
            errors = {outcome.visit.anonymous(error) for outcome in everything for error in outcome.visit.errors}
            errors |= _failures_to_load(everything)
            findings = [*(scene.probes or _unprobed(scene)), probes.finding("no errors", errors)]
        return Judgement(
            task=task.slug,
            task_hash=task.hash,
            gates=_gates(everything),
            checks=[_result(outcome) for outcome in outcomes],
            probes=findings,
            scene_failure=scene_failure,
            screenshots={name: picture for name, picture in pictures.items() if picture},
        )

    async def _visit(self, task: BrowserTask, source: str, style: str, check: Check, use: Use) -> VisitResult:
        try:
            async with self._pages, AsyncExitStack() as cleanup:
                server = await cleanup.enter_async_context(confined(source)) if task.kind == "fullstack" else None
                handler = forward(server.socket_path) if server else document(source, task.kind)
                host = cleanup.enter_context(self._gateway.host(handler))
                visit = Visit(self.browser, task, check, host, self._gateway.folder, server, cleanup, style)
                outcome = VisitResult(visit)
                try:
                    await _watched(outcome.visit, _open_and_use(outcome, use))
                except Failed as failed:
                    outcome.failure = failed
                    outcome.screenshot = outcome.screenshot or await _last_picture(outcome.visit)
                return outcome
        except Exception as error:
            cause = str(error) if isinstance(error, JudgeFault) else f"{type(error).__name__}: {error}"
            raise JudgeFault(f"{task.slug}, {check.name}: {cause}") from error


@asynccontextmanager
async def open_judge(pages: int = PAGES_AT_ONCE) -> AsyncIterator[Judge]:
    """A judge with a browser of its own. Keep it open for as many judgements as there are."""
    async with Gateway().listening() as gateway, AsyncExitStack() as stack:
        try:
            browser = await stack.enter_async_context(launch(gateway))
        except Error as error:
            raise JudgeFault(f"Chromium did not start: {error.message}") from error
        yield Judge(browser, gateway, pages)


async def _watched(visit: Visit, work: Awaitable[None]) -> None:
    """Do the work, unless the page first crashes, leaves, opens a dialog or uses up its processor time."""
    working: asyncio.Future[Any] = asyncio.ensure_future(work)
    try:
        await asyncio.wait([working, visit.trouble], timeout=STALL_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        if working.done() and isinstance(working.exception(), Error):
            await asyncio.wait([visit.trouble], timeout=1)  # The news of a crash can trail the error that it causes.
        if not visit.browser.is_connected():
            raise JudgeFault("Chromium has gone.")
        if visit.trouble.done():
            raise visit.trouble.result()
        if not working.done():
            raise JudgeFault(f"No result came in {STALL_SECONDS} s, though the page was not computing.")
        working.result()
    finally:
        working.cancel()
        await asyncio.gather(working, return_exceptions=True)


async def _open_and_use(outcome: VisitResult, use: Use) -> None:
    visit = outcome.visit
    if visit.server:
        tab, _ = await together(Tab.open(visit), visit.server.start())
        ui: Driver = FullStackDriver(tab)
    else:
        tab = await Tab.open(visit)
        ui = Driver(tab)
    await ui.goto(visit.check.query)
    malformed, visit.missing_hooks = await tab.call("inspect.opening", list(visit.task.hooks))
    if malformed:
        raise Failed("the document", "well-formed XML", malformed.strip())
    visit.loaded = True
    await use(tab, ui, outcome)


async def _check(tab: Tab, ui: Driver, outcome: VisitResult) -> None:
    await expect_opening_seen(tab)
    await _run(tab, ui, outcome)


async def _run(tab: Tab, ui: Driver, outcome: VisitResult) -> None:
    visit = outcome.visit
    try:
        await visit.check.run(ui)
    except (*DATA_ERRORS, AssertionError, RuntimeError, InvalidURL) as error:
        if not _is_about_the_artifact(error):
            raise
        seen = f"{type(error).__name__}: {error}"[:200]
        failed = Failed("what the page shows", "something that the check can use", seen)
        # The traceback tells which line of the check it was.
        raise failed.with_traceback(error.__traceback__) from error
    if visit.unawaited:
        raise JudgeFault(f"The expectation on the {visit.unawaited[0]} needs an await.")


def _is_about_the_artifact(error: BaseException) -> bool:
    """Whether a check's own code tripped on what it read, such as the first item of an empty list."""
    if isinstance(error, RuntimeError):  # How a coroutine reports next() on nothing.
        return isinstance(error.__cause__, StopIteration)
    files = {Path(frame.filename) for frame in traceback.extract_tb(error.__traceback__)}
    return files.isdisjoint(MACHINERY)


async def _present(tab: Tab, ui: Driver, outcome: VisitResult) -> None:
    try:
        await _run(tab, ui, outcome)
    except Failed as failed:  # Then the artifact is shown and probed as far as it got.
        outcome.failure = failed
    outcome.screenshot = await screenshot(tab.page)
    outcome.probes = await probes.probe(tab)


async def _last_picture(visit: Visit) -> bytes | None:
    if visit.last_used and not visit.frozen:
        with suppress(Error, Failed):
            return await with_deadline(screenshot(visit.last_used), 5, "a screenshot")
    return None


def _failure_picture(outcome: VisitResult) -> bytes | None:
    if outcome.screenshot and outcome.failure and outcome.failure.place:
        return marked(outcome.screenshot, outcome.failure.place)
    return outcome.screenshot


def _unprobed(outcome: VisitResult) -> list[ProbeResult]:
    return [probes.finding(name, [outcome.visit.anonymous(f"Not usable: {outcome.failure}.")]) for name in probes.NAMES]


def _failures_to_load(outcomes: list[VisitResult]) -> set[str]:
    return {outcome.visit.anonymous(f"{outcome.failure}.") for outcome in outcomes if not outcome.visit.loaded}


def _gates(outcomes: list[VisitResult]) -> list[ProbeResult]:
    visits = [outcome.visit for outcome in outcomes]
    # A check that opens the artifact at another address may rightly find other hooks there.
    usual = [visit for visit in visits if not visit.check.query] or visits
    missing = {name for visit in usual for name in (visit.missing_hooks if visit.loaded else visit.task.hooks)}
    return [
        probes.finding("loads", _failures_to_load(outcomes)),
        probes.finding("has the hooks", [f"Missing: {', '.join(sorted(missing))}."] if missing else []),
        probes.finding("stays offline", {f"Asked for {url}." for visit in visits for url in visit.outside}),
    ]


def _result(outcome: VisitResult) -> CheckResult:
    visit, check = outcome.visit, outcome.visit.check
    if not (failure := outcome.failure):
        return CheckResult(name=check.name, description=check.description, critical=check.critical, passed=True)
    frames = traceback.extract_tb(failure.__traceback__)
    return CheckResult(
        name=check.name,
        description=check.description,
        critical=check.critical,
        passed=False,
        what=visit.anonymous(failure.what),
        expected=visit.anonymous(failure.expected),
        seen=visit.anonymous(failure.seen),
        steps=[visit.anonymous(step) for step in visit.steps[-STEPS_KEPT:]],
        line=next((frame.lineno for frame in frames if frame.name == check.name), None),
    )
