from typing import Any

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from jobs.models import Job, Queue, Worker
from leaderboard.runs.ledger import spent_today
from scoring.provider.prices import dollars
from scoring.provider.providers import is_configured
from submissions.models import Entry, Place


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        alive, database = list(Worker.objects.alive().values_list("queue", flat=True)), "ok"
    except Error:
        alive, database = [], "unreachable"
    workers = {queue: alive.count(queue) for queue in Queue.values}
    judge = "configured" if is_configured(settings.JUDGE) else "missing" if settings.PRODUCTION else "mock"
    well = all(workers.values())
    body = {"status": "ok" if well else "failing", "database": database, "workers": workers, "judge": judge}
    return JsonResponse(body, status=200 if well else 503)


def overview() -> dict[str, Any]:
    """The admin's front page: a label, a value and a link for each figure."""
    jobs, entries = reverse("admin:jobs_job_changelist"), reverse("admin:submissions_entry_changelist")
    figures: list[tuple[str, object, str]] = []
    for queue in Queue:
        depth, workers = Job.objects.filter(queue=queue), Worker.objects.alive().filter(queue=queue).count()
        value = f"{depth.count():,} waiting or running; workers alive: {workers or 'NONE'}"
        figures.append((f"{queue.label} queue", value, f"{jobs}?queue__exact={queue}"))
    today = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    review = reverse("admin:submissions_reviewentry_changelist")
    failing = Job.objects.failing().count()
    failed = Entry.objects.filter(status=Entry.Status.FAILED).exclude(visibility=Entry.Visibility.DELETED).count()
    booked = Place.objects.filter(day=today.date()).count()
    figures += [
        ("Entries to review", Entry.objects.filter(needs_review=True).count(), review),
        ("Jobs being retried", failing, f"{jobs}?failing_since__isempty=0"),
        ("Failed entries", failed, f"{entries}?status__exact=failed"),
        ("Uploads booked for today", f"{booked:,} of {settings.DAILY_UPLOADS:,}", ""),
        ("Spent today", dollars(spent_today()), reverse("admin:leaderboard_run_changelist")),
    ]
    return {"figures": figures}
