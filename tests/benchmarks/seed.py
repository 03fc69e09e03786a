"""A large, made-up site for benchmarks: contestants, scored entries, boards, pools and votes, written in bulk.

In a process with Django set up, call `seed()`. For a `Site`, call `seed_site(site)`. Both take a `scale`, and are
repeatable. The judges are named as real ones, but nothing is called: their verdicts are random numbers.
"""

import random
from datetime import date, timedelta
from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw

ENTRIES, VOTES, MODELS = 100_000, 1_000_000, 300
MAKERS = ["google", "x-ai", "qwen", "acme", "heron", "tern", "skua", "auk", "rail", "coot"]
PICTURES = 32
BATCH = 5000
# The share of votes by pool and kind. Most fall on contestants, which is the hard case for the refit.
MIX = {("cats", "contestant"): 0.7, ("pelican", "contestant"): 0.1, ("pelican", "upload"): 0.2}
INSERT_VOTE = """INSERT INTO arena_vote
    (ballot, pool_id, voter_id, left_id, right_id, left_standing_id, right_standing_id, choice, change, created_at)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, 0, %s)"""


def seed_site(site, scale=1.0):
    for command in ["migrate"], ["shell", "--command", f"from tests.benchmarks.seed import seed; seed({scale})"]:
        done = site.run(*command, timeout=None)
        assert done.returncode == 0, done.stderr


def seed(scale=1.0):
    from django.db import connection

    from arena.refit import refit
    from leaderboard.boards.report_cards import refresh_cards

    seed_votes(seed_entries(round(ENTRIES * scale), max(round(MODELS * scale), 2)), round(VOTES * scale))
    if connection.vendor == "postgresql":
        # As its autovacuum would have done by now.
        connection.cursor().execute("VACUUM ANALYZE")
    refit()
    refresh_cards()


def picture(number):
    image, chance = Image.new("RGB", (800, 800), "white"), random.Random(number)
    for _ in range(40):
        x, y, size = chance.randrange(700), chance.randrange(700), chance.randrange(20, 200)
        ImageDraw.Draw(image).ellipse((x, y, x + size, y + size), tuple(chance.choices(range(256), k=3)))
    image.save(buffer := BytesIO(), "PNG")
    return buffer.getvalue()


class Shelf:
    """One board, and the few verdicts and reports that all of its scores share."""

    def __init__(self, suite_id, origin):
        from django.test import override_settings

        from scoring import files, pipeline
        from scoring.engines import current_engine
        from scoring.suite import suites
        from scoring.svg.drawing import read_drawing
        from submissions.models import Board
        from tests.support.drawings import PELICAN

        self.suite, self.origin, self.verdicts, self.figures = suites()[suite_id], origin, {}, {}
        with override_settings(PROVIDER_URL="unset://provider"):
            self.engine = current_engine(self.suite, upload=origin == "upload")
        self.board = Board.objects.for_engine(self.engine, suite=suite_id, origin=origin)
        self.raw_hash, pngs = files.put(PELICAN.encode()), list(map(picture, range(PICTURES)))
        self.pictures = list(map(files.put, pngs))
        report = pipeline.report_on(PELICAN.encode(), read_drawing(PELICAN), pngs[0], self.suite)
        self.report = pipeline.save_report(report)

    def verdict(self, judge, tenths):
        from scoring.hashing import digest
        from scoring.methods.pelican import DIMENSIONS
        from scoring.models import Measurement

        if (judge, tenths) not in self.verdicts:
            data = {"comment": "Made up for a benchmark.", "confidence": 50, "unsafe": False, "instructions": False}
            if axes := self.engine.description.get("axes"):
                data |= dict.fromkeys(axes, tenths / 10)
            else:
                data |= {n: {"reason": "Made up.", "points": d.maximum * tenths / 100} for n, d in DIMENSIONS.items()}
            fields = {"kind": "verdict", "judge": judge, "data": data}
            row = Measurement.objects.get_or_create(key=digest([judge, data]), defaults=fields)[0]
            self.verdicts[judge, tenths] = row
        return self.verdicts[judge, tenths]

    def score(self, task, quality, chance):
        from scoring import pipeline
        from scoring.models import Score

        verdicts = [
            self.verdict(judge, min(max(round(55 + 12 * quality + chance.gauss(0, 6)), 0), 100))
            for judge in self.engine.description["judges"]
        ]
        value, detail = pipeline.figures(self.engine, self.report.data, [verdict.data for verdict in verdicts])
        score = Score(
            input_hash=f"{chance.getrandbits(256):064x}",
            task=f"{self.suite.id}/{task}",
            engine=self.engine,
            render_hash=chance.choice(self.pictures),
            value=value,
            detail={**detail, "verdicts": [verdict.key for verdict in verdicts]},
        )
        return score, [self.report, *verdicts]

    def stock(self, plans, chance):
        """A plan is a drawing's quality, its task and more of its entry's fields. Returns quality by entry id."""
        from django.db import transaction
        from django.utils import timezone

        from scoring.models import Score
        from submissions.listing import listing_changed
        from submissions.models import Entry, Result

        link, now, qualities = Score.measurements.through, timezone.now(), {}
        common = {"suite": self.suite.id, "origin": self.origin, "raw_hash": self.raw_hash, "report": self.report}
        common |= {"status": "scored", "shown": True, "elements": 40, "rendered_at": now, "scored_at": now}
        for start in range(0, len(plans), BATCH):
            batch = plans[start : start + BATCH]
            scored = [self.score(task, quality, chance) for quality, task, _ in batch]
            with transaction.atomic():
                scores = Score.objects.bulk_create(score for score, _ in scored)
                link.objects.bulk_create(link(score_id=s.pk, measurement_id=m.pk) for s, rows in scored for m in rows)
                entries = Entry.objects.bulk_create(
                    Entry(task=task, score=score, render_hash=score.render_hash, **common, **fields)
                    for (_, task, fields), score in zip(batch, scores, strict=True)
                )
                Result.objects.bulk_create(
                    Result(board=self.board, entry=e, score=e.score, value=e.score.value, ranked=True) for e in entries
                )
                listing_changed.send(Entry, entries=[entry.pk for entry in entries])
            qualities |= {entry.pk: plan[0] for entry, plan in zip(entries, batch, strict=True)}
        return qualities


def seed_entries(entries, models):
    """Every model has all its cats and pelicans; the other entries are uploads. Returns quality by entry id."""
    from submissions.models import Board, Contestant

    chance, qualities = random.Random(1), {}
    skills = {
        Contestant.objects.configured(f"{MAKERS[n % len(MAKERS)]}/model-{n}"): chance.gauss(0, 1) for n in range(models)
    }
    for number, contestant in enumerate(skills):
        contestant.released = date(2023, 1, 1) + timedelta(number * 37 % 1200)
    Contestant.objects.bulk_update(skills, ["released"])
    for shelf in Shelf("cats", "run"), Shelf("pelican", "run"):
        plans = [
            (chance.gauss(skill, 0.7), task.id, {"contestant": who, "attempt": n + 1, "cost": 0.01 * 3**skill})
            for who, skill in skills.items()
            for task in shelf.suite.tasks
            for n in range(shelf.suite.attempts)
        ]
        qualities |= shelf.stock(plans, chance)
    names = (
        {"claimed_model": f"Model {n % 500}", "model_key": f"model{n % 500}", "author": f"Author {n % 2000}"}
        for n in range(entries - len(qualities))
    )
    qualities |= Shelf("pelican", "upload").stock([(chance.gauss(0, 1), "pelican", row) for row in names], chance)
    Board.objects.touch()
    return qualities


def seed_votes(qualities, count):
    """Votes that follow the drawings' quality, cast over the last month by one voter for every twenty."""
    from django.db import connection, transaction
    from django.db.models import Count, OuterRef, Subquery
    from django.db.models.functions import Coalesce
    from django.utils import timezone

    from arena.exclusion import set_excluded
    from arena.models import Vote, Voter

    chance, began = np.random.default_rng(1), timezone.now() - timedelta(days=31)
    voters = Voter.objects.bulk_create(
        Voter(hash=chance.bytes(16).hex(), last_vote_at=began) for _ in range(count // 20 + 1)
    )
    votes = np.concatenate([pairings(*place, round(count * share), qualities, chance) for place, share in MIX.items()])
    chance.shuffle(votes)
    cast_by, pause = chance.choice([voter.pk for voter in voters], len(votes)).tolist(), timedelta(days=30) / count
    for start in range(0, len(votes), BATCH):
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(
                INSERT_VOTE,
                [
                    (f"{n:030x}", pool, cast_by[n], *rest, connection.ops.adapt_datetimefield_value(began + n * pause))
                    for n, (pool, *rest) in enumerate(votes[start : start + BATCH].tolist(), start)
                ],
            )
    own = Vote.objects.filter(voter=OuterRef("pk")).values("voter").annotate(votes=Count("*")).values("votes")
    Voter.objects.update(votes=Coalesce(Subquery(own), 0))
    set_excluded(set(), excluded=False)


def pairings(suite, kind, count, qualities, chance):
    """Rows of pool, the two entries, their standings, and the choice."""
    from arena.models import PoolEntry

    pool_entries = PoolEntry.objects.filter(pool__suite=suite, standing__kind=kind).order_by("task", "pk")
    found = list(pool_entries.values_list("task", "pool", "entry", "standing"))
    if not found:
        return np.empty((0, 6), int)
    pool, entry, standing = np.array([row[1:] for row in found]).T
    _, first, task, size = np.unique([row[0] for row in found], True, True, True)
    left = chance.integers(len(found), size=3 * count)
    right = first[task[left]] + chance.integers(size[task[left]])
    left, right = np.array([left, right])[:, standing[left] != standing[right]][:, :count]
    quality = np.array([qualities[pk] for pk in entry.tolist()])
    picked = quality[left] - quality[right] < chance.logistic(size=len(left))
    choice = np.where(chance.random(len(left)) < 0.15, chance.integers(2, 4, len(left)), picked)
    return np.column_stack([pool[left], entry[left], entry[right], standing[left], standing[right], choice])
