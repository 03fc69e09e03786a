"""How often one caller may read. Counts are kept in a cache, so a read never writes to the database."""

import time

from django.conf import settings
from django.core.cache import caches
from django.http import HttpRequest

from submissions.addresses import address_hash
from submissions.errors import Declined
from submissions.keys import KEY_FACTOR, key_of, raised
from submissions.models import ApiKey

SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}
POLLED = "/api/v1/submissions/"


def caller(request: HttpRequest, key: ApiKey | None) -> str:
    return f"key-{key.pk}" if key else address_hash(request)


def spend(what: str, who: str, rate: str, *, factor: int = 1) -> None:
    """Count one more in this window. Raises Declined past the rate."""
    count, _, period = rate.partition("/")
    limit, length, now = int(count) * factor, int(period[:-1] or 1) * SECONDS[period[-1]], int(time.time())
    name, cache = f"{what}:{who}:{now // length}", caches["rates"]
    try:
        used = 1 if cache.add(name, 1, length + 5) else cache.incr(name)
    except ValueError:
        used = 1  # It was evicted between the two calls.
    if used > limit:
        wait = length - now % length
        message = f"That is more than {limit}/{period} {what}. Try again in {wait} s. An API key raises the limit."
        raise Declined(429, message, retry_after=wait)


def admit(request: HttpRequest) -> ApiKey | None:
    """Check the key and count a read. Uploads and votes have limits of their own. Raises Declined."""
    try:
        key = key_of(request)
    except Declined:
        spend("reads", caller(request, None), settings.API_RATE)
        raise
    if request.method == "GET":
        # Polls are counted apart, so that waiting for many uploads never uses up a caller's reads.
        what, factor = ("polls", KEY_FACTOR) if request.path.startswith(POLLED) else ("reads", 1)
        spend(what, caller(request, key), raised(settings.API_RATE, key), factor=factor)
    return key
