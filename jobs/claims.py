"""Which due jobs a worker takes next, and the leases under which it holds them."""

import secrets
import time
from collections import Counter

from django.db.models import F, Window
from django.db.models.functions import RowNumber

from jobs.models import Job, JobQuerySet, after
from jobs.queue import HANDLERS, Handler

LEASE_SECONDS = 15
# A dying worker takes every job in its hands with it. So the more crashes jobs have seen, the fewer of them run at
# once, until the guilty one is alone.
AT_ONCE_AFTER_CRASHES = {2: 16, 3: 1}


class Claims:
    def __init__(self, queue: str) -> None:
        self.jobs = Job.objects.filter(queue=queue)
        self.lease = secrets.token_hex(16)
        self.served_at: dict[str, float] = {}

    def held(self, *jobs: Job) -> JobQuerySet:
        return Job.objects.filter(pk__in=[job.pk for job in jobs], lease=self.lease)

    def renew(self, running: list[Job]) -> None:
        self.held(*running).update(due_at=after(LEASE_SECONDS))

    def recover(self, running: list[Job]) -> None:
        """Free the jobs of workers that died."""
        lapsed = set(self.jobs.due().exclude(lease="").values_list("pk", flat=True)) - {job.pk for job in running}
        if lapsed:
            self.jobs.due().exclude(lease="").filter(pk__in=lapsed).update(lease="", crashes=F("crashes") + 1)

    def cancelled(self, running: list[Job]) -> set[int]:
        ids = {job.pk for job in running}
        return ids - set(Job.objects.filter(pk__in=ids).values_list("pk", flat=True))

    def claim(self, running: list[Job]) -> list[Job]:
        due = self.jobs.due().waiting()
        for crashes, most in AT_ONCE_AFTER_CRASHES.items():
            if sum(job.crashes >= crashes for job in running) >= most:
                due = due.filter(crashes__lt=crashes)
        busy = Counter(job.handler for job in running)
        full = [name for name, handler in HANDLERS.items() if busy[name] >= handler.window]
        picked: list[Job] = []
        for name in due.exclude(handler__in=full).values_list("handler", flat=True).distinct():
            line = due.filter(handler=name).order_by("due_at", "pk")
            picked += self.pick(HANDLERS[name], line, running) if name in HANDLERS else line[:1]
        ids = [job.pk for job in without_crowding(picked, running)]
        if not ids:
            return []
        # Another worker may have picked the same rows; the update decides who has them.
        due.filter(pk__in=ids).update(lease=self.lease, due_at=after(LEASE_SECONDS))
        won = set(Job.objects.filter(pk__in=ids, lease=self.lease).values_list("pk", flat=True))
        claimed = [job for job in picked if job.pk in won]
        for job in claimed:
            job.lease = self.lease
            self.served_at[job.owner] = time.monotonic()
        return claimed

    def pick(self, handler: Handler, line: JobQuerySet, running: list[Job]) -> list[Job]:
        busy = Counter(job.owner for job in running if job.handler == handler.name)
        room = handler.window - busy.total()
        if handler.skip:
            line = line.exclude(batch__in=handler.skip())
        if not handler.per_owner:
            return list(line[:room])
        place = Window(RowNumber(), partition_by="owner", order_by=["due_at", "pk"])
        heads = line.annotate(place=place).filter(place__lte=handler.per_owner)
        allowed = [job for job in heads if job.place + busy[job.owner] <= handler.per_owner]
        # Owners with the fewest jobs running go first, and of those the one that was served longest ago.
        allowed.sort(key=lambda job: (job.place + busy[job.owner], self.served_at.get(job.owner, 0)))
        return list(allowed[:room])


def without_crowding(picked: list[Job], running: list[Job]) -> list[Job]:
    """Those that can start, given `AT_ONCE_AFTER_CRASHES`."""
    ids = {job.pk for job in running}
    suspects = [job for job in running if job.crashes]
    starting = []
    for job in picked:
        limits = [(crashes, most) for crashes, most in AT_ONCE_AFTER_CRASHES.items() if job.crashes >= crashes]
        crowded = any(sum(other.crashes >= crashes for other in suspects) >= most for crashes, most in limits)
        if job.pk not in ids and not crowded:
            starting.append(job)
            if job.crashes:
                suspects.append(job)
    return starting
