"""Writing down an artifact, its judgement, and what staff decide about it. Each write is safe to repeat."""

import json

from django.utils import timezone

from jobs.database import locked
from leaderboard.webapps.models import Artifact
from scoring import pipeline
from scoring.browser.artifacts import disqualifications
from scoring.browser.judgement import PRESENTATION, Judgement
from scoring.browser.tasks import BrowserTask
from scoring.hashing import digest
from scoring.models import Engine, Measurement
from scoring.provider.values import storable
from submissions import progress
from submissions.models import Board, Entry, Origin
from submissions.storage import attach, remove_files

JUDGE_FAILED = "The judge failed, which says nothing about the artifact."
NOTHING_GENERATED = "No file of the required kind was produced."


def apps_board(suite: str) -> Board:
    # Playwright comes with it: slow to import, and most processes never need it.
    from scoring.browser.engine import SCORING_VERSION

    board = Board.objects.described(Engine(description={"scoring": SCORING_VERSION}), suite=suite, origin=Origin.RUN)
    return Board.objects.stored(board)


def record_artifact(entry: Entry, task: BrowserTask, source: str | None, ending: str, import_key: str = "") -> None:
    problems = [NOTHING_GENERATED] if source is None else disqualifications(source, task.kind)
    fields = {
        "kind": task.kind,
        "ending": ending,
        "prompt_hash": attach(entry, task.prompt.encode()),
        "source_hash": "" if source is None else attach(entry, source.encode()),
        "disqualification": storable(" ".join(problems)),
        "import_key": import_key,
    }
    Artifact.objects.get_or_create(entry=entry, defaults=fields)


def record_zero(artifact: Artifact) -> None:
    """An artifact that is missing or not qualified is the model's own failure."""
    if artifact.ending not in Artifact.NATIVE:
        outcome = Entry.Outcome.CUT_OFF
    elif artifact.source_hash:
        outcome = Entry.Outcome.INVALID
    else:
        outcome = Entry.Outcome.REFUSED
    progress.record_zero(artifact.entry, apps_board(artifact.entry.suite), outcome, artifact.disqualification)


def record_judgement(artifact: Artifact, description: dict[str, str], judgement: Judgement) -> None:
    entry = artifact.entry
    engine = Engine.objects.described(description)
    pictures = {name: attach(entry, picture) for name, picture in judgement.screenshots.items()}
    # What a page shows can hold characters that PostgreSQL cannot store.
    text = json.dumps(judgement.model_dump(), ensure_ascii=False).replace("\\u0000", "\\ufffd")
    fields = {"kind": Measurement.Kind.CHECKS, "data": json.loads(storable(text))}
    key = digest([artifact.source_hash, engine.hash])
    with locked("entries"):
        score = pipeline.save_score(
            input_hash=artifact.source_hash,
            task=f"{entry.suite}/{entry.task}",
            engine=engine,
            measurements=[Measurement.objects.get_or_create(key=key, defaults=fields)[0]],
            render_hash=pictures.get(PRESENTATION, ""),
            value=judgement.specified,
            detail={"implicit": judgement.implicit, "strict": judgement.strict, "task_hash": judgement.task_hash},
        )
        artifact.picture_hash = pictures.pop(PRESENTATION, "")
        artifact.screenshots = pictures
        artifact.fault = ""
        # An audit was of the old judgement.
        artifact.audited_by, artifact.audited_at = "", None
        artifact.save(update_fields=["picture_hash", "screenshots", "fault", "audited_by", "audited_at"])
        progress.record_score(entry, score, apps_board(entry.suite))
    # It may have been deleted while it was being judged.
    if not progress.load(entry.pk):
        remove_files(entry.pk)


def record_fault(artifact: Artifact, cause: str) -> None:
    """Withhold its result until it has been judged again."""
    with locked("entries"):
        artifact.fault = storable(cause)
        artifact.audited_by, artifact.audited_at = "", None
        artifact.save(update_fields=["fault", "audited_by", "audited_at"])
        progress.record_failure(artifact.pk, f"{JUDGE_FAILED}\n{artifact.fault}")


def record_audit(artifact: Artifact, auditor: str) -> bool:
    """Only a published result can be audited."""
    if artifact.fault or artifact.entry.status != Entry.Status.SCORED:
        return False
    artifact.audited_by, artifact.audited_at = auditor, timezone.now()
    artifact.save(update_fields=["audited_by", "audited_at"])
    return True
