"""Recording a vote."""

import math
from datetime import datetime, timedelta

from django.db import connection
from django.utils import timezone

from arena import elo
from arena.ballots import Ballot
from arena.models import LOCK, Standing, Vote, Voter
from arena.sql import rows
from jobs.database import locked
from submissions.errors import Declined

LIMIT = 10
WINDOW = timedelta(minutes=1)

SPENT = "SELECT 1 FROM arena_vote WHERE ballot = %s"
STANDINGS = """SELECT p.entry_id, s.id, s.elo, s.pool_id FROM arena_poolentry p
    JOIN arena_standing s ON s.id = p.standing_id WHERE p.entry_id IN (%s, %s)"""
VOTER = """INSERT INTO arena_voter (hash, votes, last_vote_at) VALUES (%s, 1, %s)
    ON CONFLICT (hash) DO UPDATE SET votes = arena_voter.votes + 1, last_vote_at = EXCLUDED.last_vote_at
    RETURNING id, votes, arena_voter.excluded"""
MOVE = "UPDATE arena_standing SET elo = elo + %s, games = games + 1, both_bad = both_bad + %s WHERE id = %s"
COUNT = "UPDATE arena_pool SET votes = votes + %s, excluded = excluded + %s, revision = revision + 1 WHERE id = %s"


def cast_vote(ballot: Ballot, *, choice: int, address: str) -> Vote:
    """A refusal leaves the ballot as it was."""
    with locked(LOCK):
        if rows(SPENT, ballot.serial):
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
        if vote.change is not None:
            both_bad = int(choice == Vote.Choice.BOTH_BAD)
            rows(MOVE, vote.change, both_bad, left.pk)
            rows(MOVE, -vote.change, both_bad, right.pk)
        rows(COUNT, int(not voter.excluded), int(voter.excluded), vote.pool_id)
    return vote


def standings_on(ballot: Ballot) -> tuple[Standing, Standing]:
    found = rows(STANDINGS, ballot.left, ballot.right)
    standings = {entry: Standing(pk=pk, elo=rating, pool_id=pool) for entry, pk, rating, pool in found}
    if len(standings) < 2:
        raise Declined(410, "One of those drawings has been withdrawn. Take a new pair.")
    return standings[ballot.left], standings[ballot.right]


def admit_voter(address: str, now: datetime) -> Voter:
    """Count one more vote from the address, unless that is over the limit."""
    [(pk, votes, excluded)] = rows(VOTER, address, connection.ops.adapt_datetimefield_value(now))
    voter = Voter(pk=pk, excluded=bool(excluded))
    if votes > LIMIT:
        recent = list(voter.log.filter(created_at__gt=now - WINDOW).values_list("created_at", flat=True))
        if len(recent) >= LIMIT:
            wait = math.ceil((min(recent) + WINDOW - now).total_seconds())
            message = f"The limit is {LIMIT} votes a minute. Wait {wait} s; the ballot stays good."
            raise Declined(429, message, retry_after=wait)
    return voter
