import csv

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leaderboard.boards.cache import by_board
from leaderboard.evidence.snapshots import freeze
from scoring.hashing import digest
from submissions.models import Board
from tests.support.arena import cast, every_page
from tests.support.boards import add_upload, make_board
from tests.support.endpoints import reads, urls_for
from tests.support.evidence import board_of, judged


def ids(client, query):
    return [entry["id"] for entry in every_page(client, f"/api/v1/entries?page_size=2&{query}")]


def newest_first(entries):
    return [entry.public_id for entry in sorted(entries, key=lambda entry: -entry.pk)]


def test_entries_are_filtered_and_paged(world, client):
    large = world.cats[0].contestant.slug
    assert ids(client, "") == newest_first(world.uploads + world.cats + world.pelicans)
    assert ids(client, "origin=upload") == newest_first(world.uploads)
    assert ids(client, "suite=cats&task=minimal") == ids(client, f"run={world.run.pk}") == newest_first(world.cats)
    assert ids(client, f"contestant={large}&suite=pelican") == newest_first(world.pelicans)
    assert ids(client, "outcome=refused") == ids(client, "contestant=nobody") == ids(client, "demo=true") == []


def test_a_score_leads_to_its_verdicts_and_engine(world, client):
    board, cat = board_of(world.cats[0]), world.cats[0]
    scores = every_page(client, "/api/v1/scores?board=cats-v1&page_size=1")
    assert [(score["entry"], score["value"]) for score in scores] == [(cat.public_id, 8), (world.cats[1].public_id, 7)]
    assert [verdict["data"]["technique"] for verdict in scores[0]["verdicts"]] == [9, 7, 8]
    engine = client.get(f"/api/v1/engines/{scores[0]['engine']}").json()
    assert digest(engine["description"]) == engine["hash"]
    entry = client.get(f"/api/v1/entries/{cat}").json()
    assert entry["scores"] == scores[:1] and "<svg" in entry["reply"]
    assert entry["url"].endswith(cat.get_absolute_url()) and entry["image_url"].endswith(cat.image_url())
    assert every_page(client, f"/api/v1/scores?board={board.slug}&contestant={cat.contestant.slug}") == scores[:1]
    assert every_page(client, f"/api/v1/scores?board={board.slug}&task=style") == []
    upload = client.get(f"/api/v1/entries/{world.uploads[0]}").json()
    assert (upload["reply"], upload["self_reported"], upload["value"]) == (None, True, 60)


def test_suites_contestants_and_runs(world, client):
    assert {"pelican", "cats", "riders"} <= {suite["id"] for suite in client.get("/api/v1/suites").json()["results"]}
    assert len(client.get("/api/v1/suites/cats").json()["tasks"]) == 6
    assert [c["name"] for c in every_page(client, "/api/v1/contestants?page_size=1")] == ["acme/small", "acme/large"]
    (large,) = every_page(client, "/api/v1/contestants?model=acme/large")
    assert client.get(f"/api/v1/contestants/{large['slug']}").json() == large
    (run,) = every_page(client, "/api/v1/runs?status=paused")
    detail = client.get(f"/api/v1/runs/{run['id']}").json()
    assert (detail["entries"]["done"], detail["boards"]) == (3, [board_of(world.cats[0]).slug])
    assert every_page(client, "/api/v1/runs?status=done") == []


@pytest.mark.django_db
def test_samples_are_listed_beside_uploads_and_can_be_filtered(client, settings):
    demo = add_upload(make_board("pelican", "upload", mock=True), 60)
    snapshot = freeze(board_of(demo))
    assert ids(client, "") == [demo.public_id]
    assert "Development Mock Score" in client.get(f"/api/v1/snapshots/{snapshot}").json()["citation"]
    real = judged()
    assert (ids(client, ""), ids(client, "demo=true")) == ([real.public_id, demo.public_id], [demo.public_id])
    settings.PRODUCTION = True
    assert ids(client, "demo=true") == [] and client.get(f"/api/v1/snapshots/{snapshot}").status_code == 404


def queries_by_url(client, examples):
    counts = {}
    for url in [url for path, asked in reads(client).items() for url in urls_for(path, asked, examples)]:
        # Once to store what is derived, and then counted with every cache empty.
        if client.get(url).getvalue().startswith(b'{"detail"'):
            continue
        cache.clear()
        by_board.clear()
        with CaptureQueriesContext(connection) as queries:
            client.get(url).getvalue()
        counts[url] = len(queries)
        assert all(query["sql"].lstrip().startswith(("SELECT", "DECLARE")) for query in queries), url
    return counts


def test_every_read_takes_a_fixed_number_of_queries_and_writes_nothing(world, client):
    before = queries_by_url(client, world.examples)
    for number in range(5):
        cast(judged(), world.uploads[0])
        judged(f"acme/more-{number}")
        cast(judged(f"acme/more-{number}", (5, 5, 5), suite="cats", task="minimal"), world.cats[0])
        for board in Board.objects.all():
            freeze(board)
    assert queries_by_url(client, world.examples) == before
    assert len(before) > 25 and max(before.values()) <= 12


def test_the_apps_track_has_a_spreadsheet_and_endpoints_of_its_own(world, client):
    (listed,) = client.get("/api/v1/apps/results").json()["results"]
    (row,) = csv.DictReader(client.get("/api/v1/apps/results.csv").getvalue().decode().splitlines())
    assert (row["contestant"], row["full_R"], float(row["shared_S"])) == ("acme/large", "", listed["shared"]["S"])
    assert "/api/v1/apps/results.csv" in client.get("/apps/").text
    assert client.get(f"/api/v1/entries/{world.app.entry}").status_code == 404
