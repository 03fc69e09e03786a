"""Decimal arithmetic, so that a half is a half on every machine."""

from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

Verdict = Mapping[str, Any]


def exact(value: float) -> Decimal:
    return Decimal(str(value))


def round_half_up(value: float | Decimal, places: int = 0) -> float:
    return float(Decimal(str(value)).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP))
