"""Keeping the pools in step with the listed entries."""

from collections import defaultdict
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from arena.models import LOCK, Pool, PoolEntry, Standing
from jobs.database import locked
from submissions.models import Entry

BATCH = 2000


def eligible() -> QuerySet[Entry]:
    drawings = Entry.objects.listed().filter(outcome=Entry.Outcome.VALID, blank=False)
    return drawings.exclude(render_hash="")


def follow_listing(entries: list[int], **kwargs: Any) -> None:
    sync(entries)


def follow_rendering(instance: Entry, update_fields: frozenset[str] | None, **kwargs: Any) -> None:
    """A rescore can blank a picture, or mend one, while its entry stays listed."""
    if instance.shown and {"blank", "outcome", "render_hash"} & (update_fields or set()):
        sync([instance.pk])


def reconcile() -> None:
    """Catch up with entries that were written in bulk."""
    pooled = Exists(PoolEntry.objects.filter(entry=OuterRef("pk")))
    stale = PoolEntry.objects.exclude(Exists(eligible().filter(pk=OuterRef("entry"))))
    sync([*eligible().exclude(pooled).values_list("pk", flat=True), *stale.values_list("pk", flat=True)])


def sync(entry_ids: list[int]) -> None:
    for start in range(0, len(entry_ids), BATCH):
        with locked(LOCK):
            sync_batch(entry_ids[start : start + BATCH])


def sync_batch(entry_ids: list[int]) -> None:
    wanted = eligible().only("suite", "task", "contestant").in_bulk(entry_ids)
    present = PoolEntry.objects.select_related("pool", "standing").in_bulk(entry_ids)
    joining: dict[str, list[Entry]] = defaultdict(list)
    leaving: dict[str, list[PoolEntry]] = defaultdict(list)
    for pk in sorted(wanted.keys() - present.keys()):
        joining[wanted[pk].suite].append(wanted[pk])
    for pk in present.keys() - wanted.keys():
        leaving[present[pk].pool.suite].append(present[pk])
    for suite in joining.keys() | leaving.keys():
        pool = Pool.objects.get_or_create(suite=suite)[0]
        # A task that has a pair cannot lose it by gaining a drawing.
        touched = admit(pool, joining[suite]) - set(pool.tasks) if joining[suite] else set()
        touched |= withdraw(pool, leaving[suite]) if leaving[suite] else set()
        pool.tasks = sorted(set(pool.tasks) - touched | {task for task in touched if has_pair(pool, task)})
        pool.revision += 1
        pool.save(update_fields=["tasks", "attempts", "uploads", "revision"])


def admit(pool: Pool, entries: list[Entry]) -> set[str]:
    """Returns the tasks that gained a drawing."""
    contestants = {entry.contestant_id for entry in entries if entry.contestant_id}
    uploads = [entry.pk for entry in entries if not entry.contestant_id]
    standings = [Standing(pool=pool, kind=Standing.Kind.CONTESTANT, contestant_id=pk) for pk in contestants]
    standings += [Standing(pool=pool, kind=Standing.Kind.UPLOAD, entry_id=pk) for pk in uploads]
    Standing.objects.bulk_create(standings, ignore_conflicts=True)
    of_contestant = dict(pool.standings.filter(contestant__in=contestants).values_list("contestant", "pk"))
    of_upload = dict(Standing.objects.filter(entry__in=uploads).values_list("entry", "pk"))
    Standing.objects.filter(pk__in=[*of_contestant.values(), *of_upload.values()], active=False).update(active=True)
    PoolEntry.objects.bulk_create(
        PoolEntry(
            entry=entry,
            pool=pool,
            task=entry.task,
            standing_id=of_contestant[entry.contestant_id] if entry.contestant_id else of_upload[entry.pk],
        )
        for entry in entries
    )
    pool.uploads += len(uploads)
    pool.attempts += len(entries) - len(uploads)
    return {entry.task for entry in entries}


def withdraw(pool: Pool, pool_entries: list[PoolEntry]) -> set[str]:
    """Returns the tasks that lost a drawing. Standings stay, for the log's sake and in case they come back."""
    PoolEntry.objects.filter(pk__in=[pool_entry.pk for pool_entry in pool_entries]).delete()
    standings = Standing.objects.filter(pk__in={pool_entry.standing_id for pool_entry in pool_entries})
    standings.exclude(Exists(PoolEntry.objects.filter(standing=OuterRef("pk")))).update(active=False)
    uploads = sum(pool_entry.standing.kind == Standing.Kind.UPLOAD for pool_entry in pool_entries)
    pool.uploads -= uploads
    pool.attempts -= len(pool_entries) - uploads
    return {pool_entry.task for pool_entry in pool_entries}


def has_pair(pool: Pool, task: str) -> bool:
    standings = pool.pool_entries.filter(task=task).order_by("standing").values_list("standing", flat=True)
    return standings.first() != standings.last()
