"""A run and its judges: the trial, and what happens when one fails."""

from datetime import timedelta

import pytest
from django.utils import timezone

from jobs.models import Job
from leaderboard.runs import control
from leaderboard.runs.plans import plan_resume
from leaderboard.runs.tasks import resume_blocked_runs
from scoring import engines
from submissions.models import Entry, Result
from tests.support.provider import JUDGES, error, is_judging, valid_verdict
from tests.support.runs import draws, start, worked

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize(("answer", "words"), [(error(400, "No pictures."), "No pictures."), ("Lovely!", "3 tries")])
def test_a_judge_that_cannot_judge_stops_the_run_before_any_drawing(provider, answer, words):
    provider.trial_answer = lambda request: answer if request["model"] == JUDGES[1] else valid_verdict(request)
    run = worked(start("cats", attempts=1))
    assert (run.status, provider.requests) == ("paused", [])
    assert f"{JUDGES[1]} failed its trial" in run.reason and words in run.reason

    provider.trial_answer = valid_verdict
    provider.trials.clear()
    resume_blocked_runs()
    assert worked(run).status == "paused"
    plan_resume(run).start()
    assert (worked(run).status, [trial["model"] for trial in provider.trials]) == ("done", [JUDGES[1]])


def fail_verdicts(provider, answer):
    usual = provider.default
    provider.default = lambda request: answer if is_judging(request) else usual(request)
    return usual


def test_a_judge_that_keeps_failing_pauses_the_run(provider):
    fail_verdicts(provider, error(400, "Retired."))
    provider.delay = 0.3
    run = worked(start(attempts=100, concurrency=2))
    assert run.status == "paused" and "5 entries in a row" in run.reason and "Retired." in run.reason
    assert len(draws(provider)) < 100


def test_a_judge_that_is_down_pauses_the_run_until_it_is_back(provider):
    usual = fail_verdicts(provider, error(503, headers={"Retry-After": 30}))
    run = worked(start(attempts=1))
    assert run.status == "running"
    long_ago = timezone.now() - timedelta(minutes=6)
    run.calls.update(sent_at=long_ago - timedelta(minutes=1))
    Job.objects.update(failing_since=long_ago)
    assert worked(run, hurry=True).status == "paused" and f"{JUDGES[0]} keeps failing" in run.reason

    provider.default = usual
    resume_blocked_runs()
    assert (worked(run).status, Result.objects.count()) == ("done", 1)


def test_a_pause_by_staff_outlasts_the_fault(provider):
    provider.script.append(error(402))
    run = worked(start(attempts=1))
    assert control.pause(run, "Leave it.")
    resume_blocked_runs()
    assert (worked(run).status, run.reason) == ("paused", "Leave it.")


def test_a_run_outlives_an_upgrade_of_the_sanitizer(provider, monkeypatch):
    run = start(attempts=1)
    monkeypatch.setattr(engines, "SANITIZER_VERSION", "newer")
    assert worked(run).status == "done"
    assert Entry.objects.get().score.engine.description["sanitizer"] == "newer"
    assert Result.objects.get().board == run.boards().get()
