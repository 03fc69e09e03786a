from django.db import models
from django.utils import timezone

from submissions.models.entries import Entry


class ReviewEntry(Entry):
    class Meta:
        proxy = True
        verbose_name = "entry to review"
        verbose_name_plural = "review queue"


class BlockedPicture(models.Model):
    """A picture that staff blocked. It outlives its entries, so that deleting and resending does not help."""

    render_hash = models.CharField(max_length=64, primary_key=True)


class FlaggedPicture(models.Model):
    """A picture that a judge objected to. Every upload of it is held, even one that asks for no judge."""

    render_hash = models.CharField(max_length=64, primary_key=True)
    reason = models.CharField(max_length=200)


class Complaint(models.Model):
    """A visitor's report of an entry."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="complaints")
    reason = models.CharField(max_length=300, blank=True)
    address_hash = models.CharField(max_length=32)
    dismissed = models.BooleanField(default=False, help_text="Staff have approved the entry since.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = "visitor report"
        constraints = [
            models.UniqueConstraint(
                fields=["entry", "address_hash"], condition=models.Q(dismissed=False), name="one_open_complaint_each"
            )
        ]

    def __str__(self) -> str:
        return self.reason
