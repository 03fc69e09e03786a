from django.db import models

from submissions.models import Board


class Standings(models.Model):
    """A board's tallies as of one revision. They are derived from its results, and can be deleted at any time."""

    board = models.OneToOneField(Board, models.CASCADE, primary_key=True, related_name="+")
    revision = models.PositiveBigIntegerField()
    rules = models.CharField(max_length=64, help_text="The hash of the rules that they were counted by.")
    tallies = models.TextField(help_text="JSON, by contestant id.")

    class Meta:
        verbose_name_plural = "standings"


class ReportCard(models.Model):
    """A board's judges held against the crowd. It is derived, and can be deleted at any time."""

    board = models.OneToOneField(Board, models.CASCADE, primary_key=True, related_name="+")
    version = models.CharField(max_length=250, help_text="Names the board and the pool as they were.")
    votes = models.PositiveBigIntegerField()
    figures = models.JSONField()
    made_at = models.DateTimeField(auto_now=True)
