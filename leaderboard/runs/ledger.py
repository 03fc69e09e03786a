"""A run's money and places. They are rows under one lock, so that any number of workers share them."""

from collections.abc import Sequence

from django.db.models import OuterRef, Sum
from django.utils import timezone

from jobs.database import locked
from jobs.models import Job
from leaderboard.runs.models import Call, Run, batch_of
from scoring.models import Measurement
from scoring.provider.prices import dollars
from submissions.models import Entry

SETTLED = ["state", "charge", "prompt_tokens", "completion_tokens"]


def exchange(run_id: int, landed: Sequence[Call], waiting: Sequence[Call]) -> list[Call] | None:
    """Settle the calls that landed, and reserve for the waiting ones that fit, in order. None if the run is halted."""
    with locked(batch_of(run_id)):
        runs, calls = Run.objects.filter(pk=run_id), Call.objects.filter(run=run_id)
        run = runs.values_list("status", "budget", "committed", "concurrency", named=True).get()
        committed = run.committed
        if landed:
            reserved = Call.objects.filter(pk__in=[call.pk for call in landed]).values_list("charge", flat=True)
            committed += sum(call.charge for call in landed) - sum(reserved)
        admitted: list[Call] = []
        if waiting and run.status == Run.Status.RUNNING:
            flying = set(calls.filter(state=Call.State.FLYING).values_list("pk", flat=True))
            places = run.concurrency - len(flying - {call.pk for call in landed})
            for call in waiting:
                if len(admitted) < places and (run.budget is None or committed + call.charge <= run.budget):
                    call.sent_at = timezone.now()
                    committed += call.charge
                    admitted.append(call)
            if not admitted and places == run.concurrency:
                runs.update(status=Run.Status.PAUSED, reason=out_of_money(run.budget or 0, committed, waiting))
        if landed or admitted:
            Call.objects.bulk_create(
                [*landed, *admitted], update_conflicts=True, unique_fields=["id"], update_fields=SETTLED
            )
            runs.update(committed=committed)
        return admitted if run.status == Run.Status.RUNNING else None


def out_of_money(budget: float, spent: float, waiting: Sequence[Call]) -> str:
    return (
        f"The budget of {dollars(budget)} is reached: {dollars(spent)} is spent, and the next call could cost "
        f"{dollars(min(call.charge for call in waiting))}. Resume it with a larger budget."
    )


def write_off(run_id: int) -> None:
    """A call whose worker died may have been billed in full, so its reservation stands as spent."""
    alive = Job.objects.still_running(job=OuterRef("job"), attempt=OuterRef("lease"))
    orphans = Call.objects.filter(~alive, run=run_id, state=Call.State.FLYING)
    if orphans.exists():
        with locked(batch_of(run_id)):
            orphans.update(state=Call.State.LOST)


def spent_today() -> float:
    """USD that runs and the judging of uploads have cost since midnight UTC."""
    midnight = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    calls = Call.objects.filter(sent_at__gte=midnight).exclude(state=Call.State.FLYING)
    # A rescored upload's verdicts are among the calls.
    uploads = Entry.objects.filter(judge_on=midnight.date(), slots=None)
    questions = Measurement.objects.filter(scores__in=uploads.values("score")).values("key")
    records = Measurement.objects.filter(key__in=questions, created_at__gte=midnight).values_list("call", flat=True)
    return float(calls.aggregate(total=Sum("charge"))["total"] or 0) + sum(call.get("cost") or 0 for call in records)
