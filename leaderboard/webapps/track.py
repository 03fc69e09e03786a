from django.urls import reverse

from jobs.queue import enqueue
from leaderboard.tracks import Track
from leaderboard.webapps.tasks import load_sample_apps
from leaderboard.webapps.views.artifacts import attempt_page
from scoring.browser.tasks import SUITES
from submissions.models import Contestant


def contestant_url(contestant: Contestant) -> str | None:
    entered = contestant.entries.public().filter(artifact__isnull=False).values_list("suite", flat=True)
    suite = entered.order_by("suite").first()
    return reverse("app-model", args=[suite, contestant.slug]) if suite else None


track = Track(
    name="apps",
    suites=SUITES,
    runner="leaderboard.webapps.runner.AppsRunner",
    planner="leaderboard.webapps.plans.AppsPlanner",
    routers=("leaderboard.webapps.api.results.router", "leaderboard.webapps.api.table.router"),
    results_url=lambda suite: reverse("apps", args=[suite]),
    contestant_url=contestant_url,
    attempt_page=attempt_page,
    evidence="leaderboard.webapps.snapshots.AppsEvidence",
    queue_samples=lambda: enqueue(load_sample_apps, [0]),
)
