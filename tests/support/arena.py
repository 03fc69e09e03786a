"""Drawings for the arena without rendering or judging, and ways to vote on them."""

import itertools
from io import BytesIO

from PIL import Image

from arena.ballots import Ballot
from arena.models import Vote
from arena.standings import contestant_standings
from arena.voting import cast_vote
from scoring import pipeline
from scoring.hashing import digest
from scoring.models import Engine, Measurement
from submissions import progress
from submissions.models import Contestant, Entry
from submissions.storage import attach

AXES = ["cat_likeness", "aesthetic", "technique", "prompt_fidelity"]
numbers = itertools.count(1)


def png(number):
    Image.new("RGB", (8, 8), (number % 256, number // 256 % 256, 90)).save(buffer := BytesIO(), "PNG")
    return buffer.getvalue()


def make_drawing(model=None, task="minimal", *, suite="cats", marks=None, **fields):
    """A scored, listed attempt, or with no model an upload. `marks` is points out of 10 by judge."""
    number, marks = next(numbers), marks or {"acme/judge": 5}
    if not model:
        suite = task = "pelican"
    contestant, origin = model and Contestant.objects.configured(model), "run" if model else "upload"
    entry = Entry.objects.create(suite=suite, task=task, origin=origin, contestant=contestant, **fields)
    Entry.objects.filter(pk=entry.pk).update(render_hash=attach(entry, png(number)))
    setup = {"scoring": f"{suite}-v1", "method": "panel", "axes": AXES, "judges": sorted(marks), "tasks": {}}
    engine = Engine.objects.described(setup | ({"mock": True} if entry.sample else {}))
    verdicts = Measurement.objects.bulk_create(
        Measurement(kind="verdict", key=digest([number, judge]), judge=judge, data=dict.fromkeys(AXES, mark))
        for judge, mark in marks.items()
    )
    value = sorted(marks.values())[len(marks) // 2]
    score = pipeline.save_score(input_hash=digest(number), task=task, engine=engine, measurements=verdicts, value=value)
    progress.record_score(entry, score)
    return Entry.objects.get(pk=entry.pk)


def contestant_ratings(suite):
    return {row.contestant_id: row for row in contestant_standings(suite)}


def cast(left, right, choice="left", voter=None):
    """Vote on a chosen pair, by default as someone new."""
    address = voter or f"voter-{next(numbers)}"
    return cast_vote(Ballot(left.pk, right.pk), choice=Vote.Choice[choice.upper()], address=address).change


def take(client, **query):
    response = client.post("/api/v1/arena/ballots", query_params=query)
    assert response.status_code == 200, response.content
    return response.json()


def send(client, ballot, choice="left", **extra):
    return client.post("/api/v1/arena/votes", {"ballot": ballot, "choice": choice}, "application/json", **extra)


def replayed(votes):
    """Elo and games by standing from the public log, by the textbook formula."""
    ratings, games = {}, {}
    for vote in votes:
        if not vote["excluded"]:
            left, right = vote["left"]["standing"], vote["right"]["standing"]
            a, b = ratings.get(left, 1500), ratings.get(right, 1500)
            result = {"left": 1, "right": 0}.get(vote["choice"], 0.5)
            ratings[left] = a + 32 * (result - 1 / (1 + 10 ** ((b - a) / 400)))
            ratings[right] = b + 32 * (1 - result - 1 / (1 + 10 ** ((a - b) / 400)))
            games[left], games[right] = games.get(left, 0) + 1, games.get(right, 0) + 1
    return ratings, games


def every_page(client, url):
    rows = []
    while url:
        page = client.get(url).json()
        rows, url = rows + page["results"], page["next"]
    return rows
