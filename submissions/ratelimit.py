"""django-ratelimit, keyed by salted address and counted in the database so that all processes agree."""

import math
from datetime import timedelta
from typing import Any

from django.core.cache.backends.base import BaseCache
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from django_ratelimit.core import get_usage

from jobs.database import locked
from submissions.addresses import address_hash
from submissions.errors import Declined
from submissions.models import Counter


class CounterCache(BaseCache):
    """The two operations that django-ratelimit needs. Django's own database cache loses concurrent increments."""

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(params)

    def add(self, key: str, value: Any, timeout: Any = None, version: int | None = None) -> bool:
        fields = {"count": value, "expires_at": timezone.now() + timedelta(seconds=timeout)}
        return Counter.objects.get_or_create(key=key, defaults=fields)[1]

    def incr(self, key: str, delta: int = 1, version: int | None = None) -> int:
        with locked(key):
            Counter.objects.filter(key=key).update(count=F("count") + delta)
            return Counter.objects.get(key=key).count


def limit(request: HttpRequest, group: str, rate: str, message: str) -> None:
    """Count this request. Past the rate it raises Declined with the message, which may name the `{minutes}` left."""
    usage = get_usage(request, group=group, key=lambda *_: address_hash(request), rate=rate, increment=True)
    if usage["should_limit"]:
        wait = max(usage["time_left"], 1)
        raise Declined(429, message.format(minutes=math.ceil(wait / 60)), retry_after=wait)
