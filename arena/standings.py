"""Reading the crowd's ratings."""

from collections.abc import Iterable

from arena.models import Standing


def contestant_ratings(suite: str, demo: bool = False) -> dict[int, Standing]:
    """By contestant id. Elo is live; the Bradley-Terry fields are None until a refit has seen the contestant play."""
    rows = Standing.objects.filter(pool__suite=suite, pool__demo=demo, kind=Standing.Kind.CONTESTANT, active=True)
    return {row.contestant_id: row for row in rows if row.contestant_id}


def upload_ratings(entry_ids: Iterable[int]) -> dict[int, Standing]:
    """By entry id. An upload that has never been in the pool has none."""
    return {row.entry_id: row for row in Standing.objects.filter(entry__in=entry_ids) if row.entry_id}
