"""Sharing out the daily cap on paid judging.

An upload reserves a place when it arrives, so that it can be turned away at once. The place is used up only when the
judge is called, so a reused verdict gives it back. Uploads of one picture share a place.
"""

from datetime import UTC, date, datetime, time, timedelta

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from jobs.database import locked
from submissions.errors import Declined
from submissions.listing import uploads_of
from submissions.models import Entry, Place

LOCK = "daily cap"
DAY = timedelta(days=1)
# An address may always have FEW places, and beyond that up to this share of those still free. So a crowd of greedy
# addresses leaves some over, however large it is.
FEW, SHARE_OF_FREE = 3, 0.5
CHECK_ONLY = "Try again tomorrow, or ask for the machine checks only."


def today() -> date:
    return timezone.now().date()


def seconds_until(day: date) -> float:
    return (datetime.combine(day, time(), UTC) - timezone.now()).total_seconds()


def held_for(*hashes: str) -> QuerySet[Place]:
    return Place.objects.filter(held_for__in=[one for one in hashes if one], day__gte=today())


def open_day(address: str) -> date:
    """Today, or else tomorrow, if the address may have a place then. Raises Declined."""
    tomorrow = today() + DAY
    for day in today(), tomorrow:
        taken = Place.objects.filter(day=day)
        free = settings.DAILY_UPLOADS - taken.count()
        share = max(FEW, free * SHARE_OF_FREE)
        if free > 0 and taken.filter(address_hash=address).count() < share:
            return day
    wait = int(seconds_until(tomorrow)) + 1
    if free > 0:
        raise Declined(429, f"This address has had its share of the judge for now. {CHECK_ONLY}", retry_after=wait)
    raise Declined(503, f"The judge is fully booked today and tomorrow. {CHECK_ONLY}", retry_after=wait)


def reserve(content_hash: str, address: str) -> Place:
    """The place that is held for this file or picture, or a new one. Raises Declined."""
    with locked(LOCK):
        if place := held_for(content_hash).order_by("day", "-used").first():
            return place
        return Place.objects.create(day=open_day(address), address_hash=address, held_for=content_hash)


def claim(entry: Entry) -> date:
    """The day on which the judge may be called for this picture. Today's place is used up. Raises Declined."""
    with locked(LOCK):
        held_for(entry.raw_hash).update(held_for=entry.render_hash)
        place = reserve(entry.render_hash, entry.address_hash)
        held_for(entry.render_hash).filter(used=False).exclude(pk=place.pk).delete()
        if place.day == today():
            Place.objects.filter(pk=place.pk).update(used=True)
    return place.day


def is_shared(entry: Entry) -> bool:
    """Whether another upload is waiting on this one's place."""
    waiting = Entry.objects.filter(status__in=[Entry.Status.QUEUED, Entry.Status.JUDGING], check_only=False)
    same = Q(raw_hash=entry.raw_hash) | Q(pk__in=uploads_of(entry.render_hash))
    return waiting.filter(same).exclude(pk=entry.pk).exists()


def release(entry: Entry) -> None:
    """Its judging is over. An unused place is free again, and a used one pays for no further try."""
    with locked(LOCK):
        places = held_for(entry.raw_hash, entry.render_hash)
        places.filter(used=False).delete()
        places.update(held_for="")
