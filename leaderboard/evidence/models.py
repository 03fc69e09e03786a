from django.db import models
from django.urls import reverse
from django.utils import timezone

from scoring.models import Score
from submissions.models import Board, Entry
from submissions.models.entries import new_public_id


class Snapshot(models.Model):
    """A board as it stood at one moment."""

    public_id = models.CharField(max_length=14, unique=True, default=new_public_id)
    board = models.ForeignKey(Board, models.PROTECT, related_name="snapshots", db_index=False)
    revision = models.PositiveBigIntegerField()
    run = models.ForeignKey("Run", models.PROTECT, null=True, blank=True, related_name="snapshots")
    setup = models.JSONField(help_text="The board's, as it was.")
    attempts = models.PositiveSmallIntegerField(help_text="How many at each task made a contestant complete.")
    arithmetic = models.CharField(max_length=20, blank=True, help_text="Of its intervals. Blank for the bootstrap.")
    size = models.PositiveIntegerField(default=0, help_text="How many results it holds.")
    rows = models.JSONField(default=list, help_text="The contestants' rows; for uploads, each score with its count.")
    fingerprint = models.CharField(max_length=64, blank=True, help_text="The hash of all its evidence, once sealed.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["board", "revision"], name="one_snapshot_per_revision")]

    def __str__(self) -> str:
        return self.public_id

    def get_absolute_url(self) -> str:
        return reverse("snapshot", args=[self.public_id])


class FrozenResult(models.Model):
    """A result that counted then. It is shown only for as long as its entry may be."""

    snapshot = models.ForeignKey(Snapshot, models.PROTECT, related_name="results", db_index=False)
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="+", db_index=False)
    score = models.ForeignKey(Score, models.PROTECT, null=True, related_name="+", db_index=False)
    value = models.FloatField()
    parts = models.JSONField(null=True, help_text="What a track's rows need beside the value.")
    raw_hash = models.CharField(max_length=64, help_text="A deleted entry forgets it, but the fingerprint must stand.")
    kept_seal = models.CharField(max_length=64, blank=True, help_text="If private text has since left its evidence.")

    class Meta:
        indexes = [models.Index(fields=["snapshot", "-value", "entry"], name="frozen_ranking")]
