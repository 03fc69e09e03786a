"""One task of the apps track, with the chosen models' artifacts side by side."""

from dataclasses import replace
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from leaderboard.boards.reuse import reused
from leaderboard.webapps.evidence import ArtifactEvidence, evidence_of
from leaderboard.webapps.figures import ContestantAttempts
from leaderboard.webapps.results import Results, current_results
from leaderboard.webapps.roster import find_task, headings
from leaderboard.webapps.selection import MOST_MODELS, SIZES, Selection, read_selection
from leaderboard.webapps.views.artifacts import framing_previews
from scoring.browser.policy import PREVIEW_SANDBOX
from scoring.browser.tasks import BrowserTask

LEADERS = 10


def panel_of(selection: Selection, row: ContestantAttempts, evidence: ArtifactEvidence | None) -> dict[str, Any]:
    slug = row.contestant.slug
    theirs = row.by_task.get(selection.task, [])
    others = tuple(name for name in selection.attempt if name not in {attempt.public_id for attempt in theirs})
    shown = evidence.attempt.public_id if evidence else ""
    return {
        "contestant": row.contestant,
        "evidence": evidence,
        "attempts": [(attempt, selection.url(attempt=(*others, attempt.public_id))) for attempt in theirs],
        "playing": shown in selection.play,
        "play_url": selection.url(play=(*selection.play, shown)),
        "focus_url": selection.url(focus="" if selection.focus == slug else slug),
        "remove_url": selection.without(slug),
    }


def check_lines(task: BrowserTask, panels: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each of today's checks, with its result in each panel."""
    columns = []
    for panel in panels:
        evidence = panel["evidence"]
        results = evidence.judgement.checks if evidence and evidence.judgement else []
        columns.append({result.name: (result, evidence.artifact.get_absolute_url()) for result in results})
    return [
        {"check": check, "results": [column.get(check.name, (None, "")) for column in columns]} for check in task.checks
    ]


def model_options(results: Results, selection: Selection) -> SafeString:
    """Made here, because a template loop over hundreds of models would be most of the page's time."""
    others = (row.contestant for row in results.ordered if row.contestant.slug not in selection.model)
    return format_html_join("", '<option value="{}">{}</option>', ((one.slug, one.name) for one in others))


@require_safe
@framing_previews
@reused
def tasks_page(request: HttpRequest, suite: str) -> HttpResponse:
    heading = headings().get(request.GET.get("task", ""))
    if heading and heading.suite != suite:
        return redirect(reverse("app-tasks", args=[heading.suite], query=request.GET))
    results = current_results(suite)
    if not results.roster:
        return redirect("apps", suite)
    if not (selection := read_selection(request.GET, results)) or not (task := find_task(selection.task)):
        raise Http404
    rows = results.chosen(selection.model)
    shown = evidence_of(list(filter(None, map(selection.shown, rows))), results)
    by_contestant = {evidence.attempt.contestant: evidence for evidence in shown}
    panels = [panel_of(selection, row, by_contestant.get(row.contestant.pk)) for row in rows]
    comparison = results.on_task(task.slug)
    context = {
        "suite": suite,
        "results": results,
        "selection": selection,
        "address": replace(selection, play=()).url(),
        "task": task,
        "heading": results.roster[task.slug],
        "headings": results.roster.values(),
        "entered": set(results.entered),
        "panels": panels,
        "parts": comparison.parts if shown and comparison.figures else None,
        "addable": model_options(results, selection),
        "full": len(panels) >= MOST_MODELS,
        "sizes": [(name, size, selection.url(size=name)) for name, size in SIZES.items()],
        "sandbox": PREVIEW_SANDBOX,
        "checks": check_lines(task, panels),
        "comparison": comparison,
        "lines": results.lines(comparison)[:LEADERS],
    }
    return render(request, "webapps/tasks.html", context)
