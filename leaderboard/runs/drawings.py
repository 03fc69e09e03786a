"""Running a drawing suite."""

from collections.abc import Iterable

from django.conf import settings

from jobs.database import db
from jobs.errors import Retry
from leaderboard.runs.errors import RunError
from leaderboard.runs.estimates import Demand, Range
from leaderboard.runs.models import Call, Slot
from leaderboard.runs.runner import Description, Prompt, Runner
from leaderboard.runs.trials import SOURCE, JudgeTrial
from scoring import engines, pipeline
from scoring.judges import verdicts
from scoring.judges.choice import MOCK, NoJudge, is_free
from scoring.judges.verdicts import JudgeClient
from scoring.models import Engine
from scoring.provider.errors import CallFailed
from scoring.provider.questions import cap_in
from scoring.suite import Suite
from scoring.svg.drawing import Drawing, read_drawing
from scoring.svg.refusal import Refusal
from scoring.svg.render import RenderFault
from submissions import progress
from submissions.models import Board, Entry, Origin
from submissions.motion import queue_motion

OUTCOMES = {"cut_off": Entry.Outcome.CUT_OFF, "no_drawing": Entry.Outcome.REFUSED}
JUDGE_COMPLETION_TOKENS = Range(100, 1500)
# A command that started its own worker has time to stop it first.
MOTION_DELAY_SECONDS = 3


class DrawingRunner(Runner):
    prompt_tokens = Range(50, 150)
    completion_tokens = Range(1000, 16_000)

    def __init__(self, suite: Suite) -> None:
        self.suite = suite
        self.id = suite.id
        self.title = suite.title
        self.attempts = suite.attempts

    def tasks(self) -> list[str]:
        return [task.id for task in self.suite.tasks]

    def prompt(self, task: str) -> Prompt:
        return Prompt(self.suite.system, self.suite.task(task).prompt)

    def describe(self, task: str, *, upload: bool = False) -> Description:
        try:
            description = engines.describe(self.suite, upload=upload)
        except NoJudge as error:
            raise RunError(str(error)) from error
        if description.get("mock") and MOCK not in [settings.JUDGE, *settings.PANEL]:
            raise RunError(
                f"There is no judge for {self.id}, and a mock's scores reach no board. Set OPENROUTER_API_KEY, "
                "or name a judge in PELICAT_JUDGE or PELICAT_PANEL."
            )
        return description

    def drift(self, task: str, pinned: Description, *, upload: bool = False) -> list[str]:
        # The first are read from the pinned engine, and the others do not change the board.
        harmless = {"runs", "prompt", "prompt_id"} | engines.PATCHABLE
        today = engines.describe(self.suite, upload=upload, judges=pinned["judges"])
        return [part for part in pinned if part not in harmless and today.get(part) != pinned[part]]

    def judging(self, engine: Description) -> Iterable[Demand]:
        tokens = Range(*self.suite.scorer.prompt_tokens), JUDGE_COMPLETION_TOKENS
        for judge in paid_judges(engine) * engine["runs"]:
            yield Demand(Call.Purpose.JUDGE, self.id, judge, *tokens, images=1, max_tokens=verdicts.OUTPUT_CAP)

    def trials(self, task: str, engine: Description) -> list[JudgeTrial]:
        method = self.suite.scorer
        prompt = method.prompt(self.suite.task(task), read_drawing(SOURCE))
        return [JudgeTrial(judge, engine["prompt"], prompt, method.form(engine)) for judge in paid_judges(engine)]

    async def score(self, entry: Entry, slot: Slot, judge_client: JudgeClient) -> None:
        engine = slot.engine
        # After an upgrade, the score names the renderer and sanitizer that really made it.
        description = engine.description | engines.describe_machine(self.suite)
        if description != engine.description:
            engine = await db(Engine.objects.described, description)
        await score_drawing(entry, self.suite, engine, slot.board, judge_client)

    def afterwards(self, entries: Iterable[Entry]) -> None:
        queue_motion(entries, delay=MOTION_DELAY_SECONDS)


def paid_judges(engine: Description) -> list[str]:
    return [] if is_free(engine["judges"]) else engine["judges"]


def stopped_short(entry: Entry) -> tuple[str, str] | None:
    """The outcome and its reason, when the provider itself says that the model did not finish."""
    if entry.call.get("refused"):
        return Entry.Outcome.REFUSED, "The model refused."
    if entry.call.get("finish") == "length":
        cap = cap_in(entry.call.get("parameters", {}))
        return Entry.Outcome.CUT_OFF, f"The reply reached the output cap{f' of {cap:,} tokens' if cap else ''}."
    return None


def refuse_prohibited(drawing: Drawing) -> None:
    for finding in drawing.findings:
        if finding.kind == "prohibited":
            where = f", on line {finding.line}" if finding.line else ""
            raise Refusal("prohibited", f"The drawing has prohibited content: {finding.what}{where}.")


async def score_drawing(entry: Entry, suite: Suite, engine: Engine, board: Board, judge_client: JudgeClient) -> None:
    """Judge a stored drawing, or give it its zero. A zero that it already has carries over to the board."""
    zero = stopped_short(entry) if entry.outcome == Entry.Outcome.VALID else (entry.outcome, entry.reason)
    if zero:
        await db(progress.record_zero, entry, board, *zero)
        return
    upload = entry.origin == Origin.UPLOAD
    try:
        rendering = await progress.render_entry(entry, suite, check=None if upload else refuse_prohibited)
    except RenderFault as fault:
        raise Retry(str(fault)) from fault
    except Refusal as refusal:
        if upload or entry.score_id:
            # Its outcome is part of an older board, which must stay as it is.
            raise CallFailed(f"Today's engine cannot draw it. {refusal}") from refusal
        reason = "The reply was empty." if refusal.code == "empty" else str(refusal)
        await db(progress.record_zero, entry, board, OUTCOMES.get(refusal.code, Entry.Outcome.INVALID), reason)
        return
    score = await pipeline.judge(rendering, suite, suite.task(entry.task), engine, judge_client)
    score.engine = engine
    await db(progress.record_score, entry, score, board)
