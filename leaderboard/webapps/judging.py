"""An artifact's way to its score. Runs, imports and samples share it."""

import asyncio
from weakref import WeakValueDictionary

from jobs.database import db
from leaderboard.webapps import records
from leaderboard.webapps.models import Artifact
from leaderboard.webapps.roster import find_task
from leaderboard.webapps.shared_judge import with_judge
from scoring import files
from scoring.browser.admission import admit
from scoring.browser.engine import describe_engine
from scoring.browser.errors import JudgeFault
from scoring.browser.judge import missing_tools
from scoring.browser.tasks import BrowserTask
from scoring.hashing import digest, sha256
from scoring.models import Admission
from submissions.models import Entry
from submissions.progress import record_failure

admitting: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


class ToolsMissing(Exception):
    """This machine cannot judge the task. The message says what to install."""


async def engine_here(task: BrowserTask) -> dict[str, str]:
    if problem := await asyncio.to_thread(missing_tools, task.kind):
        raise ToolsMissing(problem)
    return await asyncio.to_thread(describe_engine, task)


async def require_admission(task: BrowserTask, description: dict[str, str]) -> None:
    """Test the task if this engine never has. Raises JudgeFault unless it is admitted."""
    lock = admitting.setdefault(task.slug, asyncio.Lock())
    async with lock:
        problems = (await db(Admission.objects.problems, [description])).get(task.slug)
        if problems is None:
            problems = (await with_judge(lambda judge: admit(judge, task))).problems
            await db(Admission.objects.record, description, problems)
    if problems:
        raise JudgeFault(f"The task is not admitted; test it with `pelicat admit {task.slug}`. {problems[0]}")


def load(entry_id: int) -> Artifact | None:
    artifacts = Artifact.objects.exclude(entry__visibility=Entry.Visibility.DELETED)
    return artifacts.select_related("entry__score__engine").filter(pk=entry_id).first()


async def judge_entry(entry_id: int) -> None:
    """Give the entry a result under today's engine. Raises ToolsMissing, or JudgeFault once that is recorded."""
    if not (artifact := await db(load, entry_id)):
        return
    entry = artifact.entry
    task = find_task(entry.task)
    if artifact.disqualification:
        await db(records.record_zero, artifact)
        return
    if not task or sha256(task.prompt.encode()) != artifact.prompt_hash:
        await db(record_failure, entry_id, "The task has changed since this was generated, so it cannot be judged.")
        return
    try:
        description = await engine_here(task)
        if entry.score and entry.score.engine.hash == digest(description) and not artifact.fault:
            return
        if not entry.sample:
            await require_admission(task, description)
        source = (await db(files.get, artifact.source_hash)).decode()
        judgement = await with_judge(lambda judge: judge.judge(task, source))
    except JudgeFault as fault:
        await db(records.record_fault, artifact, str(fault))
        raise
    await db(records.record_judgement, artifact, description, judgement)
