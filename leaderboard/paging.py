"""Keyset paging through results in order of value, at the same cost on the last page as on the first."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

CURSOR = r"^(\d{1,3}(?:\.\d{1,30})?(?:e-\d{1,3})?)_(\d{1,18})$"


@dataclass(frozen=True)
class Cursor:
    """The last result of the page before."""

    value: float
    entry: int

    def __str__(self) -> str:
        return f"{self.value!r}_{self.entry}"

    @classmethod
    def parse(cls, text: str | None) -> "Cursor | None":
        found = re.match(CURSOR, text or "", re.ASCII)
        return cls(float(found[1]), int(found[2])) if found else None


def by_value_in(rows: Iterable[Any], after: Cursor | None, limit: int, *, best: bool = True) -> list[Any]:
    """The same as `by_value`, for rows in memory that begin with their value and entry id."""
    sign = 1 if best else -1
    start = (-sign * after.value, sign * after.entry) if after else (-math.inf, 0)
    keyed = sorted(((-sign * row[0], sign * row[1]), row) for row in rows)
    return [row for key, row in keyed if key > start][:limit]


def by_value(results: QuerySet[Any, Any], after: Cursor | None, limit: int, *, best: bool = True) -> list[Any]:
    """Up to `limit` of them, the best first and of equals the earliest; or just the other way round."""
    results = results.order_by("-value", "entry") if best else results.order_by("value", "-entry")
    if after and best:
        results = results.filter(value__lte=after.value).exclude(value=after.value, entry__lte=after.entry)
    elif after:
        results = results.filter(value__gte=after.value).exclude(value=after.value, entry__gte=after.entry)
    return list(results[:limit])
