"""A fixed placeholder for local use with no judge. It looks at nothing."""

from typing import Any

from scoring.judges.choice import LABELS, MOCK
from scoring.suite_file import Suite

LABEL = LABELS[MOCK]
REASON = "A fixed placeholder: nothing looked at the picture."


def placeholder(suite: Suite) -> dict[str, Any]:
    halves = {part: maximum / 2 for part, maximum in suite.maximums.items()}
    return suite.scorer.verdict(halves, REASON) | {"comment": f"{LABEL}. {REASON}"}
