import secrets

from django.db import models
from django.utils import timezone

from scoring.hashing import sha256

PREFIX = "pelicat_"


class ApiKey(models.Model):
    """Raises its holder's limits, and opens nothing that is not public."""

    name = models.CharField(max_length=120, help_text="Who it is for.")
    hash = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4, help_text="Its last characters, to tell it by.")
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name = "API key"

    def __str__(self) -> str:
        return self.name

    def issue(self) -> str:
        """Save it under a new secret, which is returned and not kept."""
        secret = PREFIX + secrets.token_hex(24)
        self.hash, self.ending = sha256(secret.encode()), secret[-4:]
        self.save()
        return secret
