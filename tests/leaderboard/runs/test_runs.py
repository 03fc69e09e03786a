"""Runs, driven in this process against the fake provider."""

import random
from collections import Counter

import pytest
from django.core.management import CommandError
from django.db import connection

from jobs.models import Job
from leaderboard.runs import control
from leaderboard.runs.errors import RunError
from leaderboard.runs.lineup import EFFORTS, Model, parse_models
from leaderboard.runs.models import Call, Run
from leaderboard.runs.plans import plan_resume, plan_run
from leaderboard.runs.progress import progress_of
from leaderboard.runs.rescoring import plan_rescore
from leaderboard.runs.runners import runner_for, runners
from scoring import files
from scoring.suite import suites
from submissions import moderation
from submissions.models import Board, Contestant, Entry, Result
from tests.support.drawings import drawing
from tests.support.provider import COST, HANG_UP, JUDGES, completion, error, listing
from tests.support.runs import command, draws, script_draws, start, verdicts, worked
from tests.support.work import scored_upload

pytestmark = pytest.mark.django_db(transaction=True)
WORST_DRAW = 32_000 * 0.000002


def test_a_run_scores_every_attempt_and_records_its_calls(provider):
    run = worked(start("cats", "acme/small@high", attempts=1, concurrency=3))

    assert run.status == "done"
    assert (len(draws(provider)), len(verdicts(provider))) == (6, 18)
    assert provider.peak_in_flight <= 3
    assert list(Result.objects.filter(ranked=True).values_list("value", flat=True)) == [7] * 6
    entry = Entry.objects.first()
    assert (entry.contestant.name, entry.cost, entry.call["provider"]) == ("acme/small@high", COST, "Fake")
    assert entry.call["parameters"] == {"max_tokens": 64_000, "temperature": 1.0, "reasoning": {"effort": "high"}}
    assert run.committed == pytest.approx((24 + 3) * COST)
    assert list(Job.objects.filter(handler__contains="motion").values_list("subject", flat=True)) == [
        Entry.objects.get(task="animation").pk
    ]


def test_every_first_attempt_comes_before_any_second(provider):
    slots = start("cats", "acme/small,acme/large", attempts=2).slots.order_by("pk")
    assert [slot.attempt for slot in slots] == [1] * 12 + [2] * 12


def test_the_ways_to_fail_are_told_apart(provider):
    steps = [
        ("I would rather not.", "refused"),
        (completion("", "content_filter"), "refused"),
        (completion("<svg><rect", "length"), "cut_off"),
        (drawing(1, "<script>1</script>"), "invalid"),
        (drawing(2, "<g>"), "invalid"),
        (drawing(3, "<text>é</text>"), "valid"),
    ]
    script_draws(provider, *(step for step, _ in steps), error(404, "Retired."))
    run = worked(start(attempts=7, concurrency=1))

    scored = Entry.objects.filter(status="scored").order_by("pk")
    assert [entry.outcome for entry in scored] == [outcome for _, outcome in steps]
    assert [entry.results.get().value == 0 for entry in scored] == [True] * 5 + [False]
    assert "32,000 tokens" in scored[2].reason
    assert "script" in scored[3].reason
    assert files.get(scored[5].raw_hash).decode() == steps[5][0]
    failed = Entry.objects.get(status="failed")
    assert "Retired" in failed.reason
    assert not failed.results.exists()
    assert progress_of(run).counts == "1 valid, 2 refused, 1 cut off, 2 invalid, 1 failed"


@pytest.mark.parametrize("how", ["staff", "resume"])
@pytest.mark.parametrize("failing", ["draw", "verdict"])
def test_a_failed_call_can_be_retried(provider, how, failing):
    provider.script.extend([error(404)] if failing == "draw" else [drawing(), error(404)])
    run = worked(start(attempts=1))
    assert (run.status, Entry.objects.get().status) == ("failed", "failed")

    moderation.retry(Entry.objects.get()) if how == "staff" else plan_resume(run).start()

    assert worked(run).status == "done"
    assert Entry.objects.get().results.get().value > 0
    assert len(provider.requests) == 3


def test_the_budget_is_never_passed_even_by_the_dearest_replies(provider):
    dear = {"prompt_tokens": 50, "completion_tokens": 32_000, "cost": WORST_DRAW}
    script_draws(provider, *[completion("No.", usage=dear)] * 8)
    run = worked(start(attempts=8, budget=3.5 * WORST_DRAW))

    assert (run.status, len(draws(provider))) == ("paused", 3)
    assert "budget of $0.22 has no room" in run.reason
    assert not Job.objects.filter(batch=run.batch).exists()

    plan_resume(run, budget=1).start()
    assert (worked(run).status, len(draws(provider))) == ("done", 8)


def test_a_lost_call_counts_in_full_and_a_rate_limit_is_free(provider):
    script_draws(provider, HANG_UP, error(429))
    run = worked(start(attempts=1, budget=1))

    assert Counter(run.calls.values_list("state", flat=True)) == {"lost": 1, "unbilled": 1, "billed": 3}
    assert run.committed == pytest.approx(WORST_DRAW + 3 * COST, abs=0.0005)
    assert Entry.objects.get().outcome == "valid"


def test_a_reply_without_a_bill_is_charged_at_list_price(provider):
    script_draws(provider, completion("No.", usage={"prompt_tokens": 1000, "completion_tokens": 500}))
    assert worked(start(attempts=1)).committed == pytest.approx(0.002 + COST)


@pytest.mark.parametrize(("status", "words"), [(401, "refused the key"), (402, "credit")])
def test_a_blocked_account_pauses_the_run(provider, status, words):
    provider.script.append(error(status))
    run = worked(start(concurrency=1))

    assert (run.status, len(provider.requests), Entry.objects.count()) == ("paused", 1, 0)
    assert words in run.reason
    plan_resume(run).start()
    assert (worked(run).status, Result.objects.count()) == ("done", 4)


@pytest.mark.parametrize(
    ("stop", "status"), [(control.cancel, "cancelled"), (lambda run: control.pause(run, ""), "paused")]
)
def test_stopping_keeps_the_reply_in_flight(provider, stop, status):
    run = start(concurrency=1)

    def stop_meanwhile(request):
        stop(run)
        connection.close()
        return drawing(99)

    provider.script.append(stop_meanwhile)
    assert (worked(run).status, len(provider.requests)) == (status, 1)
    assert files.get(Entry.objects.get().raw_hash).decode() == drawing(99)

    plan_resume(run).start()
    assert (worked(run).status, len(draws(provider)), Result.objects.count()) == ("done", 4, 4)


def test_a_run_keeps_its_judges_and_pauses_for_a_worker_that_differs(provider, settings, monkeypatch):
    run = start(attempts=1)
    settings.JUDGE = JUDGES[1]
    with monkeypatch.context() as changed:
        changed.setitem(suites(), "pelican", suites()["pelican"].model_copy(update={"system": "Draw well."}))
        assert (worked(run).status, provider.requests) == ("paused", [])
    assert "system" in run.reason

    plan_resume(run).start()
    worked(run)
    assert [request["model"] for request in verdicts(provider)] == [JUDGES[0]]


def test_an_estimate_spends_and_stores_nothing_and_learns_from_past_calls(provider):
    before = plan_run(runner_for("pelican"), [Model("acme/small", "")])
    output = command("run", "pelican", "--models", "acme/small", "--estimate")
    assert f"Estimate: {before.total}\nBudget cap: ${2 * before.estimate.high:.2f}" in output
    assert not (provider.requests or Run.objects.exists() or Contestant.objects.exists() or Board.objects.exists())

    worked(start())
    after = plan_run(runner_for("pelican"), [Model("acme/small", "")]).estimate
    assert after.low < 8 * (100 * 0.000001 + 50 * 0.000002) < after.high < before.estimate.high
    assert worked(start(name="again", attempts=1)).status == "done"
    assert sorted(Entry.objects.values_list("attempt", flat=True)) == [1, 2, 3, 4, 5]


def test_a_model_without_a_price_is_named(provider):
    provider.models.append(listing("acme/router", pricing={"prompt": "-1", "completion": "-1"}))
    output = command("run", "pelican", "--models", "acme/router", "--estimate")
    assert "no price for acme/router" in output
    assert "cap cannot hold" in output


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("cats --models acme/smal --yes", "Did you mean acme/small"),
        ("cats --models acme/small@lots --yes", "unknown effort"),
        ("dogs --models acme/small --yes", "no suite named"),
        ("cats --yes", "at least one model"),
        ("cats --models acme/small --yes --budget nan", "amount"),
        ("cats --models acme/small --yes --concurrency 0", "Concurrency"),
        ("cats --models acme/small --yes --attempts 0", "attempts"),
        ("cats --models acme/small --yes --max-tokens 0", "output cap"),
        ("cats --models acme/small --yes --price acme/small=3", "MODEL=IN,OUT"),
        ("cats --models lab:: --yes", "not a model id"),
        (", --models acme/small --yes", "at least one suite"),
        ("cats --models acme/small", "--yes"),
        ("cats --models acme/small --yes --name taken", "another run"),
    ],
)
def test_what_cannot_run_is_refused_before_any_call(provider, arguments, words):
    start(name="taken")
    with pytest.raises(CommandError, match=words):
        command("run", *arguments.split())
    assert (provider.requests, Run.objects.count()) == ([], 1)


def test_a_judge_must_have_vision(provider):
    provider.models[1] = listing(JUDGES[1], architecture={"input_modalities": ["text"]})
    with pytest.raises(RunError, match=f"{JUDGES[1]} has no vision"):
        start("cats")


def test_a_run_needs_a_provider():
    with pytest.raises(CommandError, match="OPENROUTER_API_KEY"):
        command("run", "cats", "--models", "a/b", "--yes")


def test_model_lists_read_the_same_however_they_are_typed():
    rng = random.Random(4)
    for _ in range(200):
        models = [Model(f"m{n}/x{rng.choice(['', ':free', '@2024'])}", rng.choice(["", *EFFORTS])) for n in range(4)]
        typed = "".join(f"{model}{rng.choice([',', ', ', chr(10), chr(13) + chr(10)])}" for model in models * 2)
        assert parse_models("\ufeff" + typed) == models


def test_rescoring_makes_new_boards_and_leaves_the_old(provider, settings):
    upload = scored_upload(drawing(50))
    script_draws(provider, "No.")
    worked(start(attempts=3))
    old = list(Result.objects.order_by("pk").values_list("board", "entry", "score", "value", "ranked"))
    assert plan_rescore(list(runners().values())) is None

    settings.JUDGE = JUDGES[1]
    provider.requests.clear()
    assert "Rescoring 4 stored entries" in command("rescore", "--estimate")
    assert Board.objects.count() == 2
    run = worked(plan_rescore(list(runners().values())).start())

    assert [request["model"] for request in provider.requests] == [JUDGES[1]] * 3
    assert (
        list(Result.objects.order_by("pk").values_list("board", "entry", "score", "value", "ranked"))[: len(old)] == old
    )
    new = Result.objects.filter(board__in=run.boards(), ranked=True)
    assert sorted(new.values_list("board__origin", "entry__outcome")) == [
        ("run", "refused"),
        ("run", "valid"),
        ("run", "valid"),
        ("upload", "valid"),
    ]
    assert upload.results.count() == 2
    assert "Nothing to rescore" in command("rescore")
    assert not Call.objects.filter(state="flying").exists()


def test_several_suites_run_under_one_budget(provider, client):
    arguments = ["run", "pelican,cats", "--models", "acme/small", "--attempts", "1", "--name", "both"]
    assert command(*arguments, "--estimate").count("models × tasks × attempts") == 2
    run = worked(start("pelican,cats", attempts=1, name="both", budget=5))
    assert (run.status, run.budget, len(draws(provider)), len(provider.trials)) == ("done", 5, 7, 3)
    links = [line for line in command(*arguments).splitlines() if line.startswith("Board: http://127.0.0.1:")]
    assert len(links) == 2
    assert [found["name"] for found in client.get("/api/v1/runs?suite=cats").json()["results"]] == ["both"]


def test_rescoring_leaves_out_attempts_at_an_older_prompt(provider, monkeypatch):
    worked(start(attempts=1))
    monkeypatch.setitem(suites(), "pelican", suites()["pelican"].model_copy(update={"system": "Draw well."}))
    assert "Nothing to rescore" in command("rescore", "pelican")
