"""Measuring D inside a run. A pool is the entries that the run holds for one task."""

from django.db import transaction
from django.db.models import Q

from jobs.database import db
from jobs.errors import Wait
from leaderboard.runs.models import Slot
from leaderboard.webapps.models import Artifact, DesignScore
from scoring import files
from scoring.browser.tasks import BrowserTask
from scoring.concurrency import together
from scoring.judges import design
from scoring.judges.verdicts import JudgeClient
from submissions.models import Entry

WAIT_SECONDS = 3


def pool_of(slot: Slot) -> list[Artifact]:
    """Raises Wait until every entry of the pool has been through its checks."""
    slots = Slot.objects.filter(run=slot.run_id, task=slot.task)
    unjudged = Q(state=Slot.State.DRAW) | Q(state=Slot.State.SCORE, entry__status=Entry.Status.QUEUED)
    if slots.filter(unjudged).exists():
        raise Wait(WAIT_SECONDS)
    members = Artifact.objects.filter(entry__in=slots.values("entry"), fault="", entry__shown=True)
    return list(members.select_related("entry").order_by("pk"))


@transaction.atomic
def record_design(slot: Slot, share: float, comparisons: list[tuple[int, design.PairVerdicts]]) -> None:
    fields = {
        "engine": slot.engine,
        "share": share,
        "pairs": len(comparisons),
        "consistent": sum(pair.consistent for _, pair in comparisons),
        "comparisons": [[opponent, pair.ahead.key, pair.behind.key] for opponent, pair in comparisons],
    }
    score, _ = DesignScore.objects.get_or_create(artifact_id=slot.entry_id, run=slot.run, defaults=fields)
    score.verdicts.add(*{verdict for _, pair in comparisons for verdict in pair})


async def measure_design(slot: Slot, task: BrowserTask, judge_client: JudgeClient) -> None:
    pool = await db(pool_of, slot)
    own = next((member for member in pool if member.pk == slot.entry_id and not member.disqualification), None)
    if not own:
        return
    rivals = [member for member in pool if member.entry.contestant_id != own.entry.contestant_id]
    if not rivals:
        return
    pictured = {rival.picture_hash: rival.pk for rival in rivals if rival.picture_hash}
    if not (own.picture_hash and pictured):
        # With nothing to look at on one side, the other wins unopposed.
        await db(record_design, slot, 1.0 if own.picture_hash else 0.0, [])
        return
    judges = slot.engine.description["design"]["judges"]
    chosen = design.choose_opponents(own.picture_hash, pictured)
    pictures = {name: await db(files.get, name) for name in {own.picture_hash, *chosen}}

    async def compare(other: str, judge: str) -> tuple[int, design.PairVerdicts]:
        verdicts = await design.compare(judge_client, judge, task.brief, pictures[own.picture_hash], pictures[other])
        return pictured[other], verdicts

    different = [other for other in chosen if other != own.picture_hash]
    comparisons = await together(*(compare(other, judge) for other in different for judge in judges))
    twins = (len(chosen) - len(different)) * len(judges)
    share = design.share_of_wins([verdicts for _, verdicts in comparisons], twins=twins)
    await db(record_design, slot, share, comparisons)
