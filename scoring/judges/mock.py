"""A fixed placeholder for local use with no judge. It looks at nothing."""

from typing import Any

from scoring.arithmetic import DIMENSIONS
from scoring.hashing import digest
from scoring.judges.panel import AXIS_MAXIMUM, axes_of
from scoring.models import Measurement
from scoring.suite import Suite

JUDGE = "mock"
LABEL = "Development Mock Score"
REASON = "A fixed placeholder: nothing looked at the picture."


def mock_verdict(suite: Suite) -> Measurement:
    data: dict[str, Any] = {"comment": f"{LABEL}. {REASON}", "unsafe": False, "instructions": False}
    if suite.method == "pelican":
        data |= {name: {"reason": REASON, "points": part.maximum / 2} for name, part in DIMENSIONS.items()}
        data["confidence"] = 0
    else:
        data |= dict.fromkeys(axes_of(suite), AXIS_MAXIMUM / 2)
    fields = {"kind": Measurement.Kind.VERDICT, "judge": JUDGE, "data": data}
    return Measurement.objects.get_or_create(key=digest([JUDGE, data]), defaults=fields)[0]
