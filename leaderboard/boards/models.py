from django.db import models

from submissions.models import Board


class ReportCard(models.Model):
    """A board's judges held against the crowd. It is derived, and can be deleted at any time."""

    board = models.OneToOneField(Board, models.CASCADE, primary_key=True, related_name="+")
    version = models.CharField(max_length=250, help_text="Names the board and the pool as they were.")
    votes = models.PositiveBigIntegerField()
    figures = models.JSONField()
    made_at = models.DateTimeField(auto_now=True)
