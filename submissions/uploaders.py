"""An uploader is a secret that their browsers keep in a cookie. The site stores only its hash."""

import re
from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from scoring.hashing import sha256
from submissions.models import Entry

COOKIE = "pelicat_uploader"
COOKIE_SECONDS = 400 * 86_400  # the most that browsers allow
SECRET = r"[A-Za-z0-9_-]{32}"


class Uploader:
    def __init__(self, secret: str) -> None:
        self.secret = secret
        self.hash = sha256(secret.encode())

    @classmethod
    def of(cls, request: HttpRequest) -> "Uploader | None":
        secret = request.COOKIES.get(COOKIE, "")
        return cls(secret) if re.fullmatch(SECRET, secret) else None

    def set_cookie(self, response: HttpResponse) -> HttpResponse:
        response.set_cookie(COOKIE, self.secret, COOKIE_SECONDS, secure=settings.HTTPS, httponly=True, samesite="Lax")
        return response

    @property
    def entries(self) -> QuerySet[Entry]:
        return Entry.objects.filter(uploader_hash=self.hash).order_by("-pk")

    @property
    def author(self) -> str:
        """The name on their latest upload."""
        return self.entries.values_list("author", flat=True).first() or ""

    @property
    def cipher(self) -> Fernet:
        """Tokens are stored under the uploader's own secret, so that the database alone opens no private link."""
        key = salted_hmac("submissions.uploaders", "key", self.secret, algorithm="sha256")
        return Fernet(urlsafe_b64encode(key.digest()))

    def add(self, entry: Entry, token: str) -> None:
        sealed = self.cipher.encrypt(token.encode()).decode()
        # A deleted entry has no token, and must not come back to the list.
        owned = Entry.objects.filter(pk=entry.pk, token_hash=sha256(token.encode()))
        owned.update(uploader_hash=self.hash, sealed_token=sealed)

    def token_for(self, entry: Entry) -> str:
        """The entry's token, if the entry is theirs."""
        return self.cipher.decrypt(entry.sealed_token).decode() if entry.uploader_hash == self.hash else ""

    @transaction.atomic
    def take_over(self, other: "Uploader") -> None:
        for entry in other.entries:
            self.add(entry, other.token_for(entry))
