"""Planning a run that scores stored entries under today's engines, and draws nothing."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from django.db.models import Q, QuerySet

from leaderboard.runs.models import Run, Slot
from leaderboard.runs.plans import Plan, demands_of, new_run
from leaderboard.runs.runner import Runner
from leaderboard.runs.runners import runner_for
from scoring.hashing import digest
from scoring.models import Engine
from submissions.models import Board, Entry, Origin, Result
from submissions.models.suites import source_boards


def entries_of(suite: str) -> QuerySet[Entry]:
    """An imported drawing is judged by the prompts that it answered, where they came with it."""
    sources = source_boards()
    if suite in sources:
        return Entry.objects.filter(Q(suite=suite) | Q(pk__in=sources[suite].results.values("entry")))
    imported = Result.objects.filter(board__in=sources.values())
    return Entry.objects.filter(suite=suite).exclude(pk__in=imported.values("entry"))


def candidates(runner: Runner) -> Iterator[Entry]:
    """It leaves out entries that are still being judged, and those drawn here from a prompt that has since changed."""
    entries = entries_of(runner.id).filter(task__in=runner.tasks(), sample=False, check_only=False)
    settled = Q(status=Entry.Status.SCORED) | Q(status=Entry.Status.FAILED) & ~Q(raw_hash="")
    kept = entries.filter(settled, visibility__in=[Entry.Visibility.VISIBLE, Entry.Visibility.HELD])
    owed = Slot.objects.filter(state__in=Slot.OPEN, run__status=Run.Status.RUNNING, entry__isnull=False)
    prompts = [digest(runner.prompt(task)) for task in runner.tasks()]
    kept = kept.filter(~Q(origin=Origin.RUN) | Q(call__prompt_hash__in=prompts)).exclude(pk__in=owed.values("entry"))
    return kept.only("task", "origin", "outcome", "raw_hash").iterator()


def board_for(engine: Engine, suite: str, origin: str, source: Board | None) -> Board:
    """A run that was imported without its prompts never shares a board with ours."""
    board = Board.objects.described(
        engine, suite=suite, origin=Origin.UPLOAD if origin == Origin.UPLOAD else Origin.RUN
    )
    if source:
        board.slug = f"{source.slug[:140]}-rescored-{digest(board.setup)[:6]}"
        board.setup |= {part: source.setup[part] for part in ("system", "tasks") if part in source.setup}
        board.origin, board.credit, board.credit_url = Origin.IMPORT, source.credit, source.credit_url
    return Board.objects.filter(slug=board.slug).first() or board


def stale_slots(run: Run, runner: Runner) -> Iterator[Slot]:
    """A slot for each entry that has no result from today's engine. Engines and boards may be unsaved."""
    imports = Result.objects.filter(board__origin=Origin.IMPORT, board__suite=runner.id).order_by("-board")
    sources = dict(imports.values_list("entry", "board"))

    @cache
    def target(task: str, origin: str, source: int | None) -> tuple[Engine, Board, set[int]]:
        description = runner.describe(task, upload=origin == Origin.UPLOAD)
        engine = Engine(hash=digest(description), description=description)
        board = board_for(engine, runner.id, origin, Board.objects.get(pk=source) if source else None)
        results = Result.objects.filter(board=board.pk, entry__task=task) if board.pk else Result.objects.none()
        current = results.filter(Q(score=None) | Q(score__engine__hash=engine.hash))
        return engine, board, set(current.values_list("entry", flat=True))

    for entry in candidates(runner):
        engine, board, current = target(entry.task, entry.origin, sources.get(entry.pk))
        if entry.pk not in current:
            place = {"suite": runner.id, "task": entry.task, "engine": engine, "board": board}
            yield Slot(run=run, entry=entry, state=Slot.State.SCORE, **place)


def stored(slots: list[Slot]) -> list[Slot]:
    engines = {slot.engine.hash: slot.engine for slot in slots}
    engines = {key: Engine.objects.described(engine.description) for key, engine in engines.items()}
    boards = {slot.board.slug: slot.board for slot in slots}
    boards = {slug: Board.objects.stored(board) for slug, board in boards.items()}
    for slot in slots:
        slot.engine, slot.board = engines[slot.engine.hash], boards[slot.board.slug]
    return slots


def plan_rescore(runners: list[Runner], **settings: Any) -> Plan | None:
    """None when every entry already has a score from today's engine. `settings` are the keywords of `new_run`."""
    run = new_run("rescore", **settings)
    # Rescoring cats includes the imported cats, which have suites of their own.
    chosen = {runner.id for runner in runners}
    imported = [suite for suite, board in source_boards().items() if board.suite in chosen and suite not in chosen]
    runners = [*runners, *map(runner_for, imported)]
    stale = {runner: list(stale_slots(run, runner)) for runner in runners}
    if not (slots := [slot for runner in runners for slot in stale[runner]]):
        return None
    notes = [note for runner in runners if stale[runner] for note in runner.preflight()]
    summary = f"Rescoring {len(slots):,} stored entries. Verdicts that are already stored cost nothing."
    return Plan(run, summary, demands_of(slots), lambda: stored(slots), notes)
