"""The audit page: everything behind one attempt's score."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from leaderboard.boards.calls import call_record
from leaderboard.boards.lookup import MEOWBENCH_SCORING, boards_seen_by, status_of
from leaderboard.boards.rules import full_tasks
from leaderboard.tracks import track_of
from scoring import files
from scoring.judges.choice import is_free, judge_label
from scoring.methods import method_of
from scoring.models import Measurement, Score
from scoring.suite import Task
from scoring.svg.refusal import Refusal
from scoring.svg.reply import find_drawing
from submissions.models import Board, Entry, Origin, Result
from submissions.models.suites import find_suite
from submissions.templatetags.pelicat import short

SIBLINGS = 8


def verdicts_of(score: Score) -> list[Measurement]:
    verdicts = (row for row in score.measurements.all() if row.kind == Measurement.Kind.VERDICT)
    order = {key: index for index, key in enumerate(score.detail.get("verdicts", []))}
    return sorted(verdicts, key=lambda row: (order.get(row.key, 0), row.judge))


def judgement(result: Result) -> dict[str, Any]:
    """A result with a column for each verdict, and a line for each axis or dimension."""
    shown: dict[str, Any] = {"result": result, "board": result.board}
    shown["judged_by_source"] = result.board.setup["scoring"] == MEOWBENCH_SCORING
    if not (score := result.score):
        return shown
    verdicts = verdicts_of(score)
    setup = result.board.setup
    lines = method_of(setup).lines(setup, score.detail, [row.data for row in verdicts])
    calls = [(row, call_record(row.call, row.call.get("cost")) if row.call else []) for row in verdicts]
    judges = [judge_label(row.judge) for row in verdicts]
    if len(set(judges)) < len(judges):
        judges = [f"{judge}, run {number}" for number, judge in enumerate(judges, 1)]
    return shown | {
        "score": score,
        "verdicts": calls,
        "judges": judges,
        "has_replies": not shown["judged_by_source"] and not is_free(setup["judges"]),
        "lines": [(line, zip(judges, line.by_verdict, strict=True)) for line in lines],
        "reasons": [line for line in lines if line.reason],
    }


def assignment(entry: Entry, results: list[Result]) -> tuple[str, Task | None]:
    """The system prompt and the task as they were asked. The entry's first board kept them."""
    board = results[0].board if results else Board.objects.filter(slug=entry.call.get("board", "")).first()
    if board:
        system, tasks = board.setup["system"], full_tasks(board)
    elif suite := find_suite(entry.suite):
        system, tasks = suite.system, list(suite.tasks)
    else:
        return "", None
    return system, next((task for task in tasks if task.id == entry.task), None)


def source_in(reply: str, entry: Entry) -> str:
    """The SVG that was judged. An import kept its own."""
    if source_hash := entry.call.get("source_hash"):
        return files.get(source_hash).decode()
    try:
        text, found = find_drawing(reply)
    except Refusal:
        return ""
    return text[found.start : found.end]


def siblings_of(entry: Entry) -> list[str]:
    """The public ids of the contestant's other drawings for the task."""
    theirs = Entry.objects.listed().filter(contestant=entry.contestant_id, task=entry.task).exclude(render_hash="")
    others = sorted(theirs.exclude(pk=entry.pk).values_list("pk", "suite", "public_id"), reverse=True)
    return [public_id for _, suite, public_id in others if suite == entry.suite][:SIBLINGS]


@require_safe
@cache_control(private=True)  # Staff see a private suite's attempts here.
def attempt(request: HttpRequest, public_id: str) -> HttpResponse:
    entries = Entry.objects.open_to(request.user).select_related("contestant", "report", "score__engine")
    entry = get_object_or_404(entries, public_id=public_id, visibility=Entry.Visibility.VISIBLE)
    if entry.origin == Origin.UPLOAD:
        return redirect(entry)
    if track := track_of(entry.suite):
        return track.attempt_page(request, entry)
    related = entry.results.select_related("board", "score__engine").prefetch_related("score__measurements")
    results = list(related.order_by("pk"))
    system, task = assignment(entry, results)
    reply = files.get(entry.raw_hash).decode() if entry.raw_hash else ""
    source = source_in(reply, entry)
    # The page is headed by the score on the board that the link came from, or else on the most current.
    boards = boards_seen_by(request)
    ordered = sorted(boards, key=lambda board: board.slug != request.GET.get("board"))
    shown = [(board, result) for board in ordered for result in results if result.board_id == board.pk]
    context = {
        "entry": entry,
        "board": shown[0][0] if shown else None,
        "status": status_of(shown[0][0], boards) if shown else None,
        "system": system,
        "task": task,
        "judgements": [judgement(result) for _, result in shown],
        "call": call_record(entry.call, entry.cost),
        "report": entry.report and entry.report.data,
        "siblings": siblings_of(entry),
        "reply": reply,
        "source": source,
        "same": source == reply.strip(),
    }
    if shown and entry.render_hash:
        board, result = shown[0]
        context["summary"] = f"{entry.task_title}: {short(result.value)} out of {board.maximum}. {board.name}."
        context["image"] = f"{entry.image_url('share')}?board={board.slug}"
    return render(request, "boards/attempt.html", context)
