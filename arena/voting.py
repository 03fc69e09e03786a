"""Recording a vote."""

import math
from datetime import datetime, timedelta

from django.db.models import F
from django.utils import timezone

from arena import elo
from arena.ballots import Ballot
from arena.models import LOCK, Pool, PoolEntry, Standing, Vote, Voter
from jobs.database import locked
from submissions.errors import Declined

LIMIT = 10
WINDOW = timedelta(minutes=1)


def cast_vote(ballot: Ballot, *, choice: int, address: str) -> Vote:
    """A refusal leaves the ballot as it was."""
    with locked(LOCK):
        if Vote.objects.filter(ballot=ballot.serial).exists():
            raise Declined(409, "That ballot has been counted already.")
        left, right = standings_on(ballot)
        now = timezone.now()
        voter = admit_voter(address, now)
        vote = Vote.objects.create(
            ballot=ballot.serial,
            pool_id=left.pool_id,
            voter=voter,
            left_id=ballot.left,
            right_id=ballot.right,
            left_standing=left,
            right_standing=right,
            choice=choice,
            change=None if voter.excluded else elo.change(left.elo, right.elo, choice),
            created_at=now,
        )
        pool = Pool.objects.filter(pk=vote.pool_id)
        if vote.change is None:
            pool.update(excluded=F("excluded") + 1, revision=F("revision") + 1)
        else:
            move(left, vote.change, choice)
            move(right, -vote.change, choice)
            pool.update(votes=F("votes") + 1, revision=F("revision") + 1)
    return vote


def standings_on(ballot: Ballot) -> tuple[Standing, Standing]:
    drawings = PoolEntry.objects.select_related("standing").in_bulk([ballot.left, ballot.right])
    if len(drawings) < 2:
        raise Declined(410, "One of those drawings has been withdrawn. Take a new pair.")
    return drawings[ballot.left].standing, drawings[ballot.right].standing


def admit_voter(address: str, now: datetime) -> Voter:
    """Count one more vote from the address, unless that is over the limit."""
    voter = Voter.objects.filter(hash=address).first() or Voter(hash=address, excluded=False)
    if voter.votes >= LIMIT:
        recent = list(voter.log.filter(created_at__gt=now - WINDOW).values_list("created_at", flat=True))
        if len(recent) >= LIMIT:
            wait = math.ceil((min(recent) + WINDOW - now).total_seconds())
            message = f"The limit is {LIMIT} votes a minute. Wait {wait} s; the ballot stays good."
            raise Declined(429, message, retry_after=wait)
    voter.votes += 1
    voter.last_vote_at = now
    voter.save()
    return voter


def move(standing: Standing, change: float, choice: int) -> None:
    standing.elo += change
    standing.games += 1
    if choice == Vote.Choice.BOTH_BAD:
        standing.both_bad += 1
    standing.save(update_fields=["elo", "games", "both_bad"])
