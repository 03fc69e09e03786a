"""Runs inside the test's own process."""

from io import StringIO

from django.core.management import call_command

from leaderboard.runs.planner import plan_suites, planners_for, track_arguments
from tests.support.provider import is_judging
from tests.support.work import work


def plan(suite="pelican", models="acme/small", **options):
    return plan_suites(planners_for(suite.split(","), dict.fromkeys(track_arguments(), "")), models, **options)


def start(*arguments, **options):
    return plan(*arguments, **options).start()


def worked(run, **options):
    work(**options)
    run.refresh_from_db()
    return run


def command(*arguments):
    output = StringIO()
    call_command(*arguments, stdout=output)
    return output.getvalue()


def draws(provider):
    return [request for request in provider.requests if not is_judging(request)]


def verdicts(provider):
    return [request for request in provider.requests if is_judging(request)]


def script_draws(provider, *steps):
    """Answer the next drawing calls with these steps, whatever verdicts come between them."""
    waiting, usual = list(steps), provider.default
    provider.default = lambda request: waiting.pop(0) if waiting and not is_judging(request) else usual(request)
