"""How often one caller may read. Counts are kept in a cache, so a read never writes to the database."""

from django.conf import settings
from django.http import HttpRequest

from submissions.addresses import address_hash
from submissions.errors import Declined
from submissions.keys import KEY_FACTOR, key_of, raised
from submissions.models import ApiKey
from submissions.ratelimit import limit

POLLED = "/api/v1/submissions/"


def caller(request: HttpRequest, key: ApiKey | None) -> str:
    return f"key-{key.pk}" if key else address_hash(request)


def count(request: HttpRequest, key: ApiKey | None, what: str, rate: str) -> None:
    """Raises Declined past the rate."""
    rate = raised(rate, key)
    message = f"That is more than {rate} {what}. Try again in {{seconds}} s. An API key raises the limit."
    limit(request, what, rate, message, caller=caller(request, key), exact=False)


def admit(request: HttpRequest) -> ApiKey | None:
    """Check the key and count a read. Uploads and votes have limits of their own. Raises Declined."""
    try:
        key = key_of(request)
    except Declined:
        # So that guessing keys is limited too.
        count(request, None, "reads", settings.API_RATE)
        raise
    if request.method != "GET":
        return key
    if request.path.startswith(POLLED):
        # Polls are counted apart, so that waiting for many uploads never uses up a caller's reads.
        reads, period = settings.API_RATE.split("/")
        count(request, key, "polls", f"{int(reads) * KEY_FACTOR}/{period}")
    else:
        count(request, key, "reads", settings.API_RATE)
    return key
