"""Freezing a board, and reading it back without the entries that have left since."""

from collections import Counter
from itertools import islice
from typing import Any, cast

from django.core.cache import cache
from django.db.models import Count, QuerySet
from django.utils.text import capfirst

from jobs.database import locked
from jobs.queue import enqueue
from leaderboard.boards.tally import ARITHMETIC, BoardRules, ranks
from leaderboard.evidence.gathering import attempts_of, is_gone, live_results
from leaderboard.evidence.models import FrozenResult, Snapshot
from leaderboard.evidence.records import Json, ResultValue, contestant_rows, has_sources_verdicts
from leaderboard.evidence.tasks import seal
from leaderboard.evidence.track_evidence import BoardState, evidence_of_track
from leaderboard.paging import Cursor, by_value
from scoring.judges.mock import LABEL
from submissions.models import Board, Entry, Origin
from submissions.models.suites import is_private

WHO = ["entry__contestant__slug", "entry__contestant__name", "entry__contestant__model", "entry__contestant__source"]
UPLOAD = ["value", "entry", "entry__visibility", "entry__wants_listing"]
UPLOAD += ["entry__public_id", "entry__claimed_model", "entry__author"]


def public_snapshots() -> QuerySet[Snapshot]:
    return Snapshot.objects.filter(board__in=Board.objects.public()).select_related("board", "run")


def copy_results(snapshot: Snapshot, state: BoardState | None) -> None:
    results = live_results(snapshot.board, state)
    while batch := list(islice(results, 2000)):
        FrozenResult.objects.bulk_create(FrozenResult(snapshot=snapshot, **result) for result in batch)


def count_rows(snapshot: Snapshot) -> list[Any]:
    if snapshot.board.origin == Origin.UPLOAD:
        return list(snapshot.results.values_list("value").annotate(Count("value")))
    best_first = snapshot.results.order_by("-value", "entry")
    found = list(best_first.values_list(*WHO, "entry__task", "value", "entry__public_id", "score__render_hash"))
    # Reversed, so that each contestant's best drawing is the one left in the dict.
    best = {slug: public_id for slug, *_, public_id, render_hash in reversed(found) if render_hash}
    results = (ResultValue(tuple(who), task, value) for *who, task, value, _, _ in found)
    rows = contestant_rows(results, BoardRules.of(snapshot.setup, snapshot.attempts), snapshot.arithmetic)
    return [{**row, "entry": best.get(row["contestant_slug"])} for row in rows]


def freeze(board: Board, *, run_id: int | None = None) -> Snapshot | None:
    """A board that has not changed keeps its last snapshot. An empty one gets none."""
    track = evidence_of_track(board.suite)
    with locked(f"snapshot of {board.slug}"):
        board = Board.objects.get(pk=board.pk)
        state = track.state() if track else None
        is_empty = not state.results if state else not board.results.filter(ranked=True).exists()
        # Production shows a real board's snapshots, and must never show samples.
        if is_empty or (board.has_samples and not board.mock):
            return None
        fields = {
            "run_id": run_id,
            "setup": (state or board).setup,
            "attempts": attempts_of(board),
            "arithmetic": track.arithmetic if track else ARITHMETIC,
        }
        snapshot, new = Snapshot.objects.get_or_create(board=board, revision=board.revision, defaults=fields)
        if new:
            copy_results(snapshot, state)
            snapshot.size = snapshot.results.count()
            if track and state:
                snapshot.rows = [{**row, "entry": None} for row in track.rows(state.results.values(), state.setup)]
            else:
                snapshot.rows = count_rows(snapshot)
            snapshot.save(update_fields=["size", "rows"])
            enqueue(seal, [snapshot.pk])
    return snapshot


def credit_line(board: Board) -> str:
    if not board.credit:
        return ""
    what = "Drawings and verdicts" if has_sources_verdicts(board.setup) else "Drawings"
    return f"{what} from {board.credit}."


def citation(snapshot: Snapshot, url: str) -> str:
    board = snapshot.board
    name = capfirst(board.name)
    parts = [
        f"Pelicat. {name} ({snapshot.setup['scoring']}), as of {snapshot.created_at:%Y-%m-%d %H:%M} UTC.",
        board.mock and f"{LABEL}.",
        credit_line(board),
        snapshot.fingerprint and f"Fingerprint {snapshot.fingerprint}.",
        url,
    ]
    return " ".join(part for part in parts if part)


def frozen_contestants(snapshot: Snapshot) -> list[Json]:
    """The rows as they stood. `gaps` counts the attempts that have left; their values still count."""
    gone = snapshot.results.exclude(entry__visibility=Entry.Visibility.VISIBLE, entry__wants_listing=True)
    key = f"gaps:{snapshot.public_id}:{snapshot.board.version}"
    left = cast(Json, cache.get_or_set(key, lambda: dict(gone.values_list("entry__public_id", WHO[0]))))
    gaps = Counter(left.values())
    private = is_private(snapshot.board.suite)
    rows = []
    for row in snapshot.rows:
        entry = None if private or row["entry"] in left else row["entry"]
        rows.append({**row, "entry": entry, "gaps": gaps[row["contestant_slug"]]})
    return rows


def frozen_uploads(snapshot: Snapshot, after: Cursor | None, limit: int) -> tuple[list[Json], Cursor | None]:
    """A page of rows, and the next one's cursor. An upload that has left keeps only its rank and score."""
    found = by_value(snapshot.results.values_list(*UPLOAD), after, limit + 1)
    rank_of = ranks(dict(snapshot.rows))
    rows = []
    for value, _, visibility, wants_listing, public_id, model, author in found[:limit]:
        row = {"rank": rank_of[value], "score": value, "model": None, "low": None, "high": None}
        if is_gone(visibility, wants_listing):
            rows.append({**row, "gaps": 1, "entry": None, "contestant": None, "author": None})
        else:
            rows.append({**row, "gaps": 0, "entry": public_id, "contestant": model or Entry.UNNAMED, "author": author})
    following = Cursor(*found[limit - 1][:2]) if len(found) > limit else None
    return rows, following
