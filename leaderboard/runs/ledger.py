"""A run's money and places. They are rows under one lock, so that any number of workers share them."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from django.db.models import OuterRef, Sum
from django.utils import timezone

from jobs.database import locked
from jobs.models import Job
from leaderboard.runs.models import Call, Run, Slot, batch_of
from scoring.provider.prices import dollars

SETTLED = ["state", "charge", "prompt_tokens", "completion_tokens"]
# A provider can bill past a reservation: by a dearer route, or for reasoning outside the output cap. So a call goes out
# only if the budget would also bear a steep bill for each of the others in flight. Only the last can then overshoot.
# A steep bill is BILL_MARGIN times the largest so far, or the reservation at the dearest rate that bills have shown.
BILL_MARGIN = 5
# That rate, as a multiple of the list price, until a bill shows it.
MOST_MARKUP = 10


class Account:
    """A run's row and its calls in flight, for as long as its lock is held."""

    def __init__(self, run_id: int) -> None:
        self.run = Run.objects.only("status", "budget", "committed", "concurrency", "bills").get(pk=run_id)
        flying = Call.objects.filter(run=run_id, state=Call.State.FLYING)
        self.flying = {call.pk: call for call in flying.only("purpose", "model", "effort", "charge")}

    def settle(self, landed: Sequence[Call]) -> None:
        reserved = {call.pk: self.flying.pop(call.pk).charge for call in landed if call.pk in self.flying}
        if written_off := [call.pk for call in landed if call.pk not in reserved]:
            reserved |= dict(Call.objects.filter(pk__in=written_off).values_list("pk", "charge"))
        for call in landed:
            self.run.committed += call.charge - reserved[call.pk]
            if call.state in {Call.State.BILLED, Call.State.WASTED}:
                self.learn(call)

    def learn(self, call: Call) -> None:
        bills = self.run.bills.setdefault(call.kind, {})
        bills["largest"] = max(bills.get("largest", 0), call.charge)
        if call.markup is not None:
            bills["markup"] = max(bills.get("markup", 1), min(call.markup, MOST_MARKUP))

    def largest_bill(self, call: Call) -> float:
        return float(self.run.bills.get(call.kind, {}).get("largest", 0))

    def margin(self, call: Call) -> float:
        """What is kept back beyond the reservation of a call in flight."""
        markup = float(self.run.bills.get(call.kind, {}).get("markup", MOST_MARKUP))
        return max(markup * call.charge, BILL_MARGIN * self.largest_bill(call)) - call.charge

    def places_taken(self, waiting: Sequence[Call]) -> Counter[str]:
        """By provider. Its limit is shared with the other runs."""
        calls = list(self.flying.values())
        if any(call.limit for call in waiting):
            others = Run.objects.filter(status=Run.Status.RUNNING).exclude(pk=self.run.pk)
            calls += Call.objects.filter(run__in=others, state=Call.State.FLYING).only("model")
        return Counter(call.provider for call in calls)

    def admit(self, waiting: Sequence[Call]) -> tuple[list[Call], list[Call]]:
        """Reserve for the calls that fit, in order. Returns those, and the ones that lacked only money."""
        run, taken = self.run, self.places_taken(waiting)
        kept_back = sum(map(self.margin, self.flying.values()))
        admitted: list[Call] = []
        too_dear: list[Call] = []
        for call in waiting:
            if len(self.flying) >= run.places:
                break
            if call.limit and taken[call.provider] >= call.limit:
                continue
            call.charge = max(call.charge, self.largest_bill(call))
            if run.budget is not None and run.committed + kept_back + call.charge > run.budget:
                too_dear.append(call)
                continue
            call.sent_at = timezone.now()
            run.committed += call.charge
            kept_back += self.margin(call)
            taken[call.provider] += 1
            self.flying[call.pk] = call
            admitted.append(call)
        return admitted, too_dear

    def is_stuck(self, waiting: Sequence[Call], too_dear: Sequence[Call]) -> bool:
        """Whether only more money can help. A drawing that is paid for first gets its chance of a verdict."""
        if self.flying or len(too_dear) < len(waiting):
            return False
        if any(call.purpose != Call.Purpose.DRAW for call in too_dear):
            return True
        return not Job.objects.filter(batch=self.run.batch, handler=Slot.State.SCORE).active().exists()


def exchange(run_id: int, landed: Sequence[Call], waiting: Sequence[Call]) -> list[Call] | None:
    """Settle the calls that landed, and reserve for the waiting ones that fit, in order. None if the run is halted."""
    with locked(batch_of(run_id)):
        account, runs = Account(run_id), Run.objects.filter(pk=run_id)
        run = account.run
        account.settle(landed)
        running = run.status == Run.Status.RUNNING
        admitted, too_dear = account.admit(waiting if running else [])
        if too_dear and account.is_stuck(waiting, too_dear):
            runs.update(status=Run.Status.PAUSED, reason=out_of_money(run, too_dear))
        if landed or admitted:
            calls = [*landed, *admitted]
            Call.objects.bulk_create(calls, update_conflicts=True, unique_fields=["id"], update_fields=SETTLED)
            runs.update(committed=run.committed, bills=run.bills)
        return admitted if running else None


def out_of_money(run: Run, too_dear: Sequence[Call]) -> str:
    cheapest = min(too_dear, key=lambda call: call.charge)
    learnt = cheapest.charge == run.bills.get(cheapest.kind, {}).get("largest")
    return (
        f"The budget of {dollars(run.budget or 0)} has no room for another call. {dollars(run.committed)} is spent, "
        f"and the next call, to {cheapest.model}, could cost {dollars(cheapest.charge)}"
        f"{', as an earlier one did' if learnt else ' if it ran to its output cap'}. Resume it with a larger budget."
    )


def write_off(run_id: int) -> None:
    """A call whose worker died may have been billed in full, so its reservation stands as spent."""
    alive = Job.objects.still_running(job=OuterRef("job"), attempt=OuterRef("lease"))
    orphans = Call.objects.filter(~alive, run=run_id, state=Call.State.FLYING)
    if orphans.exists():
        with locked(batch_of(run_id)):
            orphans.update(state=Call.State.LOST)


def spent_since(moment: datetime) -> float:
    """USD, over all runs."""
    calls = Call.objects.filter(sent_at__gte=moment).exclude(state=Call.State.FLYING)
    return float(calls.aggregate(total=Sum("charge"))["total"] or 0)
