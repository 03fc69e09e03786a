"""Measuring D inside a run. A pool is the entries that the run holds for one task."""

from django.db import transaction
from django.db.models import Q

from jobs.database import db
from jobs.queue import Wait
from leaderboard.runs.models import Slot
from leaderboard.webapps.models import Artifact, DesignScore
from scoring import files
from scoring.browser.tasks import Task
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
def record_design(slot: Slot, share: float, bouts: list[tuple[int, design.Bout]]) -> None:
    fields = {
        "engine": slot.engine,
        "share": share,
        "pairs": len(bouts),
        "consistent": sum(bout.consistent for _, bout in bouts),
        "bouts": [[opponent, bout.ahead.key, bout.behind.key] for opponent, bout in bouts],
    }
    score, _ = DesignScore.objects.get_or_create(artifact_id=slot.entry_id, run=slot.run, defaults=fields)
    score.verdicts.add(*{verdict for _, bout in bouts for verdict in bout})


async def measure_design(slot: Slot, task: Task, judge_client: JudgeClient) -> None:
    pool = await db(pool_of, slot)
    own = next((member for member in pool if member.pk == slot.entry_id and not member.disqualification), None)
    rivals = [member for member in pool if own and member.entry.contestant_id != own.entry.contestant_id]
    if not own or not rivals:
        return
    pictured = {rival.picture_hash: rival.pk for rival in rivals if rival.picture_hash}
    if not (own.picture_hash and pictured):
        # With nothing to look at on one side, the other wins unopposed.
        await db(record_design, slot, float(bool(own.picture_hash)), [])
        return
    chosen, judges = design.choose_opponents(own.picture_hash, pictured), slot.engine.description["design"]["judges"]
    pictures = {name: await db(files.get, name) for name in {own.picture_hash, *chosen}}
    pairs = [(other, judge) for other in chosen if other != own.picture_hash for judge in judges]
    bouts = await together(
        *(
            design.compare(judge_client, judge, task.brief, pictures[own.picture_hash], pictures[other])
            for other, judge in pairs
        )
    )
    share = design.share_of_wins(bouts, twins=len(judges) * chosen.count(own.picture_hash))
    await db(
        record_design, slot, share, [(pictured[other], bout) for (other, _), bout in zip(pairs, bouts, strict=True)]
    )
