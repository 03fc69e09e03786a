"""The built-in judge's verdicts, stored and reused like any other's."""

from jobs.database import db
from jobs.errors import Blocked, Retry
from scoring.builtin import weights
from scoring.builtin.judge import BuiltinJudge, describe
from scoring.hashing import digest, sha256
from scoring.judges.choice import BUILTIN
from scoring.models import Measurement
from scoring.suite_file import Suite, Task
from scoring.svg.drawing import Drawing
from scoring.svg.render import RenderFault


async def builtin_verdict(suite: Suite, task: Task, drawing: Drawing, png: bytes) -> Measurement:
    """Raises Retry."""
    key = digest([describe(suite), task.id, task.max_elements, suite.scorer.prompt(task, drawing), sha256(png)])
    if stored := await db(Measurement.objects.filter(key=key).first):
        return stored
    try:
        [verdict] = await BuiltinJudge(weights.find())(suite, task, drawing, png)
    except weights.NoWeights as error:
        raise Blocked(f"The built-in judge cannot run.\n{error}") from error
    except RenderFault as fault:
        raise Retry(str(fault)) from fault
    fields = {"kind": Measurement.Kind.VERDICT, "judge": BUILTIN, "data": verdict}
    stored, _ = await db(Measurement.objects.get_or_create, key=key, defaults=fields)
    return stored
