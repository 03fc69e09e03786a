"""A fixed placeholder for local use with no judge. It looks at nothing."""

from scoring.hashing import digest
from scoring.judges.choice import LABELS, MOCK
from scoring.models import Measurement
from scoring.suite import Suite

LABEL = LABELS[MOCK]
REASON = "A fixed placeholder: nothing looked at the picture."


def mock_verdict(suite: Suite) -> Measurement:
    method = suite.scorer
    halves = {part: maximum / 2 for part, maximum in method.maximums(method.describe(suite)).items()}
    data = method.verdict(halves, REASON) | {"comment": f"{LABEL}. {REASON}"}
    fields = {"kind": Measurement.Kind.VERDICT, "judge": MOCK, "data": data}
    return Measurement.objects.get_or_create(key=digest([MOCK, data]), defaults=fields)[0]
