"""The admin's front page: what needs the operator, and the day's figures."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib import admin
from django.db.models import Count, Model
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from jobs.models import Job, Queue, Worker
from leaderboard.runs.ledger import spent_since
from leaderboard.runs.models import Run
from leaderboard.runs.progress import trouble_of
from scoring.provider.prices import dollars
from submissions import places, spending
from submissions.models import Charge, Entry, Place, ReviewEntry
from submissions.upload_jobs import judge_upload

MOST_CAUSES = 5


class FrontPageRow(NamedTuple):
    label: str
    value: object
    url: str = ""


def link(request: HttpRequest, model: type[Model], rest: str = "") -> str:
    """To the model's list in the admin, or a page below it. It is empty for staff who may not look."""
    if not admin.site.get_model_admin(model).has_view_permission(request):
        return ""
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist") + rest


def troubles(request: HttpRequest) -> Iterator[FrontPageRow]:
    failing = Job.objects.filter(queue=Queue.UPLOADS).failing()
    for cause, count in failing.values_list("error").annotate(count=Count("*")).order_by("-count")[:MOST_CAUSES]:
        yield FrontPageRow(f"Uploads waiting: {count:,}", cause, link(request, Job, "?failing_since__isempty=0"))
    judging = judge_upload.jobs.values("subject")
    if booked := Entry.objects.filter(pk__in=judging, judge_on__gt=places.today()).count():
        cause = "Today's places or money are used up. PELICAT_DAILY_UPLOADS and PELICAT_DAILY_BUDGET set them."
        yield FrontPageRow(f"Uploads put off until tomorrow: {booked:,}", cause)
    if Charge.objects.filter(day=places.today(), priced=False).exists():
        yield FrontPageRow("The judge has no price", "The daily budget cannot hold until PELICAT_PRICES gives one.")
    for run in Run.objects.filter(status__in=[Run.Status.PAUSED, Run.Status.RUNNING]).order_by("-pk"):
        if cause := run.pause_notice or trouble_of(run):
            yield FrontPageRow(f"{run.name} is {run.status}", cause, link(request, Run, f"{run.pk}/change/"))


def figures(request: HttpRequest) -> Iterator[FrontPageRow]:
    for queue in Queue:
        jobs = Job.objects.filter(queue=queue).count()
        workers = Worker.objects.alive().filter(queue=queue).count()
        value = f"{jobs:,} waiting or running; workers alive: {workers or 'NONE'}"
        yield FrontPageRow(f"{queue.label} queue", value, link(request, Job, f"?queue__exact={queue}"))
    yield FrontPageRow("Entries to review", Entry.objects.filter(needs_review=True).count(), link(request, ReviewEntry))
    yield FrontPageRow(
        "Jobs being retried", Job.objects.failing().count(), link(request, Job, "?failing_since__isempty=0")
    )
    failed = Entry.objects.filter(status=Entry.Status.FAILED).exclude(visibility=Entry.Visibility.DELETED)
    yield FrontPageRow("Failed entries", failed.count(), link(request, Entry, "?status__exact=failed"))
    booked = Place.objects.filter(day=places.today()).count()
    yield FrontPageRow("Uploads booked for today", f"{booked:,} of {settings.DAILY_UPLOADS:,}")
    yield FrontPageRow(
        "Spent today on uploads", f"{dollars(spending.spent_today())} of {dollars(settings.DAILY_BUDGET)}"
    )
    midnight = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    yield FrontPageRow("Spent today on runs", dollars(spent_since(midnight)), link(request, Run))


def front_page(request: HttpRequest) -> dict[str, Any]:
    return {"troubles": list(troubles(request)), "figures": list(figures(request))}
