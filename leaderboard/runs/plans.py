"""Checking and pricing paid work. Nothing is stored or spent until a plan is started."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from itertools import product
from typing import Any

from django.db.models import Max
from django.utils import timezone

from jobs.database import locked
from leaderboard.runs import control
from leaderboard.runs.errors import RunError
from leaderboard.runs.estimates import CostEstimate, Demand
from leaderboard.runs.lineup import Model, parse_model, priced
from leaderboard.runs.models import MAX_CONCURRENCY, Call, Run, Slot
from leaderboard.runs.runner import Runner
from leaderboard.runs.runners import runner_for
from scoring.models import Engine
from scoring.provider.client import is_local
from scoring.provider.prices import dollars, parse_prices
from scoring.provider.providers import Provider, provider_of
from submissions.models import Board, Contestant, Origin

MAX_ATTEMPTS = 100
MAX_SLOTS = 100_000
# Some providers refuse a smaller output cap.
FEWEST_TOKENS = 16
MOST_TOKENS = 1_000_000


@dataclass
class Plan:
    """`run` is already stored only when the plan resumes it. Reading the estimate may raise RunError."""

    run: Run
    summary: str
    demands: Counter[Demand]
    make_slots: Callable[[], Iterable[Slot]] = list
    notes: list[str] = field(default_factory=list)

    @cached_property
    def estimate(self) -> CostEstimate:
        """Each judge has one more call, for its trial, if there is anything to draw."""
        demands = self.demands.copy()
        if any(demand.purpose == Call.Purpose.DRAW for demand in demands):
            judging = {demand.model: demand for demand in demands if demand.purpose == Call.Purpose.JUDGE}
            demands.update(demand for judge, demand in judging.items() if judge not in self.run.tried_judges)
        return priced(demands, self.run.prices)

    @property
    def budget(self) -> float | None:
        if self.run.budget is None and self.estimate.default_cap is not None:
            return self.run.committed + self.estimate.default_cap
        return self.run.budget

    @property
    def total(self) -> str:
        if self.estimate.default_cap is None:
            return "unknown" if self.estimate.unpriced else "free"
        return f"{dollars(self.estimate.low)} to {dollars(self.estimate.high)}"

    @property
    def cap(self) -> str:
        if self.budget is None:
            return "none"
        used = f", of which {dollars(self.run.committed)} is used" if self.run.committed else ""
        return dollars(self.budget) + used

    @property
    def obstacle(self) -> str:
        """Why it cannot start, though it can be estimated."""
        if not (unpriced := self.estimate.unpriced):
            return ""
        return (
            f"There is no price for {', '.join(unpriced)}, so a cap cannot hold. Give one in USD per million tokens: "
            f"--price {unpriced[0]}=IN,OUT, or 0,0 for a model that is free."
        )

    @property
    def warnings(self) -> list[str]:
        warnings = [*self.notes, *self.model_warnings(), *self.server_warnings()]
        needed = self.run.committed + self.estimate.low + self.estimate.worst_call
        if self.budget is not None and self.budget < needed:
            warnings.append(
                f"The run will probably pause at its cap. Each call reserves its worst case, "
                f"up to {dollars(self.estimate.worst_call)}, before it is sent."
            )
        return list(dict.fromkeys(warnings))

    def model_warnings(self) -> Iterator[str]:
        for line in self.estimate.lines:
            model, effort, provider = line.demand.model, line.demand.effort, provider_of(line.demand.model)
            if effort and not line.listing.takes("reasoning"):
                yield f"{provider} lists no reasoning setting for {model}, and may ignore @{effort}."
            if is_local(provider, line.listing) and not (provider.concurrency or self.run.concurrency):
                setting = provider.setting("CONCURRENCY")
                yield f"{provider} is local, so it gets one call at a time. If it serves more, set {setting}."

    def server_warnings(self) -> Iterator[str]:
        """A server may have moved, so this is no refusal."""
        if self.run.pk:
            return
        for contestants, fingerprints in Run.objects.values_list("contestants", "providers"):
            for name in sorted(set(contestants) & set(self.run.contestants)):
                provider = provider_of(name)
                if fingerprints.get(provider.name, provider.fingerprint) != provider.fingerprint:
                    yield (
                        f"{name} has attempts from another address, and these will join them. If this is another "
                        "model, give its server a name of its own in PELICAT_PROVIDERS."
                    )

    def start(self) -> Run:
        if self.obstacle:
            raise RunError(self.obstacle)
        run = self.run
        run.budget = self.budget
        servers = [provider_of(demand.model) for demand in self.demands]
        run.providers = {provider.name: provider.fingerprint for provider in servers}
        if run.pk:
            control.resume(run)
            return run
        with locked("new run"):
            if Run.objects.filter(name=run.name).exists():
                raise RunError(f"A run named {run.name} has already been started.")
            run.save()
            slots = list(self.make_slots())
            for slot in slots:
                slot.run = run
            Slot.objects.bulk_create(slots, batch_size=500)
            self.describe_contestants()
            control.go(run)
        return run

    def describe_contestants(self) -> None:
        """Fill in what the catalogue knows, and staff have not."""
        listings = {line.demand.model: line.listing for line in self.estimate.lines}
        for contestant in Contestant.objects.filter(pk__in=self.run.slots.values("contestant"), model__in=listings):
            listing, before = listings[contestant.model], (contestant.title, contestant.released)
            # Under another provider or route, the maker's name alone would pass for the usual contestant.
            if not contestant.title and listing.name and listing.id == contestant.model:
                contestant.title = listing.name[:180] + (f" ({contestant.effort})" if contestant.effort else "")
            contestant.released = contestant.released or listing.released
            if (contestant.title, contestant.released) != before:
                contestant.save(update_fields=["title", "released"])


def set_limits(run: Run, budget: float | None, concurrency: int | None, prices: str) -> None:
    """What is not given stays as it was. `prices` is as it was typed."""
    if budget is not None and not 0 <= budget < math.inf:
        raise RunError("The budget is an amount of US dollars, 0 or more.")
    if concurrency is not None and not 1 <= concurrency <= MAX_CONCURRENCY:
        raise RunError(f"Concurrency is from 1 to {MAX_CONCURRENCY}.")
    try:
        run.prices |= {parse_model(model).id: list(price) for model, price in parse_prices(prices).items()}
    except ValueError as error:
        raise RunError(str(error)) from error
    run.budget = run.budget if budget is None else budget
    run.concurrency = concurrency or run.concurrency


def default_name(kind: str) -> str:
    return f"{kind[:60]}-{timezone.now():%Y%m%d-%H%M%S}"


def new_run(
    kind: str, name: str = "", budget: float | None = None, concurrency: int | None = None, prices: str = ""
) -> Run:
    run = Run(name=name or default_name(kind))
    if not re.fullmatch(r"\w[\w .:+-]{0,79}", run.name):
        raise RunError("A name is up to 80 letters, digits, spaces and . : + - _, and starts with a letter or digit.")
    set_limits(run, budget, concurrency, prices)
    return run


def drawing_demand(runner: Runner, model: Model, max_tokens: int | None) -> Demand:
    tokens = runner.prompt_tokens, runner.completion_tokens
    return Demand(Call.Purpose.DRAW, runner.id, model.id, *tokens, effort=model.effort, max_tokens=max_tokens)


def plan_run(
    runner: Runner, models: list[Model], *, attempts: int | None = None, max_tokens: int | None = None, **settings: Any
) -> Plan:
    """`settings` are the keywords of `new_run`."""
    if max_tokens is not None and not FEWEST_TOKENS <= max_tokens <= MOST_TOKENS:
        raise RunError(f"The output cap is from {FEWEST_TOKENS} to {MOST_TOKENS:,} tokens.")
    attempts = runner.attempts if attempts is None else attempts
    run = new_run(runner.id, **settings)
    run.suite, run.contestants = runner.id, list(map(str, models))
    run.attempts, run.max_tokens = attempts, max_tokens
    notes, tasks = runner.preflight(), runner.tasks()
    count = len(models) * len(tasks) * attempts
    if not 1 <= attempts <= MAX_ATTEMPTS or count > MAX_SLOTS:
        raise RunError(f"A run has 1 to {MAX_ATTEMPTS} attempts at each task, and at most {MAX_SLOTS:,} in a suite.")
    demands = Counter({drawing_demand(runner, model, max_tokens): len(tasks) * attempts for model in models})
    for task in tasks:
        for demand in runner.judging(runner.describe(task)):
            demands[demand] += len(models) * attempts
    summary = f"{runner.title}: models × tasks × attempts = {len(models)} × {len(tasks)} × {attempts} = {count:,}."
    return Plan(run, summary, demands, partial(slots_for, runner, tasks, models, attempts), notes)


def combined(plans: list[Plan]) -> Plan:
    """Several suites' plans as one run, under one budget."""
    first = plans[0]
    first.run.suite = ",".join(plan.run.suite for plan in plans)
    if any(plan.run.attempts != first.run.attempts for plan in plans):
        first.run.attempts = None
    return replace(
        first,
        summary="\n".join(plan.summary for plan in plans),
        demands=sum((plan.demands for plan in plans), Counter()),
        make_slots=lambda: [slot for plan in plans for slot in plan.make_slots()],
        notes=[note for plan in plans for note in plan.notes],
    )


def enrol(model: Model, suite: str) -> tuple[Contestant, int]:
    """The contestant, and its last attempt so far: a later batch adds to the earlier ones."""
    contestant = Contestant.objects.configured(model.id, effort=model.effort)
    return contestant, contestant.slots.filter(suite=suite).aggregate(last=Max("attempt"))["last"] or 0


def slots_for(runner: Runner, tasks: list[str], models: list[Model], attempts: int) -> Iterator[Slot]:
    """Every first attempt comes before any second, so a run that stops early can be ranked, and slow tasks are spread.

    Neighbours are different models, which spreads the load over their providers.
    """
    enrolled = [enrol(model, runner.id) for model in models]
    places = []
    for task in tasks:
        engine = Engine.objects.described(runner.describe(task))
        board = Board.objects.for_engine(engine, suite=runner.id, origin=Origin.RUN)
        places.append({"suite": runner.id, "task": task, "engine": engine, "board": board})
    for attempt, place, (contestant, last) in product(range(1, attempts + 1), places, enrolled):
        yield Slot(contestant=contestant, attempt=last + attempt, **place)


def demands_of(slots: Iterable[Slot], max_tokens: int | None = None) -> Counter[Demand]:
    demands: Counter[Demand] = Counter()
    runner_of = cache(runner_for)
    for slot in slots:
        runner = runner_of(slot.suite)
        if slot.needs_reply and slot.contestant:
            demands[drawing_demand(runner, Model(slot.contestant.model, slot.contestant.effort), max_tokens)] += 1
        if not slot.entry or slot.entry.outcome == slot.entry.Outcome.VALID:
            demands.update(runner.judging(slot.engine.description))
    return demands


def plan_resume(run: Run, *, budget: float | None = None, concurrency: int | None = None, prices: str = "") -> Plan:
    """What is left of a run, failed calls included. Its cap stays as it was unless a new one is given."""
    # Joined, because SQLite cannot prefetch more than 1,000 different rows.
    left = run.slots.exclude(state=Slot.State.DONE).select_related("entry", "contestant").prefetch_related("engine")
    if left and (missing := run.providers_missing_here()):
        provider = Provider(missing[0], "")
        raise RunError(
            f"{provider} here is not the server that {run.name} was started with. "
            f"Resume it with {provider.url_setting} as it was then, or start a new run."
        )
    set_limits(run, budget, concurrency, prices)
    if left and budget is not None and budget < run.committed:
        raise RunError(f"The budget is for the whole run, which has already used {dollars(run.committed)}.")
    summary = f"Resuming {run.name}: {len(left):,} of {run.slots.count():,} attempts are left."
    notes = [note for suite in run.suites for note in runner_for(suite).preflight()]
    return Plan(run, summary, demands_of(left, run.max_tokens), notes=notes)
