import json
from io import StringIO

import pytest
from asgiref.sync import async_to_sync
from django.core.management import CommandError, call_command

import pelicat
from leaderboard.imports.samples.loading import free_board
from leaderboard.runs.drawings import score_drawing
from scoring.audit.criteria import CRITERIA
from scoring.audit.drawings import DRAWINGS
from scoring.builtin.corpus.pictures import own_drawings
from scoring.builtin.heads import heads
from scoring.judges.verdicts import JudgeClient
from scoring.models import Audit, Measurement
from scoring.suite import suites
from submissions.models import Board, Contestant, Entry
from submissions.storage import create_entry
from tests.support.drawings import PELICAN
from tests.support.provider import JUDGES, completion, error, pelican_verdict
from tests.support.work import scored_upload

pytestmark = pytest.mark.django_db


def audit(*arguments):
    """Which tests passed, and what was said on stderr."""
    output, notes = StringIO(), StringIO()
    try:
        call_command("audit", "--json", *arguments, stdout=output, stderr=notes)
    except CommandError as failure:
        notes.write(str(failure))
    return {line["test"]: line["passed"] for line in map(json.loads, output.getvalue().splitlines())}, notes.getvalue()


def test_with_no_key_uploads_get_real_scores_and_ranks(weights, client):
    poor, good = scored_upload(DRAWINGS["poor"].svg), scored_upload(PELICAN)
    assert good.score.value == pelicat.score(PELICAN).score > poor.score.value + 30
    page = client.get(good.get_absolute_url()).text
    error_of_judge = heads()["pelican"].about["typical_error"]
    for text in "Built-in judge", f"typical error is {error_of_judge}", "Ranked 1st of 2", "of the rubric: ":
        assert text in page
    assert "Mock" not in page and "confidence" not in page
    board = client.get(Board.objects.get().get_absolute_url()).text
    assert f"typical error is {error_of_judge}" in board and "was never audited" in board


def test_the_same_picture_is_looked_at_once(weights):
    first, second = scored_upload(PELICAN), scored_upload(PELICAN + "<!-- again -->")
    assert first.score.value == second.score.value
    assert Measurement.objects.filter(kind="verdict").count() == 1


def test_without_the_weights_the_mock_says_why(client):
    assert scored_upload(PELICAN).mock
    for url in "/upload/", "/method/":
        assert "weights could not be had" in client.get(url).text


def test_production_uses_it_only_when_chosen_and_then_holds_uploads(weights, settings, client):
    settings.PRODUCTION = True
    assert client.post("/api/v1/submissions", {"svg": PELICAN}).status_code == 503
    settings.JUDGE = "builtin"
    entry = scored_upload(PELICAN)
    assert entry.score.engine.builtin and entry.visibility == Entry.Visibility.HELD
    assert client.get(entry.image_url()).status_code == 404


def test_production_never_falls_back_on_the_mock(settings, client):
    settings.PRODUCTION, settings.JUDGE = True, "builtin"
    assert client.post("/api/v1/submissions", {"svg": PELICAN}).status_code == 503
    assert client.get("/healthz").json()["judge"] == "missing"


def test_the_audit_passes_it_and_boards_say_so(weights, client):
    url = scored_upload(PELICAN).results.get().board.get_absolute_url()
    assert "was never audited" in client.get(url).text
    passed, _ = audit()
    assert passed == {criterion.test: True for criterion in CRITERIA}
    assert '<b class="good">passed</b>' in client.get(url).text
    assert "/arena/judges/audit/fox.png" in client.get("/arena/judges/").text
    assert client.get("/arena/judges/audit/fox.png").content.startswith(b"\x89PNG")


def test_a_board_says_when_the_judge_was_fitted_on_its_drawings(weights, client, monkeypatch):
    imported = Contestant.objects.configured("acme/1")
    entry = create_entry(PELICAN.encode(), suite="pelican", task="pelican", origin="import", contestant=imported)
    engine, board = free_board(suites()["pelican"])
    async_to_sync(score_drawing)(entry, suites()["pelican"], engine, board, JudgeClient())
    assert "fitted on drawings" not in client.get(board.get_absolute_url()).text
    monkeypatch.setitem(heads()["pelican"].about, "fitted_on", [entry.raw_hash])
    Board.objects.all().touch()
    assert "fitted on drawings that this board ranks" in client.get(board.get_absolute_url()).text


def test_no_audit_drawing_is_among_those_fitted_on():
    assert not {drawing.svg.encode() for drawing in DRAWINGS.values()} & {picture.svg for picture in own_drawings()}


def test_a_paid_audit_asks_first_and_fails_a_judge_that_does_not_look(provider, client):
    passed, notes = audit()
    assert (passed, provider.requests) == ({}, []) and "Estimate: $" in notes and "--yes" in notes
    passed, notes = audit("--yes")
    assert {test for test in passed if passed[test]} == {"orders", "mirrored", "recoloured", "repeat"}
    assert len(provider.requests) == len(DRAWINGS) and "passed 4 of 11" in notes
    url = scored_upload(PELICAN).results.get().board.get_absolute_url()
    assert '<b class="bad">failed</b>' in client.get(url).text


def test_an_audit_that_breaks_off_is_not_held_against_the_judge(provider):
    provider.script.extend([pelican_verdict(), error(402)])
    assert "was not finished" in audit("--yes", "--judge", JUDGES[1])[1]
    assert not Audit.objects.exists()


def test_an_audit_stops_at_its_cap(provider):
    provider.default = lambda request: completion(json.dumps(pelican_verdict()), usage={"cost": 5})
    assert "The cap of" in audit("--yes")[1]
    assert len(provider.requests) == 1
