"""The API key that a request carries, and what it is worth."""

from django.http import HttpRequest

from scoring.hashing import sha256
from submissions.errors import Declined
from submissions.models import ApiKey

KEY_FACTOR = 10


def secret_in(request: HttpRequest) -> str | None:
    # Other schemes are left alone: a proxy in front of the site may ask for Basic.
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else request.headers.get("X-API-Key")


def key_of(request: HttpRequest) -> ApiKey | None:
    """It is looked up every time, so that revoking takes effect at once. Raises Declined for a bad one."""
    if (secret := secret_in(request)) is None:
        return None
    key = ApiKey.objects.filter(hash=sha256(secret.strip().encode())).first()
    if not key or key.revoked_at:
        fault = "was revoked" if key else "is not known here"
        raise Declined(401, f"That API key {fault}. Ask the site's staff for one, or send none: reading needs no key.")
    return key


def raised(rate: str, key: ApiKey | None) -> str:
    """A rate such as 30/h, as it is for the holder of this key."""
    count, _, period = rate.partition("/")
    return f"{int(count) * KEY_FACTOR}/{period}" if key else rate
