"""Reading the crowd's ratings."""

from collections.abc import Iterable

from django.db.models import QuerySet

from arena.models import Pool, Standing


def contestant_standings(suite: str) -> QuerySet[Standing]:
    """Elo is live; the Bradley-Terry fields are None until a refit has seen the contestant play."""
    return Standing.objects.filter(pool__suite=suite, kind=Standing.Kind.CONTESTANT, active=True)


def upload_ratings(entry_ids: Iterable[int]) -> dict[int, Standing]:
    """By entry id. An upload that has never been in the pool has none."""
    return {row.entry_id: row for row in Standing.objects.filter(entry__in=entry_ids) if row.entry_id}


def stocked_pools() -> list[Pool]:
    """The most voted on first."""
    return list(Pool.objects.exclude(attempts=0, uploads=0).order_by("-votes", "-attempts", "suite"))


def choose_pool(pools: list[Pool], suite: str = "") -> Pool | None:
    """Unless told otherwise, one that has a pair to deal, as on the voting page."""
    matching = [pool for pool in pools if suite in {"", pool.suite}]
    return min(matching, key=lambda pool: not (pool.tasks or pool.votes), default=None)


def by_elo(pool: Pool, kind: str) -> QuerySet[Standing]:
    return Standing.objects.filter(pool=pool, kind=kind, active=True).order_by("-elo", "-pk")
