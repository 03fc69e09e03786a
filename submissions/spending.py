"""The daily cap on what the judging of uploads may cost."""

import asyncio
from datetime import timedelta

from django.conf import settings
from django.db.models import Count, Max, Q, Sum
from django.utils import timezone

from jobs.database import db, locked
from scoring.provider import billing, client
from scoring.provider.catalogue import listing_of
from scoring.provider.errors import ProviderError
from scoring.provider.questions import Question
from scoring.provider.replies import Reply
from submissions.models import Charge
from submissions.places import today

# A provider can bill past a reservation, so each call in flight holds back this many times the largest bill.
MARGIN = 5
# A call that is still open after this long was lost with its worker. Its reservation stands as spent.
IN_FLIGHT = timedelta(minutes=5)
LOOK_AGAIN_SECONDS = 0.5


class OverBudget(Exception):
    """Today's money has no room for another call."""


def spent_today() -> float:
    """Calls in flight count as their worst case."""
    return float(Charge.objects.filter(day=today()).aggregate(total=Sum("amount"))["total"] or 0)


def reserve(worst_case: float, *, priced: bool) -> Charge | None:
    """None until calls in flight have landed. Raises OverBudget."""
    in_flight = Q(settled=False, created_at__gt=timezone.now() - IN_FLIGHT)
    with locked("daily budget"):
        day = Charge.objects.filter(day=today()).aggregate(
            spent=Sum("amount", filter=~in_flight, default=0.0),
            reserved=Sum("amount", filter=in_flight, default=0.0),
            flying=Count("pk", filter=in_flight),
            largest=Max("amount", filter=Q(settled=True), default=0.0),
        )
        amount = max(worst_case, day["largest"])
        if day["spent"] + amount > settings.DAILY_BUDGET:
            raise OverBudget
        held_back = max(day["reserved"], day["flying"] * MARGIN * (day["largest"] or amount))
        if day["spent"] + held_back + amount > settings.DAILY_BUDGET:
            return None
        return Charge.objects.create(day=today(), amount=amount, priced=priced)


def settle(charge: Charge, cost: float | None) -> None:
    Charge.objects.filter(pk=charge.pk).update(settled=True, amount=charge.amount if cost is None else cost)


async def ask_within_budget(question: Question) -> Reply:
    """One try. Raises OverBudget or ProviderError."""
    listing = await listing_of(question.model)
    priced = not billing.lacks_price(question.model, listing)
    while not (charge := await db(reserve, billing.worst_case(question, listing), priced=priced)):
        await asyncio.sleep(LOOK_AGAIN_SECONDS)
    try:
        reply = await client.ask(question)
    except ProviderError as error:
        await db(settle, charge, billing.cost_of_failure(error))
        raise
    await db(settle, charge, billing.cost_of(reply, question, listing))
    return reply
