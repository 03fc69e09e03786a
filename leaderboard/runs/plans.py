"""Checking and pricing paid work. Nothing is stored or spent until a plan is started."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from django.db.models import Max
from django.utils import timezone

from jobs.database import locked
from leaderboard.runs import control
from leaderboard.runs.errors import RunError
from leaderboard.runs.lineup import Model, effort_notes, fetch_listings, priced, require_provider
from leaderboard.runs.models import Call, Run, Slot
from leaderboard.runs.prices import Demand, Estimate
from leaderboard.runs.runner import Runner
from leaderboard.runs.runners import runner_for
from scoring.models import Engine
from scoring.provider.catalogue import Listing
from scoring.provider.prices import dollars
from submissions.models import Board, Contestant, Origin

DEFAULT_CONCURRENCY, MAX_CONCURRENCY = 32, 256
MAX_ATTEMPTS = 100
MAX_SLOTS = 100_000


@dataclass
class Plan:
    """`run` is as it will be once started. It is already stored only when the plan resumes it."""

    run: Run
    summary: str
    estimate: Estimate
    make_slots: Callable[[], Iterable[Slot]] = list
    notes: list[str] = field(default_factory=list)

    @property
    def total(self) -> str:
        if self.estimate.default_cap is None:
            return "unknown"
        return f"{dollars(self.estimate.low)} to {dollars(self.estimate.high)}"

    @property
    def cap(self) -> str:
        if self.run.budget is None:
            return "none"
        used = f", of which {dollars(self.run.committed)} is used" if self.run.committed else ""
        return dollars(self.run.budget) + used

    @property
    def warnings(self) -> list[str]:
        warnings = list(self.notes)
        if unpriced := self.estimate.unpriced:
            warnings.append(
                f"The provider gives no price for {', '.join(unpriced)}: the estimate leaves those calls out, "
                "and the cap cannot hold for them."
            )
        needed = self.run.committed + self.estimate.low + self.estimate.worst_call
        if self.run.budget is not None and self.run.budget < needed:
            warnings.append(
                f"The run will probably pause at its cap. Each call reserves its worst case, "
                f"up to {dollars(self.estimate.worst_call)}, before it is sent."
            )
        return warnings

    def start(self) -> Run:
        run = self.run
        if run.pk:
            control.resume(run, budget=run.budget, concurrency=run.concurrency)
            return run
        with locked("new run"):
            if Run.objects.filter(name=run.name).exists():
                raise RunError(f"A run named {run.name} has already been started.")
            run.save()
            Slot.objects.bulk_create(self.make_slots(), batch_size=500)
            control.go(run)
        return run


def check_limits(run: Run) -> None:
    if not re.fullmatch(r"\w[\w .:+-]{0,79}", run.name):
        raise RunError("A name is up to 80 letters, digits, spaces and . : + - _, and starts with a letter or digit.")
    if run.budget is not None and not 0 <= run.budget < math.inf:
        raise RunError("The budget is an amount of US dollars, 0 or more.")
    if not 1 <= run.concurrency <= MAX_CONCURRENCY:
        raise RunError(f"Concurrency is from 1 to {MAX_CONCURRENCY}.")


def drawing_demand(runner: Runner, model: Model) -> Demand:
    return Demand(Call.Purpose.DRAW, runner.id, model.id, runner.prompt_tokens, runner.completion_tokens, model.effort)


def new_run(kind: str, name: str, budget: float | None, concurrency: int | None) -> Run:
    require_provider()
    name = name or f"{kind}-{timezone.now():%Y%m%d-%H%M%S}"
    run = Run(name=name, budget=budget, concurrency=DEFAULT_CONCURRENCY if concurrency is None else concurrency)
    check_limits(run)
    return run


def capped(plan: Plan) -> Plan:
    if plan.run.budget is None and plan.estimate.default_cap is not None:
        plan.run.budget = plan.run.committed + plan.estimate.default_cap
    return plan


def plan_run(
    runner: Runner,
    models: list[Model],
    *,
    name: str = "",
    attempts: int | None = None,
    budget: float | None = None,
    concurrency: int | None = None,
) -> Plan:
    run = new_run(runner.id, name, budget, concurrency)
    attempts = runner.attempts if attempts is None else attempts
    run.suite, run.contestants, run.attempts = runner.id, list(map(str, models)), attempts
    notes, tasks = runner.preflight(), runner.tasks()
    count = len(models) * len(tasks) * attempts
    if not 1 <= attempts <= MAX_ATTEMPTS or count > MAX_SLOTS:
        raise RunError(f"A run has 1 to {MAX_ATTEMPTS} attempts at each task, and at most {MAX_SLOTS:,} in all.")
    demands = Counter({drawing_demand(runner, model): len(tasks) * attempts for model in models})
    for task in tasks:
        for demand in runner.judging(runner.describe(task)):
            demands[demand] += len(models) * attempts
    summary = f"{runner.title}: models × tasks × attempts = {len(models)} × {len(tasks)} × {attempts} = {count:,}."
    listings = fetch_listings()
    make_slots = partial(slots_for, run, runner, tasks, models, listings)
    return capped(Plan(run, summary, priced(demands), make_slots, notes + effort_notes(models, listings)))


def enrol(model: Model, suite: str, listings: dict[str, Listing]) -> tuple[Contestant, int]:
    """The contestant, and its last attempt so far: a later batch adds to the earlier ones."""
    contestant = Contestant.objects.configured(model.id, effort=model.effort)
    if model.id in listings and not contestant.title:
        contestant.title = listings[model.id].name[:180] + (f" ({contestant.effort})" if contestant.effort else "")
        contestant.save(update_fields=["title"])
    return contestant, contestant.slots.filter(suite=suite).aggregate(last=Max("attempt"))["last"] or 0


def slots_for(
    run: Run, runner: Runner, tasks: list[str], models: list[Model], listings: dict[str, Listing]
) -> Iterable[Slot]:
    """Neighbours are different models, which spreads the load over their providers."""
    enrolled = [enrol(model, runner.id, listings) for model in models]
    for task in tasks:
        engine = Engine.objects.described(runner.describe(task))
        board = Board.objects.for_engine(engine, suite=runner.id, origin=Origin.RUN)
        shared = {"run": run, "suite": runner.id, "task": task, "engine": engine, "board": board}
        for attempt in range(1, (run.attempts or 0) + 1):
            yield from (Slot(contestant=contestant, attempt=last + attempt, **shared) for contestant, last in enrolled)


def demands_of(slots: Iterable[Slot]) -> Counter[Demand]:
    demands: Counter[Demand] = Counter()
    for slot in slots:
        runner = runner_for(slot.suite)
        if slot.needs_reply and slot.contestant:
            demands[drawing_demand(runner, Model(slot.contestant.model, slot.contestant.effort))] += 1
        if not slot.entry or slot.entry.outcome == slot.entry.Outcome.VALID:
            demands.update(runner.judging(slot.engine.description))
    return demands


def plan_resume(run: Run, *, budget: float | None = None, concurrency: int | None = None) -> Plan:
    """What is left of a run, failed calls included. Its cap stays as it was unless a new one is given."""
    require_provider()
    run.budget = run.budget if budget is None else budget
    run.concurrency = run.concurrency if concurrency is None else concurrency
    check_limits(run)
    left = run.slots.exclude(state=Slot.State.DONE).prefetch_related("entry", "contestant", "engine")
    notes = runner_for(run.suite).preflight() if run.suite else []
    summary = f"Resuming {run.name}: {len(left):,} of {run.slots.count():,} attempts are left."
    return Plan(run, summary, priced(demands_of(left)), notes=notes)
