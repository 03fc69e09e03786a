"""Playing animated drawings in Chromium, to see whether they move and to record them. It waits behind other work."""

import asyncio
from collections.abc import Iterable
from typing import TYPE_CHECKING

from django.db.models import Q

from jobs.database import db
from jobs.errors import Retry, Wait
from jobs.models import Job, after
from jobs.queue import enqueue, handler
from scoring.hashing import digest, sha256
from scoring.models import Measurement
from scoring.svg.refusal import Refusal
from scoring.svg.render import RenderFault
from submissions import progress
from submissions.listing import changing
from submissions.models import Entry, Origin
from submissions.models.suites import all_suites
from submissions.storage import attach, remove_files

if TYPE_CHECKING:
    from playwright.async_api import Browser

AT_ONCE = 2
TRIES = 3
STAND_ASIDE_SECONDS = 5


def queue_motion(entries: Iterable[Entry], *, delay: float = 0) -> None:
    """Queue the check for valid attempts at an animated task, and for uploads that have animation markup."""
    animated_tasks = {(suite.id, task.id) for suite in all_suites().values() for task in suite.tasks if task.animated}

    def is_animated(entry: Entry) -> bool:
        if entry.origin == Origin.UPLOAD:
            return bool(entry.report and entry.report.data.get("animated"))
        return (entry.suite, entry.task) in animated_tasks

    wanted = [entry.pk for entry in entries if is_animated(entry) and is_unchecked(entry)]
    if wanted:
        enqueue(check_motion, wanted, at=after(delay))


def is_unchecked(entry: Entry) -> bool:
    return bool(entry.raw_hash) and entry.outcome == Entry.Outcome.VALID and entry.moves is None


def machine_is_needed() -> bool:
    """Whether a run is going, or someone is waiting for a picture."""
    urgent = Job.objects.filter(Q(batch__startswith="run-") | Q(handler__in=["render_upload", "render_large_upload"]))
    return urgent.active().filter(faults=0).exists()


def waiting_entries() -> list[int]:
    jobs = check_motion.jobs.waiting().due().filter(faults=0)
    return list(jobs.order_by("pk").values_list("subject", flat=True))


def record_motion(entry: Entry, moves: bool, apng: bytes | None, browser: str) -> None:
    data = {"input_hash": entry.raw_hash, "browser": browser, "moves": moves, "animation_hash": apng and sha256(apng)}
    Measurement.objects.get_or_create(key=digest(data), defaults={"kind": Measurement.Kind.MOTION, "data": data})
    animation_hash = attach(entry, apng) if apng else ""
    with changing(entry.pk) as entry:
        if entry.deleted:
            remove_files(entry.pk)
        else:
            entry.moves, entry.animation_hash = moves, animation_hash


async def check(browser: "Browser", entry_id: int) -> None:
    from scoring.svg.motion import capture_motion

    entry = await db(progress.load, entry_id)
    if not entry or not is_unchecked(entry):
        return
    try:
        _, drawing = await progress.read(entry)
    except Refusal:
        # An import may accept what our own parser does not. It stays unchecked.
        return
    motion = await capture_motion(browser, drawing)
    await db(record_motion, entry, motion.moves, motion.apng, browser.version)


@handler("check_motion")
async def check_motion(job: Job) -> None:
    """While Chromium is open, it does the entries of the waiting jobs too, which then find nothing left to do."""
    # Playwright is slow to import, and most processes never need it.
    from scoring.browser.chromium import find_chromium, launch

    entry = await db(progress.load, job.subject)
    if not entry or not is_unchecked(entry) or not find_chromium():
        return
    if await db(machine_is_needed):
        raise Wait(STAND_ASIDE_SECONDS)
    line = iter([job.subject, *await db(waiting_entries)])
    faults: dict[int, RenderFault] = {}

    async def take_turns(browser: "Browser") -> None:
        for entry_id in line:
            try:
                await check(browser, entry_id)
            except RenderFault as fault:
                faults[entry_id] = fault
            if await db(machine_is_needed):
                return

    async with launch() as browser, asyncio.TaskGroup() as group:
        for _ in range(AT_ONCE):
            group.create_task(take_turns(browser))
    if job.subject in faults and job.faults + 1 < TRIES:
        raise Retry(str(faults[job.subject]))
