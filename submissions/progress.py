"""An entry's steps from stored to scored. Uploads, runs and imports share them; each is safe to repeat."""

import asyncio
import logging
from collections.abc import Callable

from django.utils import timezone

from jobs.database import db
from scoring import files, pipeline
from scoring.judges.verdicts import JudgeClient
from scoring.models import Engine, Score
from scoring.suite import Suite, suites
from scoring.svg.drawing import Drawing
from scoring.svg.inspection import inspect_drawing
from submissions.listing import changing
from submissions.models import Board, Entry, Origin, Result
from submissions.storage import attach, remove_files
from submissions.visibility import flag_picture, hold, screen

logger = logging.getLogger(__name__)

FLAGS = {"unsafe": "The judge found it unsafe to show.", "instructions": "The judge found instructions in it."}


def load(entry_id: int) -> Entry | None:
    """The entry with its report, unless it was deleted."""
    return (
        Entry.objects.exclude(visibility=Entry.Visibility.DELETED).select_related("report").filter(pk=entry_id).first()
    )


async def read(entry: Entry) -> tuple[bytes, Drawing]:
    """Raises Refusal or RenderFault."""
    raw = await asyncio.to_thread(files.get, entry.raw_hash)
    # A model's reply arrived as text, so an encoding that it declares means nothing.
    sent = raw if entry.origin == Origin.UPLOAD else raw.decode()
    return raw, await inspect_drawing(sent, owner=entry.address_hash)


def record_rendering(entry: Entry, rendering: pipeline.Rendering) -> Entry:
    render_hash = attach(entry, rendering.png)
    with changing(entry.pk) as entry:
        if entry.deleted:
            remove_files(entry.pk)
            return entry
        earlier_hash = entry.render_hash
        entry.render_hash, entry.rendered_at = render_hash, timezone.now()
        entry.quotes = list(rendering.quotes)
        entry.report = pipeline.save_report(rendering.report)
        entry.blank, entry.elements = rendering.report["blank"], rendering.report["elements"]
        if entry.status == Entry.Status.QUEUED:
            entry.status = Entry.Status.SCORED if entry.check_only else Entry.Status.JUDGING
        if entry.origin == Origin.UPLOAD:
            screen(entry, earlier_hash)
    return entry


async def render_entry(
    entry: Entry, suite: Suite | None = None, check: Callable[[Drawing], None] | None = None
) -> pipeline.Rendering:
    """The entry's picture and report, made now unless today's renderer made them. Raises Refusal or RenderFault.

    `check` may refuse the drawing before it is rendered.
    """
    suite = suite or suites()[entry.suite]
    raw, drawing = await read(entry)
    if check:
        check(drawing)
    if entry.report and pipeline.is_current(entry.report.data, suite):
        return pipeline.Rendering(drawing, await asyncio.to_thread(files.get, entry.render_hash), entry.report.data)
    is_upload = entry.origin == Origin.UPLOAD
    rendering = await pipeline.measure(raw, drawing, suite, gives_way=is_upload, owner=entry.address_hash)
    await db(record_rendering, entry, rendering)
    return rendering


def put_on_board(entry: Entry, board: Board, score: Score | None) -> None:
    result = Result(board=board, entry=entry, score=score, value=score.value if score else 0)
    Result.objects.bulk_create(
        [result], update_conflicts=True, unique_fields=["board", "entry"], update_fields=["score", "value"]
    )


def record_score(entry: Entry, score: Score, board: Board | None = None) -> None:
    """Make it the entry's newest score, on the engine's board unless another is given."""
    with changing(entry.pk) as entry:
        if entry.deleted:
            return
        entry.score, entry.scored_at = score, timezone.now()
        entry.status, entry.reason = Entry.Status.SCORED, ""
        if objection := " ".join(FLAGS[flag] for flag in score.detail.get("flags", [])):
            hold(entry, objection)
            if entry.origin == Origin.UPLOAD:
                flag_picture(entry.render_hash, objection)
        if entry.sample or not score.engine.mock:
            origin = Origin.UPLOAD if entry.origin == Origin.UPLOAD else Origin.RUN
            put_on_board(
                entry, board or Board.objects.for_engine(score.engine, suite=entry.suite, origin=origin), score
            )


def record_zero(entry: Entry, board: Board, outcome: str, reason: str) -> None:
    """The model's own failure: the attempt scores 0."""
    with changing(entry.pk) as entry:
        entry.status, entry.scored_at = Entry.Status.SCORED, timezone.now()
        entry.outcome, entry.reason = outcome, reason
        if entry.sample or not board.mock:
            put_on_board(entry, board, None)


def record_failure(entry_id: int, reason: str) -> None:
    """Not the model's failure: the score is missing. An earlier score stands."""
    with changing(entry_id) as entry:
        if entry.pending and not entry.deleted:
            entry.status, entry.reason = Entry.Status.FAILED, reason
            logger.warning("Entry %s failed: %r", entry_id, reason)


async def judge_entry(entry: Entry, engine: Engine, judge_client: JudgeClient) -> Score:
    """Raises what `render_entry` does, PassingFault or CallFailed."""
    suite = suites()[entry.suite]
    score = await pipeline.judge(await render_entry(entry), suite, suite.task(entry.task), engine, judge_client)
    score.engine = engine
    await db(record_score, entry, score)
    return score
