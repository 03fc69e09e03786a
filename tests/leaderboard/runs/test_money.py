"""The budget, against providers that bill in every way that is known."""

import json
import random
import time

import pytest

from leaderboard.runs.errors import RunError
from leaderboard.runs.models import Slot
from leaderboard.runs.plans import plan_resume
from leaderboard.runs.progress import progress_of
from submissions.models import Entry
from tests.support.profiles import OpenRouter, cap_of
from tests.support.provider import DONE, HANG_UP, Events, Raw, completion, delta, error, is_judging
from tests.support.runs import draws, script_draws, start, worked

pytestmark = pytest.mark.django_db(transaction=True)
WORST_DRAW = 32_000 * 0.000002
FULL = {"prompt_tokens": 50, "completion_tokens": 32_000}


def test_a_dearer_route_is_ruled_out(serve):
    server = serve(OpenRouter)
    script_draws(server, *[completion("No.", usage=FULL)] * 40)
    run = worked(start(attempts=40, budget=1))
    assert run.status == "paused"
    assert 0.9 < server.billed <= 1 and run.committed == pytest.approx(server.billed)


@pytest.mark.parametrize(
    "usage",
    [{**FULL, "cost": 4.5 * WORST_DRAW}, {"prompt_tokens": 50, "completion_tokens": 900, "total_tokens": 144_050}],
    ids=["dearer route", "reasoning outside the cap"],
)
def test_a_bill_past_its_reservation_raises_the_next(provider, usage):
    provider.delay = 0.1
    script_draws(provider, *[completion("No.", usage=usage)] * 40)
    run = worked(start(attempts=40, budget=1))
    assert (run.status, len(draws(provider))) == ("paused", 3)
    assert "could cost $0.29, as an earlier one did" in run.reason


def test_an_overshoot_is_one_call_and_is_said(provider):
    provider.delay = 0.1
    script_draws(provider, *[completion("No.", usage={**FULL, "cost": 0.6})] * 9)
    run = worked(start(attempts=9, budget=0.5))
    assert (run.status, len(draws(provider))) == ("paused", 1)
    assert "$0.60 of $0.50 spent (over the budget" in progress_of(run).money
    with pytest.raises(RunError, match=r"already used \$0.60"):
        plan_resume(run, budget=0.55)


def test_a_run_resumes_with_more_than_a_thousand_drawings_to_judge(provider):
    run = start(attempts=1)
    place = run.slots.values("run_id", "suite", "task", "engine_id", "board_id").get()
    entries = Entry.objects.bulk_create(Entry(suite="pelican", task="pelican", raw_hash="a") for _ in range(1100))
    Slot.objects.bulk_create(Slot(**place, entry=entry, state="score") for entry in entries)
    assert "1,101 of 1,101 attempts are left" in plan_resume(run).summary


def test_empty_replies_are_booked_and_bought_only_twice(provider):
    script_draws(provider, *[completion("", None, usage={"cost": 0.05})] * 99)
    run = worked(start(attempts=3, budget=1))
    assert (run.status, len(draws(provider))) == ("failed", 6)
    assert progress_of(run).money == "$0.30 of $1.00 spent ($0.30 billed for calls that brought no answer)"


def test_a_slow_answer_is_bought_twice_at_most_even_across_backoffs(provider, settings):
    settings.PROVIDER_LIMITS = {"deadline": 2}
    script_draws(provider, Raw(drip_seconds=30), error(429, headers={"Retry-After": 60}), Raw(drip_seconds=30))
    run = worked(start(attempts=1, budget=1))
    assert (worked(run, hurry=True).status, len(draws(provider))) == ("failed", 3)
    assert "PELICAT_DEADLINE" in Entry.objects.get().reason
    plan_resume(run).start()
    assert worked(run).status == "done"


def test_a_drawing_that_is_paid_for_is_judged_before_the_run_pauses(provider):
    usual = provider.default
    dear = {**FULL, "cost": WORST_DRAW}
    provider.default = lambda request: usual(request) if is_judging(request) else completion(usual(request), usage=dear)
    run = worked(start(budget=1.9 * WORST_DRAW))
    assert (run.status, Entry.objects.get().status) == ("paused", "scored")
    assert "could cost $0.06 if it ran to its output cap" in run.reason


class Seller:
    """Answers with a seeded mix of faults, and keeps a ledger of its own."""

    def __init__(self, seed, usual):
        self.rng, self.usual = random.Random(seed), usual
        self.markup = self.rng.choice([1, 1, 3, 5])
        self.reported, self.unreported = [], []

    def __call__(self, request):
        rng = self.rng
        time.sleep(rng.random() / 20)
        tokens = rng.choice([cap_of(request), rng.randrange(1, cap_of(request))])
        listed = (50 + 2 * tokens) / 1e6
        usage = {"prompt_tokens": 50, "completion_tokens": tokens, "cost": self.markup * listed}
        text = json.dumps(self.usual(request)) if is_judging(request) else rng.choice(["No.", self.usual(request)])
        reported = [
            *[completion(text, usage=usage)] * 6,
            completion("Not a verdict.", usage=usage),
            completion("", None, usage=usage),
            completion("<svg", "error", usage=usage),
        ]
        unreported = [HANG_UP, Raw(body=b'{"choi'), Events([delta(content="<svg")]), error(504)]
        unreported.append(Events([delta(content="<svg"), {"error": {"code": 502}}, DONE]))
        kind = rng.random()
        if kind < 0.1:
            return rng.choice([error(429), error(503), completion(None, None, usage=None)])
        if kind < 0.25:
            self.unreported.append(listed)
            return rng.choice(unreported)
        self.reported.append(usage["cost"])
        return rng.choice(reported)


@pytest.mark.parametrize("seed", range(6))
def test_the_ledger_agrees_with_the_providers_whatever_goes_wrong(provider, seed):
    seller = provider.default = Seller(seed, provider.default)
    budget = seller.rng.uniform(0.3, 2)
    run = start(models="acme/small,acme/large", attempts=40, budget=budget, concurrency=seller.rng.choice([4, 32]))
    while worked(run, hurry=True).status == "running":
        pass

    calls = run.calls.exclude(purpose="trial")
    booked = sorted(calls.filter(state__in=["billed", "wasted"]).values_list("charge", flat=True))
    lost = list(calls.filter(state="lost").values_list("charge", flat=True))
    assert booked == pytest.approx(sorted(seller.reported))
    assert len(lost) == len(seller.unreported) and sum(lost) >= sum(seller.unreported)
    assert run.committed == pytest.approx(sum(run.calls.values_list("charge", flat=True)))
    overshoot = 0 if seller.markup == 1 else max(seller.reported)
    assert run.status == "paused" and sum(seller.reported + seller.unreported) <= budget + overshoot
