"""Putting the sample drawings through the real pipeline, under the site's free judge. It is safe to repeat."""

from itertools import product

from jobs.database import db, locked
from leaderboard.imports.samples.contestants import MODELS, sample_contestant
from leaderboard.runs.drawings import score_drawing
from scoring.concurrency import together
from scoring.engines import current_engine
from scoring.hashing import sha256
from scoring.judges.verdicts import JudgeClient
from scoring.models import Engine
from scoring.suite import Suite, suites
from submissions import uploads
from submissions.listing import samples_wanted
from submissions.models import Board, Entry, Origin
from submissions.motion import queue_motion
from submissions.storage import create_entry

SUITES = ["pelican", "cats", "riders"]
UPLOADS_EACH = [4, 2, 2]
# Few, so that a visitor's own first upload finds a free core.
AT_ONCE = 3


def submit_uploads() -> None:
    for model, count in zip(MODELS, UPLOADS_EACH, strict=True):
        for variation in range(count):
            raw = model.draw("pelican", variation).encode()
            stored = Entry.objects.filter(sample=True, origin=Origin.UPLOAD, raw_hash=sha256(raw))
            with locked("entries"):
                if samples_wanted() and not stored.exists():
                    uploads.submit(raw, model=model.title, sample=True)


def store_replies(suite: Suite) -> None:
    """The models take turns, so that the gallery's first page is mixed."""
    contestants = {model.id: sample_contestant(model.id, model.title) for model in MODELS}
    for attempt, (index, task), model in product(range(1, suite.attempts + 1), enumerate(suite.tasks), MODELS[::-1]):
        text, finish = model.reply(suite.id, task.id, attempt, variation=index + attempt - 1)
        place = {"suite": suite.id, "task": task.id, "contestant": contestants[model.id], "attempt": attempt}
        create_entry(text.encode(), origin=Origin.RUN, sample=True, call={"finish": finish}, **place)


def store_attempts(suite: Suite) -> list[Entry]:
    """The suite's samples that are still to be scored."""
    entries = Entry.objects.filter(sample=True, origin=Origin.RUN, suite=suite.id)
    with locked("entries"):
        if samples_wanted() and not entries.exists():
            store_replies(suite)
    pending = entries.filter(status__in=[Entry.Status.QUEUED, Entry.Status.JUDGING]).exclude(raw_hash="")
    return list(pending.select_related("report").order_by("pk"))


def free_board(suite: Suite) -> tuple[Engine, Board]:
    engine = current_engine(suite, free=True)
    return engine, Board.objects.for_engine(engine, suite=suite.id, origin=Origin.RUN)


async def score_attempts(suite: Suite, entries: list[Entry]) -> None:
    engine, board = await db(free_board, suite)
    waiting = iter(entries)

    async def take_turns() -> None:
        for entry in waiting:
            await score_drawing(entry, suite, engine, board, JudgeClient())

    await together(*(take_turns() for _ in range(AT_ONCE)))


async def load_drawings() -> None:
    await db(submit_uploads)
    # Stored backwards, since the gallery shows the newest first.
    stored = {suite: await db(store_attempts, suites()[suite]) for suite in reversed(SUITES)}
    for suite in SUITES:
        await score_attempts(suites()[suite], stored[suite])
    await db(queue_motion, Entry.objects.filter(sample=True, origin=Origin.RUN).order_by("pk"))
