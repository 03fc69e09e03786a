from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from leaderboard.boards.lookup import drawing_boards, status_of
from leaderboard.boards.rules import tasks_of
from leaderboard.evidence.bundles import provable_board
from leaderboard.evidence.models import Snapshot
from leaderboard.evidence.sharing import snapshot_card, with_labels
from leaderboard.evidence.snapshots import citation, frozen_contestants, frozen_uploads, public_snapshots
from leaderboard.evidence.track_evidence import TrackEvidence, evidence_of_track
from leaderboard.paging import Cursor
from leaderboard.tracks import claimed_suites
from submissions.models import Board, Origin
from submissions.models.suites import is_private
from submissions.share.cards import card_response

PAGE = 30


@require_safe
def evidence(request: HttpRequest, slug: str) -> HttpResponse:
    board = provable_board(slug)
    snapshots = board.snapshots.select_related("run").defer("rows", "setup").order_by("-revision")
    page = Paginator(snapshots, PAGE).get_page(request.GET.get("page"))
    return render(request, "evidence/board.html", {"board": board, "page": page, "private": is_private(board.suite)})


def contestants_context(request: HttpRequest, snapshot: Snapshot) -> dict[str, Any]:
    rows, board = frozen_contestants(snapshot), snapshot.board
    tasks = tasks_of(Board(suite=board.suite, tasks=board.tasks, setup=snapshot.setup))
    page = Paginator(rows, PAGE).get_page(request.GET.get("page"))
    tasks = tasks if len(tasks) > 1 else []
    return {
        "page": page,
        "tasks": tasks,
        "rows": [{**row, "cells": [row["tasks"].get(task.id) for task in tasks]} for row in with_labels(list(page))],
        "gaps": sum(row["gaps"] for row in rows),
    }


def track_snapshot(request: HttpRequest, snapshot: Snapshot, track: TrackEvidence, cited: str) -> HttpResponse:
    rows = frozen_contestants(snapshot)
    context = {
        "snapshot": snapshot,
        "board": snapshot.board,
        "suite": snapshot.board.suite,
        "citation": cited,
        "page": Paginator(rows, PAGE).get_page(request.GET.get("page")),
        "gaps": sum(row["gaps"] for row in rows),
    }
    return render(request, track.snapshot_template, context)


@require_safe
def snapshot(request: HttpRequest, public_id: str) -> HttpResponse:
    snapshot = get_object_or_404(public_snapshots(), public_id=public_id)
    cited = citation(snapshot, request.build_absolute_uri(snapshot.get_absolute_url()))
    if track := evidence_of_track(snapshot.board.suite):
        return track_snapshot(request, snapshot, track, cited)
    uploads = snapshot.board.origin == Origin.UPLOAD
    if uploads:
        rows, following = frozen_uploads(snapshot, Cursor.parse(request.GET.get("after")), PAGE)
        context: dict[str, Any] = {"rows": with_labels(rows), "following": following}
    else:
        context = contestants_context(request, snapshot)
    context |= {"snapshot": snapshot, "board": snapshot.board, "uploads": uploads, "citation": cited}
    context |= {
        "status": status_of(snapshot.board, drawing_boards()),
        "summary": f"As it stood on {snapshot.created_at:%Y-%m-%d}, with {snapshot.size:,} results.",
        "image": reverse("snapshot-image", args=[public_id]),
    }
    return render(request, "evidence/snapshot.html", context)


@require_safe
def share_image(request: HttpRequest, public_id: str) -> HttpResponse:
    of_drawings = public_snapshots().exclude(board__suite__in=claimed_suites())
    return card_response(snapshot_card(get_object_or_404(of_drawings, public_id=public_id)))
