"""Housekeeping. Importing `moderation` also declares the handlers in `upload_jobs` and `motion`."""

from django.utils import timezone

from jobs.schedules import scheduled
from submissions import moderation, places
from submissions.models import Counter, Entry, Place


@scheduled(minutes=60)
def forget_counters() -> None:
    Counter.objects.filter(expires_at__lt=timezone.now()).delete()
    Place.objects.filter(day__lt=places.today()).delete()


@scheduled(minutes=5)
def delete_expired_uploads() -> None:
    for entry in list(Entry.objects.filter(expires_at__lte=timezone.now())):
        moderation.delete(entry)
