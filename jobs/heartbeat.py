"""How a long-running process says that it lives, to `/healthz` and to `restore`."""

import time
import uuid
from contextlib import suppress

from django.db import connection
from django.utils import timezone

from jobs.database import OUTAGE
from jobs.models import Worker, after

BEAT_SECONDS = 2


class Heartbeat:
    def __init__(self, queue: str = "") -> None:
        """A site, which serves no queue, names none."""
        self.row = Worker(name=uuid.uuid4().hex, queue=queue)
        self.due = 0.0

    def beat(self) -> None:
        if time.monotonic() < self.due:
            return
        self.due = time.monotonic() + BEAT_SECONDS
        self.row.seen_at = timezone.now()
        try:
            self.row.save()
        except OUTAGE:
            connection.close()

    def stop(self) -> None:
        with suppress(*OUTAGE):
            Worker.objects.filter(name=self.row.name).delete()
            # Those that were killed could not remove their own.
            Worker.objects.filter(seen_at__lt=after(-3600)).delete()
