"""Everything that is published about one attempt."""

from dataclasses import dataclass

from leaderboard.webapps.attempts import TaskAttempt, read_attempts
from leaderboard.webapps.figures import Parts, quality_of
from leaderboard.webapps.models import Artifact
from leaderboard.webapps.results import Results, current_results
from scoring import files
from scoring.browser.judgement import Judgement
from scoring.models import Measurement
from submissions.models import Entry


@dataclass(frozen=True)
class ArtifactEvidence:
    """`judgement` is None until there is one, and while a judge failure withholds it."""

    attempt: TaskAttempt
    artifact: Artifact
    judgement: Judgement | None
    parts: Parts

    @property
    def quality(self) -> float | None:
        return quality_of(self.attempt, self.parts)

    @property
    def source(self) -> str:
        return files.get(self.artifact.source_hash).decode() if self.artifact.source_hash else ""

    @property
    def prompt(self) -> str:
        return files.get(self.artifact.prompt_hash).decode()


def judgements_of(score_ids: list[int | None]) -> dict[int, Judgement]:
    rows = Measurement.objects.filter(scores__in=list(filter(None, score_ids)), kind=Measurement.Kind.CHECKS)
    return {score: Judgement.model_validate(data) for score, data in rows.values_list("scores", "data")}


def evidence_of(attempts: list[TaskAttempt], results: Results) -> list[ArtifactEvidence]:
    artifacts = Artifact.objects.select_related("entry__contestant").in_bulk([attempt.id for attempt in attempts])
    scores = {key: None if artifact.fault else artifact.entry.score_id for key, artifact in artifacts.items()}
    judgements = judgements_of(list(scores.values()))
    return [
        ArtifactEvidence(one, artifacts[one.id], judgements.get(scores[one.id] or 0), results.parts_for(one))
        for one in attempts
    ]


def evidence_for(entry: Entry) -> ArtifactEvidence | None:
    results = current_results(entry.suite)
    if not (found := read_attempts(Artifact.objects.filter(entry=entry), results.pools)):
        return None
    return evidence_of(found, results)[0]
