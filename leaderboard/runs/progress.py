"""How far a run has come, for the terminal and the admin."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, Sum
from django.utils import timezone

from jobs.models import Job, Queue, Worker
from leaderboard.runs.ledger import write_off
from leaderboard.runs.models import Call, Run, Slot
from scoring.provider.prices import dollars
from submissions.models import Entry

FEWEST_STEPS = 4


@dataclass(frozen=True)
class Progress:
    run: Run
    states: Counter[str]
    outcomes: Counter[str]
    calls: Counter[str]
    charges: dict[str, float]
    trouble: str

    @property
    def total(self) -> int:
        return self.states.total()

    @property
    def finished(self) -> int:
        return self.states[Slot.State.DONE] + self.states[Slot.State.FAILED]

    @property
    def steps(self) -> int:
        return 2 * self.finished + self.states[Slot.State.SCORE]

    @property
    def percent(self) -> int:
        return 50 * self.steps // max(self.total, 1)

    @property
    def in_flight(self) -> int:
        return self.calls[Call.State.FLYING]

    @property
    def spent(self) -> float:
        return sum(charge for state, charge in self.charges.items() if state != Call.State.FLYING)

    @property
    def time_left(self) -> timedelta | None:
        fresh = self.steps - self.run.head_start
        if self.run.status != Run.Status.RUNNING or fresh < FEWEST_STEPS:
            return None
        seconds = (timezone.now() - self.run.started_at).total_seconds()
        return timedelta(seconds=round(seconds / fresh * (2 * self.total - self.steps)))

    @property
    def counts(self) -> str:
        counts = {label.lower(): self.outcomes[outcome] for outcome, label in Entry.Outcome.choices}
        counts |= {state.label.lower(): self.states[state] for state in Slot.State if state != Slot.State.DONE}
        return ", ".join(f"{count:,} {label}" for label, count in counts.items() if count)

    @property
    def money(self) -> str:
        budget, notes = self.run.budget, []
        if lost := self.charges.get(Call.State.LOST):
            notes.append(f"{dollars(lost)} for calls lost in flight, at their worst case")
        if wasted := self.charges.get(Call.State.WASTED):
            notes.append(f"{dollars(wasted)} billed for calls that brought no answer")
        if budget is not None and round(self.spent - budget, 4) > 0:
            notes.append("over the budget, because a provider billed more than a call had reserved")
        cap = "" if budget is None else f" of {dollars(budget)}"
        return f"{dollars(self.spent)}{cap} spent" + (f" ({'; '.join(notes)})" if notes else "")

    @property
    def headline(self) -> str:
        state = "has failed" if self.run.status == Run.Status.FAILED else f"is {self.run.status}"
        return f"{self.run.name} {state}: {self}"

    def __str__(self) -> str:
        left = "" if self.time_left is None else f"; about {self.time_left} left"
        return f"{self.finished:,}/{self.total:,} finished ({self.counts}); {self.money}{left}"


def worker_is_alive() -> bool:
    return Worker.objects.alive().filter(queue=Queue.RUNS).exists()


def is_unattended(run: Run) -> bool:
    jobs = Job.objects.filter(batch=run.batch)
    return jobs.due().exists() and not jobs.running().exists()


def trouble_of(run: Run) -> str:
    if run.status != Run.Status.RUNNING:
        return ""
    if run.providers_missing_here() and is_unattended(run):
        return (
            f"It waits for a worker that has the providers it was started with. This gives it one: {run.resume_command}"
        )
    retrying = Job.objects.filter(batch=run.batch).failing()
    job = retrying.first()
    return f"{retrying.count():,} waiting to try again. {job.error}" if job else ""


def progress_of(run: Run) -> Progress:
    write_off(run.pk)
    run.refresh_from_db()
    states: Counter[str] = Counter()
    outcomes: Counter[str] = Counter()
    for state, outcome, count in run.slots.values_list("state", "entry__outcome").annotate(Count("pk")):
        states[state] += count
        if state == Slot.State.DONE:
            outcomes[outcome] += count
    calls = list(run.calls.values_list("state").annotate(Count("pk"), Sum("charge")))
    counts = Counter({state: count for state, count, _ in calls})
    charges = {state: charge for state, _, charge in calls}
    return Progress(run, states, outcomes, counts, charges, trouble_of(run))


def failures_of(run: Run) -> list[tuple[str, int]]:
    """The commonest reasons for its failed calls, each with its count."""
    failed = run.slots.filter(state=Slot.State.FAILED)
    return list(failed.values_list("reason").annotate(count=Count("*")).order_by("-count", "reason")[:5])
