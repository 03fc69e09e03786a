from django.db import models


class Salt(models.Model):
    """The key of address hashes. It is stored, so that a new SECRET_KEY leaves every voter the same voter."""

    value = models.CharField(max_length=64)


class Counter(models.Model):
    """One rate-limit window."""

    key = models.CharField(max_length=100, primary_key=True)
    count = models.PositiveIntegerField()
    expires_at = models.DateTimeField(db_index=True)
