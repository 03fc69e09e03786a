from typing import Annotated, Any

from django.http import Http404, HttpRequest
from django.urls import reverse
from ninja import Path, Query, Router
from pydantic import Field

from arena.api import next_page
from leaderboard.api_pages import ById
from leaderboard.webapps.api.schemas import AppArtifact, AppFigures, AppResults, AppSuite, AppTask, AppTaskList
from leaderboard.webapps.attempts import EVIDENCE, TaskAttempt
from leaderboard.webapps.evidence import evidence_for
from leaderboard.webapps.figures import Comparison, ContestantAttempts, Parts, quality_of
from leaderboard.webapps.results import current_results
from leaderboard.webapps.roster import Heading, find_task, roster
from leaderboard.webapps.views.artifacts import find_artifact
from scoring.browser.judgement import PRESENTATION
from submissions.models import Contestant
from submissions.schemas import Error, PublicId

router = Router(tags=["Apps"])

ERRORS = {frozenset({404, 422}): Error}
TaskName = Annotated[str, Field(max_length=80, examples=["combobox"])]
COMPARED: Any = Query([], description="Contestants' slugs, to share a subset among these alone.")
SUITE: Any = Query("apps", description="Each suite has its own tasks and its own ranking.")
Data = dict[str, Any]


def page_of(
    request: HttpRequest, rows: list[ContestantAttempts], page: ById
) -> tuple[list[ContestantAttempts], str | None]:
    """The rows are in memory and in rank order, so the cursor is a position."""
    start = page.cursor or 0
    end = start + page.page_size
    return rows[start:end], next_page(request, str(end)) if end < len(rows) else None


def describe_contestant(contestant: Contestant) -> Data:
    fields = {name: getattr(contestant, name) for name in ("model", "effort", "harness", "harness_version", "seed")}
    return {"contestant": contestant.name, "contestant_slug": contestant.slug, **fields}


def describe_comparison(comparison: Comparison) -> Data:
    parts = comparison.parts.names if comparison.figures else []
    return {"tasks": comparison.tasks, "parts": parts, "order_consistency": comparison.order_consistency}


def figures_in(comparison: Comparison, row: ContestantAttempts) -> Data | None:
    if not (figures := comparison.figures.get(row.contestant.pk)):
        return None
    known = {"rank": comparison.ranks[row.contestant.pk], **vars(figures)}
    return {name: known[name] for name in AppFigures.model_fields}


def describe_task(heading: Heading) -> Data:
    url = reverse("app-tasks", args=[heading.suite], query={"task": heading.slug})
    return {"task": heading.slug, "suite": heading.suite, "title": heading.title, "kind": heading.kind, "url": url}


def describe_attempt(attempt: TaskAttempt, parts: Parts) -> Data:
    return {
        "id": attempt.public_id,
        "attempt": attempt.number,
        "state": attempt.state,
        "ended": attempt.ending,
        "evidence": [name for name in EVIDENCE if getattr(attempt, name)],
        "S": attempt.specified,
        "I": attempt.implicit,
        "D": attempt.design and attempt.design.share,
        "Q": quality_of(attempt, parts),
        "strict": attempt.strict,
    }


@router.get("/apps/results", response={200: AppResults, 422: Error}, summary="Results of a suite of apps")
def app_results(request: HttpRequest, page: Query[ById], model: list[str] = COMPARED, suite: AppSuite = SUITE) -> Data:
    """Each configuration against the whole roster, and on the tasks that those compared have in common."""
    results = current_results(suite)
    shared = results.shared_by(results.chosen(model)) if model else results.shared_by_all
    shown, following = page_of(request, results.ordered, page)
    rows = [
        {
            **describe_contestant(row.contestant),
            "coverage": len(row.counted),
            "attempts": len(row.current),
            "strict": row.strict,
            "judge_failures": row.faults,
            "evidence": row.evidence,
            "full": figures_in(results.full, row),
            "shared": figures_in(shared, row),
        }
        for row in shown
    ]
    comparisons = {"full": describe_comparison(results.full), "shared": describe_comparison(shared)}
    return {
        "suite": suite,
        "demo": results.has_samples,
        "roster": len(results.roster),
        "design_panel": results.pools.judges,
        **comparisons,
        "results": rows,
        "next": following,
    }


@router.get("/apps/tasks", response={200: AppTaskList, 422: Error}, summary="List a suite's tasks")
def app_tasks(request: HttpRequest, suite: AppSuite = SUITE) -> Data:
    return {"results": list(map(describe_task, roster(suite).values()))}


@router.get("/apps/tasks/{task}", response={200: AppTask, **ERRORS}, summary="A task and every attempt at it")
def app_task(request: HttpRequest, task: Path[TaskName], page: Query[ById]) -> Data:
    if not (found := find_task(task)):
        raise Http404
    results = current_results(found.suite)
    comparison = results.on_task(task)
    entrants = dict.fromkeys([*comparison.figures, *(key for key, row in results.rows.items() if task in row.by_task)])
    rows, following = page_of(request, [results.rows[key] for key in entrants], page)
    return {
        **describe_task(results.roster[task]),
        **{name: getattr(found, name) for name in ("hash", "brief", "prompt")},
        "demo": results.has_samples,
        "checks": [{"name": c.name, "description": c.description, "critical": c.critical} for c in found.checks],
        "comparison": describe_comparison(comparison),
        "results": [
            {
                **describe_contestant(row.contestant),
                "figures": figures_in(comparison, row),
                "attempts": [describe_attempt(one, results.parts_for(one)) for one in row.by_task[task]],
            }
            for row in rows
        ],
        "next": following,
    }


@router.get("/apps/artifacts/{id}", response={200: AppArtifact, **ERRORS}, summary="An artifact and its evidence")
def app_artifact(request: HttpRequest, id: Path[PublicId]) -> Data:
    entry = find_artifact(id).entry
    if not entry.contestant or not (evidence := evidence_for(entry)):
        raise Http404
    artifact, judgement = evidence.artifact, evidence.judgement
    pictures = list(artifact.screenshots) if judgement else []
    if judgement and artifact.picture_hash:
        pictures.insert(0, PRESENTATION)
    return {
        **describe_attempt(evidence.attempt, evidence.parts),
        **describe_contestant(entry.contestant),
        **{name: getattr(judgement, name, []) for name in ("gates", "checks", "probes")},
        "demo": entry.sample,
        "task": entry.task,
        "suite": entry.suite,
        "url": entry.get_absolute_url(),
        "parts": evidence.parts.names,
        "disqualification": artifact.disqualification,
        "screenshots": {name: reverse("app-screenshot", args=[id, name]) for name in pictures},
        "prompt": evidence.prompt,
        "source": evidence.source,
    }
