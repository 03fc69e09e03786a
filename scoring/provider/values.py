"""Taking values from a provider's JSON, which may have any shape."""

import re
from typing import Any

# JSON can carry these, but PostgreSQL and UTF-8 cannot.
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def first(value: Any) -> dict[str, Any]:
    return mapping(value[0]) if items(value) else {}


def amount(value: Any) -> Any:
    """A count of tokens or dollars, or None."""
    return value if isinstance(value, int | float) and 0 <= value < 1e9 else None


def storable(text: Any) -> str:
    return UNSTORABLE.sub("\ufffd", str(text or ""))
