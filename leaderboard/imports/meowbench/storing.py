"""Putting a meowbench run on a board. Each attempt is saved whole or not at all, so an import can be resumed."""

import asyncio
import os
from collections.abc import Callable
from typing import Any

from asgiref.sync import async_to_sync
from django.db.models import QuerySet
from django.utils.text import slugify

from jobs.database import db, locked
from leaderboard.boards.lookup import MEOWBENCH_SCORING
from leaderboard.evidence.snapshots import freeze
from leaderboard.imports.meowbench.reading import AXES, MeowbenchAttempt, RunFolder
from scoring import arithmetic, pipeline
from scoring.hashing import digest, sha256
from scoring.methods.panel import axis_medians, panel_score
from scoring.models import Engine, Measurement, Score
from scoring.suite import suites
from scoring.svg.drawing import read_drawing
from scoring.svg.lanes import CORES
from scoring.svg.refusal import Refusal
from submissions import progress
from submissions.models import Board, Contestant, Entry, Origin
from submissions.motion import queue_motion
from submissions.storage import attach, create_entry

SUITE = "cats"
PLACES = 1
SOURCE = "https://github.com/adoistic/meowbench"
WINDOW = 8 + 4 * CORES


def setup_of(run: RunFolder) -> dict[str, Any]:
    return {
        "scoring": MEOWBENCH_SCORING,
        "method": "panel",
        "axes": list(AXES),
        "judges": sorted({judge for attempt in run.attempts for judge in attempt.verdicts}),
        "system": run.system,
        "tasks": run.prompts,
        "attempts": max(attempt.number for attempt in run.attempts),
        "places": PLACES,
    }


def entries_of(slug: str) -> QuerySet[Entry]:
    return Entry.objects.filter(origin=Origin.IMPORT, call__board=slug)


def imported_to(slug: str) -> set[str]:
    return set(entries_of(slug).values_list("call__fingerprint", flat=True))


def board_for(run: RunFolder) -> Board:
    """A folder that has only grown keeps its board. Another run under the same name gets a board of its own."""
    name = os.fsencode(run.name).decode(errors="replace")
    readable = slugify(name)[:100]
    slug = f"meowbench-{readable}"
    if readable != name:
        slug += f"-{digest(name)[:6]}"
    fingerprints = {attempt.fingerprint for attempt in run.attempts}
    if not imported_to(slug) <= fingerprints:
        slug += f"-{digest(sorted(fingerprints))[:6]}"
    setup = setup_of(run)
    fields = {"suite": SUITE, "origin": Origin.IMPORT, "credit": f"meowbench, {name}"[:200], "credit_url": SOURCE}
    board = Board.objects.get_or_create(slug=slug, defaults={**fields, "setup": setup})[0]
    if not any(run.prompts.values()):
        # A copy of the run that came without its prompts must not erase them.
        setup |= {"system": board.setup["system"], "tasks": run.prompts | board.setup["tasks"]}
    if setup != board.setup:
        Board.objects.filter(pk=board.pk).update(setup=setup)
        Board.objects.filter(pk=board.pk).touch()
        board.refresh_from_db()
    return board


def contestants_of(run: RunFolder) -> dict[str, Contestant]:
    models = sorted({attempt.model for attempt in run.attempts})
    contestants = {model: Contestant.objects.configured(model) for model in models}
    for model in contestants.keys() & run.titles.keys():
        Contestant.objects.filter(pk=contestants[model].pk, title="").update(title=run.titles[model])
    return contestants


def save_score(attempt: MeowbenchAttempt, entry: Entry, engine: Engine) -> Score:
    # Identical replies were judged apart, so the verdicts are part of an imported score's input.
    input_hash = digest([entry.raw_hash, attempt.verdicts])
    verdicts = [
        Measurement.objects.get_or_create(
            key=digest([MEOWBENCH_SCORING, input_hash, attempt.task, judge]),
            defaults={"kind": Measurement.Kind.VERDICT, "judge": judge, "data": points},
        )[0]
        for judge, points in attempt.verdicts.items()
    ]
    panel = list(attempt.verdicts.values())
    return pipeline.save_score(
        input_hash=input_hash,
        task=f"{SUITE}/{attempt.task}",
        engine=engine,
        measurements=verdicts,
        render_hash=entry.render_hash,
        value=arithmetic.round_half_up(panel_score(panel, AXES), PLACES),
        detail={"axes": axis_medians(panel, AXES), "flags": [], "verdicts": [row.key for row in verdicts]},
    )


def outcome_of(attempt: MeowbenchAttempt) -> str:
    if attempt.call.get("finish_reason") == "length":
        return Entry.Outcome.CUT_OFF
    return Entry.Outcome.REFUSED if attempt.status == "refusal" else Entry.Outcome.INVALID


def explain(attempt: MeowbenchAttempt) -> str:
    """The run's reason for a zero is terse. Where our own inspection objects too, it can name the line."""
    try:
        if attempt.svg:
            read_drawing(attempt.svg)
    except Refusal as refusal:
        return f"{attempt.reason} We find: {refusal}"
    return attempt.reason


def save(
    attempt: MeowbenchAttempt,
    rendering: pipeline.Rendering | None,
    contestant: Contestant,
    board: Board,
    engine: Engine,
) -> None:
    call = {**attempt.call, "board": board.slug, "fingerprint": attempt.fingerprint}
    place = {"task": attempt.task, "contestant": contestant, "attempt": attempt.number}
    fields: dict[str, Any] = {"suite": SUITE, "origin": Origin.IMPORT, "call": call, **place}
    with locked(board.slug):
        if entries_of(board.slug).filter(**place).exists():
            return
        if attempt.status == "error":
            Entry.objects.create(status=Entry.Status.FAILED, reason=attempt.reason, **fields)
            return
        if attempt.svg:
            call["source_hash"] = sha256(attempt.svg.encode())
        entry = create_entry(attempt.reply.encode(), **fields)
        if attempt.svg and call["source_hash"] != entry.raw_hash:
            attach(entry, attempt.svg.encode())
        if rendering:
            entry = progress.record_rendering(entry, rendering)
        if attempt.verdicts:
            progress.record_score(entry, save_score(attempt, entry, engine), board)
        else:
            progress.record_zero(entry, board, outcome_of(attempt), explain(attempt))


async def draw(attempt: MeowbenchAttempt) -> pipeline.Rendering | None:
    """The run's own validity stands, so a drawing that we cannot render only goes without a picture."""
    if not attempt.verdicts:
        return None
    try:
        drawing = await asyncio.to_thread(read_drawing, attempt.svg)
        return await pipeline.measure(attempt.reply.encode(), drawing, suites()[SUITE])
    except Refusal:
        return None


def import_run(run: RunFolder, advance: Callable[[int], None] = lambda count: None) -> tuple[Board, int]:
    """The board, and how many attempts were new. `advance` is told of attempts as they are done. Raises RenderFault."""
    board = board_for(run)
    contestants = contestants_of(run)
    engine = Engine.objects.described(board.setup)
    done = imported_to(board.slug)
    new = [attempt for attempt in run.attempts if attempt.fingerprint not in done]
    # Filters are slow to render, so they start first and do not leave one core working alone at the end.
    new.sort(key=lambda attempt: "<feTurbulence" not in attempt.svg)
    advance(len(run.attempts) - len(new))
    waiting = iter(new)

    async def work() -> None:
        for attempt in waiting:
            await db(save, attempt, await draw(attempt), contestants[attempt.model], board, engine)
            advance(1)

    async def work_together() -> None:
        await asyncio.gather(*(work() for _ in range(WINDOW)))

    async_to_sync(work_together)()
    queue_motion(entries_of(board.slug))
    freeze(board)
    return board, len(new)
