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
from leaderboard.imports.meowbench import AXES, RunFolder, Sample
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
        "judges": sorted({judge for sample in run.samples for judge in sample.verdicts}),
        "system": run.system,
        "tasks": run.prompts,
        "attempts": max(sample.number for sample in run.samples),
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
    slug = f"meowbench-{readable}" + ("" if readable == name else f"-{digest(name)[:6]}")
    fingerprints = {sample.fingerprint for sample in run.samples}
    if not imported_to(slug) <= fingerprints:
        slug += f"-{digest(sorted(fingerprints))[:6]}"
    setup = setup_of(run)
    fields = {"suite": SUITE, "origin": Origin.IMPORT, "credit": f"meowbench, {name}"[:200], "credit_url": SOURCE}
    board = Board.objects.get_or_create(slug=slug, defaults={**fields, "setup": setup})[0]
    if not any(run.prompts.values()):
        setup |= {"system": board.setup["system"], "tasks": run.prompts | board.setup["tasks"]}
    if setup != board.setup:
        Board.objects.filter(pk=board.pk).update(setup=setup)
        Board.objects.filter(pk=board.pk).touch()
        board.refresh_from_db()
    return board


def contestants_of(run: RunFolder) -> dict[str, Contestant]:
    models = sorted({sample.model for sample in run.samples})
    contestants = {model: Contestant.objects.configured(model) for model in models}
    for model in contestants.keys() & run.titles.keys():
        Contestant.objects.filter(pk=contestants[model].pk, title="").update(title=run.titles[model])
    return contestants


def save_score(sample: Sample, entry: Entry, engine: Engine) -> Score:
    # Identical replies were judged apart, so the verdicts are part of an imported score's input.
    input_hash = digest([entry.raw_hash, sample.verdicts])
    verdicts = [
        Measurement.objects.get_or_create(
            key=digest([MEOWBENCH_SCORING, input_hash, sample.task, judge]),
            defaults={"kind": Measurement.Kind.VERDICT, "judge": judge, "data": points},
        )[0]
        for judge, points in sample.verdicts.items()
    ]
    panel = list(sample.verdicts.values())
    return pipeline.save_score(
        input_hash=input_hash,
        task=f"{SUITE}/{sample.task}",
        engine=engine,
        measurements=verdicts,
        render_hash=entry.render_hash,
        value=arithmetic.round_half_up(panel_score(panel, AXES), PLACES),
        detail={"axes": axis_medians(panel, AXES), "flags": [], "verdicts": [row.key for row in verdicts]},
    )


def explain(sample: Sample) -> str:
    """The run's reason for a zero is terse. Where our own inspection objects too, it can name the line."""
    try:
        if sample.svg:
            read_drawing(sample.svg)
    except Refusal as refusal:
        return f"{sample.reason} We find: {refusal}"
    return sample.reason


def save(
    sample: Sample, rendering: pipeline.Rendering | None, contestant: Contestant, board: Board, engine: Engine
) -> None:
    call = {**sample.call, "board": board.slug, "fingerprint": sample.fingerprint}
    place = {"task": sample.task, "contestant": contestant, "attempt": sample.number}
    fields: dict[str, Any] = {"suite": SUITE, "origin": Origin.IMPORT, "call": call, **place}
    with locked(board.slug):
        if entries_of(board.slug).filter(**place).exists():
            return
        if sample.status == "error":
            Entry.objects.create(status=Entry.Status.FAILED, reason=sample.reason, **fields)
            return
        if sample.svg:
            call["source_hash"] = sha256(sample.svg.encode())
        entry = create_entry(sample.reply.encode(), **fields)
        if sample.svg and call["source_hash"] != entry.raw_hash:
            attach(entry, sample.svg.encode())
        if rendering:
            entry = progress.record_rendering(entry, rendering)
        if sample.verdicts:
            progress.record_score(entry, save_score(sample, entry, engine), board)
        else:
            outcome = Entry.Outcome.REFUSED if sample.status == "refusal" else Entry.Outcome.INVALID
            cut_off = sample.call.get("finish_reason") == "length"
            progress.record_zero(entry, board, Entry.Outcome.CUT_OFF if cut_off else outcome, explain(sample))


async def draw(sample: Sample) -> pipeline.Rendering | None:
    """The run's own validity stands, so a drawing that we cannot render only goes without a picture."""
    if not sample.verdicts:
        return None
    try:
        drawing = await asyncio.to_thread(read_drawing, sample.svg)
        return await pipeline.measure(sample.reply.encode(), drawing, suites()[SUITE])
    except Refusal:
        return None


def import_run(run: RunFolder, advance: Callable[[int], None] = lambda count: None) -> tuple[Board, int]:
    """The board, and how many attempts were new. `advance` is told of attempts as they are done. Raises RenderFault."""
    board, contestants = board_for(run), contestants_of(run)
    engine, done = Engine.objects.described(board.setup), imported_to(board.slug)
    # Filters are slow to render, so they start first and do not leave one core working alone at the end.
    new = sorted((s for s in run.samples if s.fingerprint not in done), key=lambda s: "<feTurbulence" not in s.svg)
    advance(len(run.samples) - len(new))
    waiting = iter(new)

    async def work() -> None:
        for sample in waiting:
            await db(save, sample, await draw(sample), contestants[sample.model], board, engine)
            advance(1)

    async def work_together() -> None:
        await asyncio.gather(*(work() for _ in range(WINDOW)))

    async_to_sync(work_together)()
    queue_motion(entries_of(board.slug))
    board.refresh_from_db()
    return board, len(new)
