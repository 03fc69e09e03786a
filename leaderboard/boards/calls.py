"""Showing a call to a provider, and what it cost."""

import json
import math
from typing import Any

from scoring.provider.questions import cap_in

CALL_FIELDS = {
    "model": "Answered by",
    "provider": "Served by",
    "id": "Call id",
    "finish": "Finish reason",
    "finish_reason": "Finish reason",
    "temperature": "Temperature",
    "prompt_tokens": "Prompt tokens",
    "completion_tokens": "Completion tokens",
}


def usd(amount: float | None) -> str:
    """Dollars to two significant digits, or to the cent; a dash when unknown."""
    if amount is None:
        return "–"
    if not amount:
        return "$0"
    places = max(2, 1 - math.floor(math.log10(amount)))
    whole, fraction = f"{amount:,.{places}f}".split(".")
    return f"${whole}.{fraction.rstrip('0'):0<2}"


def call_record(call: dict[str, Any], cost: float | None) -> list[tuple[str, Any]]:
    record = [(label, call[name]) for name, label in CALL_FIELDS.items() if call.get(name) not in (None, "")]
    if call.get("seconds"):
        record.append(("Latency", f"{call['seconds']:.1f} s"))
    if cap := cap_in(call.get("parameters") or {}):
        record.append(("Output cap", f"{cap:,} tokens"))
    if call.get("parameters"):
        record.append(("Parameters sent", json.dumps(call["parameters"], sort_keys=True)))
    return [*record, ("Cost", "Not recorded" if cost is None else usd(cost))]
