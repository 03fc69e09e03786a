"""Excluding voters and undoing it. Either way, Elo is replayed from the log."""

from collections import Counter, defaultdict

from django.db.models import F

from arena import elo
from arena.log import Log, read_log
from arena.models import LOCK, Pool, Standing, Vote, Voter, save_all
from jobs.database import locked


def excluded_voters() -> set[int]:
    return set(Voter.objects.filter(excluded=True).values_list("pk", flat=True))


class Replay:
    """The ratings that the log gives without some voters."""

    def __init__(self, excluded: set[int]) -> None:
        self.excluded = excluded
        self.last = 0
        self.elo: dict[int, float] = defaultdict(lambda: elo.START)
        self.games: Counter[int] = Counter()
        self.both_bad: Counter[int] = Counter()
        self.cast: Counter[int] = Counter()
        self.counted: Counter[int] = Counter()

    def catch_up(self) -> None:
        log = read_log(self.last)
        self.last = int(log.id.max(initial=self.last))
        self.cast.update(log.pool.tolist())
        self.play(log.without(self.excluded))

    def play(self, log: Log) -> None:
        ratings = self.elo
        lefts, rights = log.left.tolist(), log.right.tolist()
        for left, right, choice in zip(lefts, rights, log.choice.tolist(), strict=True):
            change = elo.change(ratings[left], ratings[right], choice)
            ratings[left] += change
            ratings[right] -= change
        bad = log.where(log.choice == Vote.Choice.BOTH_BAD)
        self.games.update(lefts + rights)
        self.both_bad.update(bad.left.tolist() + bad.right.tolist())
        self.counted.update(log.pool.tolist())

    def save(self) -> None:
        changed = []
        for standing in Standing.objects.iterator():
            due = self.elo[standing.pk], self.games[standing.pk], self.both_bad[standing.pk]
            if due != (standing.elo, standing.games, standing.both_bad):
                standing.elo, standing.games, standing.both_bad = due
                changed.append(standing)
        save_all(Standing, changed, ["elo", "games", "both_bad"])
        for pool, cast in self.cast.items():
            counts = {"votes": self.counted[pool], "excluded": cast - self.counted[pool]}
            Pool.objects.filter(pk=pool).exclude(**counts).update(**counts, revision=F("revision") + 1)


def set_excluded(voters: set[int], *, excluded: bool) -> None:
    """The long part of the replay lets voting go on. Its last votes, the flags and the ratings commit together."""
    while True:
        before = excluded_voters()
        replay = Replay(before | voters if excluded else before - voters)
        replay.catch_up()
        with locked(LOCK):
            if excluded_voters() == before:
                replay.catch_up()
                replay.save()
                Voter.objects.filter(pk__in=voters).update(excluded=excluded)
                return
