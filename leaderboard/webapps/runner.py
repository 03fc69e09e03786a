"""Running a suite of apps. Playwright is slow to import, so the judge is imported only where it is used."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property

from django.conf import settings

from jobs.database import db
from leaderboard.runs.errors import RunError
from leaderboard.runs.estimates import Demand, Range
from leaderboard.runs.models import Call, Slot
from leaderboard.runs.runner import Description, Prompt, Runner
from leaderboard.runs.trials import JudgeTrial
from leaderboard.webapps import records
from leaderboard.webapps.models import Artifact
from leaderboard.webapps.pools import measure_design
from leaderboard.webapps.roster import TITLES, find_task, headings, roster
from scoring import files
from scoring.browser.artifacts import extract_artifact
from scoring.browser.errors import JudgeFault
from scoring.browser.tasks import BrowserTask
from scoring.judges import design
from scoring.judges.choice import is_free
from scoring.judges.verdicts import OUTPUT_CAP, JudgeClient
from scoring.models import Admission
from scoring.provider.errors import CallFailed
from submissions.models import Entry

JUDGE_TOKENS = Range(1500, 5000), Range(50, 1000)


def unknown_task(slug: str) -> str:
    close = get_close_matches(slug, headings(), n=1)
    return f"There is no task named {slug!r}." + (f" Did you mean {close[0]}?" if close else "")


def task_named(slug: str) -> BrowserTask:
    if task := find_task(slug):
        return task
    raise RunError(f"The task {slug} cannot be read. `pelicat admit {slug}` says why.")


def record_reply(entry: Entry, task: BrowserTask) -> None:
    if Artifact.objects.filter(entry=entry).exists():
        return
    if entry.call.get("refused"):
        ending = Artifact.Ending.REFUSED
    elif entry.call.get("finish") == "length":
        ending = Artifact.Ending.TOKEN_LIMIT
    else:
        ending = Artifact.Ending.COMPLETED
    source = extract_artifact(files.get(entry.raw_hash).decode(), task.kind)
    records.record_artifact(entry, task, source, ending)


class AppsRunner(Runner):
    attempts = 1
    prompt_tokens = Range(700, 1500)
    completion_tokens = Range(2500, 20_000)

    def __init__(self, suite: str, *, chosen: Sequence[str] = (), with_design: bool = False) -> None:
        self.id = suite
        self.title = TITLES[suite]
        self.chosen = list(dict.fromkeys(chosen))
        self.with_design = with_design

    @cached_property
    def survey(self) -> tuple[dict[str, Description], dict[str, list[str]]]:
        """The engine of each task that this machine can judge; and the other tasks, by what stands in their way."""
        from scoring.browser.engine import describe_engine
        from scoring.browser.judge import missing_tools

        engines: dict[str, Description] = {}
        obstacles: dict[str, list[str]] = {}
        shared: Description = {}
        for slug in self.chosen or roster(self.id):
            task = find_task(slug)
            if obstacle := missing_tools(task.kind) if task else "The folder cannot be read; `pelicat admit` says why.":
                obstacles.setdefault(obstacle, []).append(slug)
            elif task:
                try:
                    shared = shared or describe_engine(task)
                except JudgeFault as fault:
                    raise RunError(str(fault)) from fault
                engines[slug] = shared | {"task": slug, "task_hash": task.hash}
        return engines, obstacles

    @cached_property
    def admissions(self) -> dict[str, list[str]]:
        return Admission.objects.problems(self.survey[0].values())

    def tasks(self) -> list[str]:
        return [slug for slug in self.survey[0] if not self.admissions.get(slug)]

    def prompt(self, task: str) -> Prompt:
        return Prompt("", task_named(task).prompt)

    def preflight(self) -> list[str]:
        if self.with_design and is_free(settings.PANEL):
            raise RunError("Only vision models can compare designs. Name three in PELICAT_PANEL.")
        refused = [slug for slug, problems in self.admissions.items() if problems]
        obstacles = self.survey[1] | {"Not admitted; `pelicat admit` tests a task again and says why.": refused}
        notes = [f"Left pending: {listed(slugs)}. {obstacle}" for obstacle, slugs in obstacles.items() if slugs]
        if not self.tasks():
            raise RunError("\n".join([f"No task of {self.id} can be judged, so nothing was spent.", *notes]))
        if untested := [slug for slug in self.tasks() if slug not in self.admissions]:
            notes.append(
                f"Not yet admitted under this engine: {listed(untested)}. A task is tested before any model is asked "
                "for it, which is free but slow, and nothing is spent on one that fails."
            )
        return notes

    def describe(self, task: str, *, upload: bool = False) -> Description:
        return self.survey[0][task] | ({"design": design.describe_panel()} if self.with_design else {})

    def drift(self, task: str, pinned: Description, *, upload: bool = False) -> list[str]:
        # A newer browser or driver is no drift: the task is admitted again, and each score names the engine it had.
        parts = [] if task_named(task).hash == pinned["task_hash"] else [f"copy of the task {task}"]
        if (panel := pinned.get("design")) and panel != design.describe_panel(panel["judges"]):
            parts.append("design prompt or provider")
        return parts

    def judging(self, engine: Description) -> Iterable[Demand]:
        if panel := engine.get("design"):
            for judge in panel["judges"] * panel["opponents"] * 2:
                yield Demand(Call.Purpose.JUDGE, self.id, judge, *JUDGE_TOKENS, images=2, max_tokens=OUTPUT_CAP)

    def trials(self, task: str, engine: Description) -> list[JudgeTrial]:
        judges = engine["design"]["judges"] if "design" in engine else []
        return [
            JudgeTrial(judge, design.SYSTEM, "The brief: a dot.", design.DesignVerdict, images=2) for judge in judges
        ]

    async def prepare(self, task: str) -> None:
        from leaderboard.webapps import judging

        try:
            await judging.require_admission(task_named(task), await judging.engine_here(task_named(task)))
        except judging.ToolsMissing as missing:
            raise RunError(str(missing)) from missing
        except JudgeFault as fault:
            raise CallFailed(f"Nothing was asked, because the task did not pass admission.\n{fault}") from fault

    async def score(self, entry: Entry, slot: Slot, judge_client: JudgeClient) -> None:
        from leaderboard.webapps import judging

        task = task_named(slot.task)
        await db(record_reply, entry, task)
        with_design = "design" in slot.engine.description
        try:
            # A slot that waits for its pool comes back here, and must not ask Chromium for its version each time.
            if entry.pending or not with_design:
                await judging.judge_entry(entry.pk)
        except judging.ToolsMissing as missing:
            raise RunError(str(missing)) from missing
        except JudgeFault as fault:
            raise CallFailed(f"{records.JUDGE_FAILED}\n{fault}") from fault
        if with_design:
            await measure_design(slot, task, judge_client)


def listed(slugs: list[str]) -> str:
    return ", ".join(slugs) if len(slugs) <= 6 else f"{len(slugs)} tasks"
