"""django-ratelimit, keyed by salted address and counted in the database or, for reads, in a cache."""

import math
from contextvars import ContextVar
from datetime import timedelta
from typing import Any

from django.core.cache import caches
from django.core.cache.backends.base import BaseCache
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from django_ratelimit.core import get_usage

from jobs.database import locked
from submissions.addresses import address_hash
from submissions.errors import Declined
from submissions.models import Counter

# django-ratelimit knows only one cache, so this tells that cache where the present count belongs.
in_database = ContextVar("in_database", default=True)


class CounterCache(BaseCache):
    """The two operations that django-ratelimit needs. Django's own database cache loses concurrent increments."""

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(params)

    def add(self, key: str, value: Any, timeout: Any = None, version: int | None = None) -> bool:
        if not in_database.get():
            return caches["rates"].add(key, value, timeout)
        fields = {"count": value, "expires_at": timezone.now() + timedelta(seconds=timeout)}
        return Counter.objects.get_or_create(key=key, defaults=fields)[1]

    def incr(self, key: str, delta: int = 1, version: int | None = None) -> int:
        if not in_database.get():
            return caches["rates"].incr(key, delta)
        with locked(key):
            Counter.objects.filter(key=key).update(count=F("count") + delta)
            return Counter.objects.get(key=key).count


def limit(request: HttpRequest, group: str, rate: str, message: str, *, caller: str = "", exact: bool = True) -> None:
    """Count this request. Past the rate it raises Declined with the message, which may name `{minutes}` or `{seconds}`.

    An exact count is a write to the database, on which all processes agree. Any other is in Redis, or in this process.
    """
    in_database.set(exact)
    usage = get_usage(request, group=group, key=lambda *_: caller or address_hash(request), rate=rate, increment=True)
    if usage and usage["should_limit"]:
        # A window includes its last second.
        wait = usage["time_left"] + 1
        raise Declined(429, message.format(minutes=math.ceil(wait / 60), seconds=wait), retry_after=wait)
