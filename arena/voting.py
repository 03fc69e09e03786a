"""Recording a vote."""

import math
from datetime import datetime, timedelta
from typing import Any

from django.db import connection
from django.utils import timezone

from arena import elo
from arena.ballots import Ballot
from arena.models import LOCK, Vote
from arena.sql import rows
from jobs.database import locked
from submissions.errors import Declined

LIMIT = 10
WINDOW = timedelta(minutes=1)

SIDES = """SELECT x.entry_id, s.id, s.elo, s.pool_id FROM arena_exhibit x JOIN arena_standing s ON s.id = x.standing_id
    WHERE x.entry_id IN (%s, %s)"""
VOTER = """INSERT INTO arena_voter (hash, votes, last_vote_at) VALUES (%s, 1, %s)
    ON CONFLICT (hash) DO UPDATE SET votes = arena_voter.votes + 1, last_vote_at = EXCLUDED.last_vote_at
    RETURNING id, votes, arena_voter.excluded"""
RECORD = """INSERT INTO arena_vote
    (ballot, pool_id, voter_id, left_id, right_id, left_standing_id, right_standing_id, choice, change, created_at)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s) ON CONFLICT (ballot) DO NOTHING RETURNING id"""
ONE_TOO_MANY = f"""SELECT id, created_at FROM arena_vote WHERE voter_id = %s AND created_at > %s
    ORDER BY created_at DESC LIMIT 1 OFFSET {LIMIT}"""
MOVE = """UPDATE arena_standing SET elo = CASE id WHEN %s THEN %s ELSE %s END, games = games + 1,
    both_bad = both_bad + %s WHERE id IN (%s, %s)"""
COUNT = "UPDATE arena_pool SET {0} = {0} + 1, revision = revision + 1 WHERE id = %s"


def spent() -> Declined:
    return Declined(409, "That ballot has been counted already.")


def stored(moment: datetime) -> Any:
    return connection.ops.adapt_datetimefield_value(moment)


def cast_vote(ballot: Ballot, *, choice: int, address: str) -> float | None:
    """Returns the left side's gain in Elo, or None for an excluded voter. A refusal leaves the ballot as it was."""
    with locked(LOCK):
        now = timezone.now()
        sides = {row[0]: row[1:] for row in rows(SIDES, ballot.left, ballot.right)}
        if len(sides) < 2:
            if Vote.objects.filter(ballot=ballot.serial).exists():
                raise spent()
            raise Declined(410, "One of those drawings has been withdrawn. Take a new pair.")
        (left, left_elo, pool), (right, right_elo, _) = sides[ballot.left], sides[ballot.right]
        [(voter, votes, excluded)] = rows(VOTER, address, stored(now))
        change = None if excluded else elo.change(left_elo, right_elo, choice)
        vote = ballot.serial, pool, voter, ballot.left, ballot.right, left, right, int(choice), change, stored(now)
        if not rows(RECORD, *vote):
            raise spent()
        if votes > LIMIT:
            check_rate(voter, now)
        if change is not None:
            rows(MOVE, left, left_elo + change, right_elo - change, int(choice == Vote.Choice.BOTH_BAD), left, right)
        rows(COUNT.format("excluded" if excluded else "votes"), pool)
    return change


def check_rate(voter: int, now: datetime) -> None:
    for oldest in Vote.objects.raw(ONE_TOO_MANY, [voter, stored(now - WINDOW)]):
        wait = math.ceil((oldest.created_at + WINDOW - now).total_seconds())
        message = f"The limit is {LIMIT} votes a minute. Wait {wait} s; the ballot stays good."
        raise Declined(429, message, retry_after=wait)
