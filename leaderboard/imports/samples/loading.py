"""Putting the demo's drawings through the real pipeline, with the mock as their judge. It is safe to repeat."""

from itertools import product

from jobs.database import db, locked
from leaderboard.imports.samples.cast import PLAYERS, demo_contestant
from leaderboard.runs.drawings import score_drawing
from leaderboard.runs.motion import queue_motion
from scoring.concurrency import together
from scoring.engines import current_engine
from scoring.hashing import sha256
from scoring.judges.verdicts import JudgeClient
from scoring.models import Engine
from scoring.suite import Suite, suites
from submissions import uploads
from submissions.models import Board, Entry, Origin
from submissions.storage import create_entry

SUITES = ["pelican", "cats", "riders"]
UPLOADS_EACH = [4, 2, 2]
OPENING_TASK = 2
# Few, so that a visitor's own first upload finds a free core.
AT_ONCE = 3


def submit_uploads() -> None:
    for player, count in zip(PLAYERS, UPLOADS_EACH, strict=True):
        for variation in range(count):
            raw = player.draw("pelican", variation).encode()
            if not Entry.objects.filter(demo=True, origin=Origin.UPLOAD, raw_hash=sha256(raw)).exists():
                uploads.submit(raw, model=player.title, demo=True)


def store_attempts(suite: Suite) -> list[Entry]:
    """The suite's demo entries that are still to be scored."""
    entries = Entry.objects.filter(demo=True, origin=Origin.RUN, suite=suite.id)
    with locked("demo"):
        if not entries.exists():
            cast = [(player, demo_contestant(player.model, player.title)) for player in PLAYERS]
            # Ties go to the earliest entry, so each board opens with the master's work, and not with one more pelican.
            tasks = suite.tasks[OPENING_TASK:] + suite.tasks[:OPENING_TASK]
            places = list(product(range(1, suite.attempts + 1), enumerate(tasks), cast))
            places.sort(key=lambda place: (place[0], place[2]) != (1, cast[0]))
            for attempt, (index, task), (player, contestant) in places:
                text, finish = player.reply(suite.id, task.id, attempt, variation=index + attempt - 1)
                place = {"suite": suite.id, "task": task.id, "contestant": contestant, "attempt": attempt}
                create_entry(text.encode(), origin=Origin.RUN, demo=True, call={"finish": finish}, **place)
    pending = entries.filter(status__in=[Entry.Status.QUEUED, Entry.Status.JUDGING]).exclude(raw_hash="")
    return list(pending.select_related("report").order_by("pk"))


def demo_board(suite: Suite) -> tuple[Engine, Board]:
    engine = current_engine(suite, free=True)
    return engine, Board.objects.for_engine(engine, suite=suite.id, origin=Origin.RUN)


async def load_suite(suite: Suite) -> None:
    engine, board = await db(demo_board, suite)
    waiting = iter(await db(store_attempts, suite))

    async def take_turns() -> None:
        for entry in waiting:
            await score_drawing(entry, engine, board, JudgeClient())

    await together(*(take_turns() for _ in range(AT_ONCE)))


async def load_drawings() -> None:
    await db(submit_uploads)
    for suite in SUITES:
        await load_suite(suites()[suite])
    await db(queue_motion, Entry.objects.filter(demo=True, origin=Origin.RUN).order_by("pk"))
