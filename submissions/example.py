"""The one standing entry that "Try an example" opens."""

import itertools
from pathlib import Path

from jobs.database import locked
from scoring.engines import describe
from scoring.hashing import digest
from scoring.judges.choice import NoJudge
from scoring.suite import suites
from submissions.errors import Declined
from submissions.models import Entry, Origin
from submissions.storage import create_entry
from submissions.upload_jobs import queue_rendering
from submissions.uploads import SUITE, TASK

DRAWING = Path(__file__).parent / "example.svg"


def standing_example() -> Entry:
    """It is made at the first asking, and again for each new engine, so that it shows what an upload would get."""
    try:
        engine = describe(suites()[SUITE], upload=True)
    except NoJudge as error:
        raise Declined(503, str(error)) from error
    with locked("example"):
        # One that staff deleted is replaced. One that they hid stays hidden.
        for number in itertools.count():
            public_id = "example" + digest([engine, number])[:7]
            entry = Entry.objects.filter(public_id=public_id).first()
            if not entry:
                break
            if not entry.deleted:
                return entry
        fields = {"suite": SUITE, "task": TASK, "origin": Origin.UPLOAD, "wants_listing": False}
        entry = create_entry(DRAWING.read_bytes(), public_id=public_id, example=True, **fields)
        queue_rendering(entry)
    return entry
