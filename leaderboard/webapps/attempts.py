"""Reading attempts, and deciding which of their measurements count today."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from leaderboard.runs.models import Slot
from leaderboard.webapps.models import Artifact, DesignScore
from leaderboard.webapps.roster import Hashes, find_task, todays_hashes
from scoring.models import Engine
from submissions.models import Entry

EVIDENCE = {
    "generated": "An artifact exists.",
    "qualified": "It is one complete file of the required kind, within the size limit.",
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
class TaskAttempt:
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
    *(f"entry__{name}" for name in ("public_id", "contestant", "suite", "task", "attempt", "status")),
    *["entry__score__value", "entry__score__detail"],
]


def state_of(row: Any, today: Hashes | None) -> State:
    if not today or today.prompt != row.prompt_hash:
        return State.OLDER
    if row.fault:
        return State.FAULT
    if row.entry__status != Entry.Status.SCORED:
        return State.PENDING
    if row.disqualification or row.entry__score__detail["task_hash"] == today.task:
        return State.JUDGED
    return State.STALE


def attempt_from(row: Any, today: Hashes | None) -> TaskAttempt:
    published = row.entry__status == Entry.Status.SCORED and not row.fault
    detail = (published and row.entry__score__detail) or {}
    return TaskAttempt(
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


@dataclass(frozen=True)
class DesignPools:
    """Of the complete design runs: the newest panel, and the engine and run ids of each task's newest pool under it."""

    judges: list[str] = field(default_factory=list)
    newest: dict[str, tuple[int, int]] = field(default_factory=dict)


def slots_owed_design(suite: str) -> QuerySet[Slot]:
    """Slots of design runs that lack a D which they should have: the run is going, was cancelled, or a judge failed."""
    slots = Slot.objects.filter(suite=suite, run__in=DesignScore.objects.values("run"))
    scored = DesignScore.objects.filter(run=OuterRef("run"), artifact=OuterRef("entry"))
    pool = Slot.objects.filter(run=OuterRef("run"), task=OuterRef("task"))
    rivals = pool.exclude(entry__contestant=OuterRef("entry__contestant"))
    unjudged = Q(entry=None) | Q(entry__status=Entry.Status.QUEUED)
    member = Q(entry__shown=True, entry__artifact__disqualification="", entry__artifact__fault="") & Exists(rivals)
    return slots.exclude(state=Slot.State.DONE).filter(unjudged | member, ~Exists(scored))


def design_scores(suite: str) -> QuerySet[DesignScore]:
    return DesignScore.objects.filter(artifact__entry__suite=suite)


def current_pools(suite: str) -> DesignPools:
    complete = design_scores(suite).exclude(run__in=slots_owed_design(suite).values("run"))
    runs = dict(complete.values_list("engine").annotate(Max("run")))
    engines = sorted(Engine.objects.filter(pk__in=runs), key=lambda engine: runs[engine.pk])
    panel = engines[-1].description["design"] if engines else {}
    newest = {}
    for engine in engines:
        task = find_task(engine.description["task"])
        if task and task.hash == engine.description["task_hash"] and engine.description["design"] == panel:
            newest[task.slug] = engine.pk, runs[engine.pk]
    return DesignPools(panel["judges"] if newest else [], newest)


def read_attempts(artifacts: QuerySet[Artifact], pools: DesignPools | None = None) -> list[TaskAttempt]:
    """The visible ones, oldest first. D comes from the given pools alone, so pools and panels never mix."""
    visible = artifacts.filter(entry__visibility=Entry.Visibility.VISIBLE)
    rows = visible.values_list(*COLUMNS, named=True)
    attempts = {row.pk: attempt_from(row, todays_hashes(row.entry__suite, row.entry__task)) for row in rows}
    if pools and pools.newest:
        scores = DesignScore.objects.filter(artifact__in=visible, run__in={run for _, run in pools.newest.values()})
        for key, engine, run, *design in scores.values_list("artifact", "engine", "run", *Design._fields):
            if (attempt := attempts.get(key)) and attempt.judged and pools.newest.get(attempt.task) == (engine, run):
                attempt.design = Design(*design)
    return [attempts[key] for key in sorted(attempts)]
