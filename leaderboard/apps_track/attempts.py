"""Reading attempts, and deciding which of their measurements count today."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from django.db.models import Max, Q, QuerySet

from leaderboard.apps_track.roster import find_task, prompt_hash
from leaderboard.models.apps import Artifact, DesignScore
from scoring.models import Engine
from submissions.models import Entry, Origin

EVIDENCE = {
    "generated": "An artifact exists.",
    "qualified": "It is one complete file of the required kind, within the size limit, that needs nothing external.",
    "native_completed": "The generator ended by itself, not at a time, step or token limit.",
    "judged": "The checks have evidence.",
    "audited": "Staff compared the failed checks with the artifact.",
}


class State(StrEnum):
    JUDGED = "judged"
    PENDING = "pending"
    FAULT = "judge_failure"
    # Judged by checks that have since changed. It is pending until it is judged again.
    STALE = "older_checks"
    # An answer to a prompt that has since changed. It counts for nothing.
    OLDER = "older_prompt"


class Design(NamedTuple):
    share: float
    pairs: int
    consistent: int


@dataclass(slots=True)
class Attempt:
    id: int
    public_id: str
    contestant: int
    task: str
    number: int
    state: State
    ending: str
    pictured: bool
    generated: bool
    qualified: bool
    audited: bool
    specified: float | None
    implicit: float | None
    strict: bool | None
    design: Design | None = None

    @property
    def native_completed(self) -> bool:
        return self.ending in Artifact.NATIVE

    @property
    def judged(self) -> bool:
        """Whether checks ran. The 0 of an artifact that is not qualified needs none."""
        return self.state == State.JUDGED and self.qualified

    @property
    def ending_name(self) -> str:
        return Artifact.Ending(self.ending).label


COLUMNS = [
    *["pk", "ending", "prompt_hash", "source_hash", "picture_hash", "disqualification", "fault", "audited_by"],
    *(f"entry__{name}" for name in ("public_id", "contestant", "task", "attempt", "status")),
    *["entry__score__value", "entry__score__detail"],
]


def public_artifacts() -> QuerySet[Artifact]:
    """Only what an operator supplied: never an upload."""
    return Artifact.objects.filter(entry__in=Entry.objects.public().filter(suite="apps").exclude(origin=Origin.UPLOAD))


def state_of(row: Any, today: tuple[str, str] | None) -> State:
    if row.fault:
        return State.FAULT if today and today[0] == row.prompt_hash else State.OLDER
    if not today or today[0] != row.prompt_hash:
        return State.OLDER
    if row.entry__status != Entry.Status.SCORED:
        return State.PENDING
    return State.JUDGED if row.disqualification or row.entry__score__detail["task_hash"] == today[1] else State.STALE


def attempt_from(row: Any, today: tuple[str, str] | None) -> Attempt:
    published = row.entry__status == Entry.Status.SCORED and not row.fault
    detail = (published and row.entry__score__detail) or {}
    return Attempt(
        id=row.pk,
        public_id=row.entry__public_id,
        contestant=row.entry__contestant,
        task=row.entry__task,
        number=row.entry__attempt,
        state=state_of(row, today),
        ending=row.ending,
        pictured=published and bool(row.picture_hash),
        generated=bool(row.source_hash),
        qualified=not row.disqualification,
        audited=bool(row.audited_by),
        specified=(row.entry__score__value or 0.0) if published else None,
        implicit=detail.get("implicit"),
        strict=detail.get("strict", False) if published else None,
    )


def read_attempts(artifacts: QuerySet[Artifact]) -> list[Attempt]:
    """The visible ones, oldest first, without D."""
    visible = artifacts.filter(entry__visibility=Entry.Visibility.VISIBLE)
    rows = list(visible.order_by("pk").values_list(*COLUMNS, named=True))
    tasks = filter(None, map(find_task, {row.entry__task for row in rows}))
    today = {task.slug: (prompt_hash(task), task.hash) for task in tasks}
    return [attempt_from(row, today.get(row.entry__task)) for row in rows]


def current_pools() -> tuple[list[str], QuerySet[DesignScore]]:
    """The newest panel, and its scores from each task's newest pool. Pools and panels never mix."""
    newest = dict(DesignScore.objects.values_list("engine").annotate(Max("run")))
    engines = sorted(Engine.objects.filter(pk__in=newest), key=lambda engine: newest[engine.pk])
    panel = engines[-1].description["design"] if engines else {"judges": []}
    pools = {}
    for engine in engines:
        task = find_task(engine.description["task"])
        if task and task.hash == engine.description["task_hash"] and engine.description["design"] == panel:
            pools[task.slug] = Q(engine=engine, run=newest[engine.pk])
    return panel["judges"] if pools else [], DesignScore.objects.filter(
        Q(Q(pk__in=[]), *pools.values(), _connector="OR")
    )
