"""The site's model judges, for scoring without a site. Their verdicts are stored, so that none is bought twice."""

from collections.abc import Sequence

from jobs.commands import migrate
from scoring import pipeline
from scoring.arithmetic import Verdict
from scoring.engines import current_engine
from scoring.judges.verdicts import JudgeClient
from scoring.provider.errors import ProviderError
from scoring.standalone import Judge, JudgeFailed
from scoring.suite_file import Suite, Task
from scoring.svg.drawing import Drawing


def paid_judge(suite: Suite) -> Judge:
    migrate()
    engine = current_engine(suite, upload=True)

    async def judge(suite: Suite, task: Task, drawing: Drawing, png: bytes) -> Sequence[Verdict]:
        try:
            verdicts = await pipeline.verdicts_on(suite, task, drawing, png, engine, JudgeClient())
        except ProviderError as error:
            raise JudgeFailed(str(error).replace("\n", " ")) from error
        return [verdict.data for verdict in verdicts]

    return judge
