"""Which board is current, and that no score is parted from its board."""

import pytest

from leaderboard.evidence.snapshots import freeze
from scoring.judges.choice import BUILTIN
from submissions.models import Board, Contestant
from tests.support.boards import add_attempt, add_attempts, add_upload, give_score, make_board
from tests.support.pages import found_in, words

pytestmark = pytest.mark.django_db
MODELS = ["acme/a", "acme/b", "acme/c"]


def current(client):
    listed = client.get("/api/v1/boards").json()["results"]
    (slug,) = [board["slug"] for board in listed if board["current"] and board["origin"] != "upload"]
    assert client.get("/boards/pelican-v1-runs/").url == f"/boards/{slug}/"
    assert client.get("/api/v1/boards/pelican-v1-runs").json()["slug"] == slug
    board = Board.objects.get(slug=slug)
    assert board.name in words(client.get("/"))[0]
    return board


@pytest.fixture
def old():
    board = make_board("pelican", judges=["acme/kind"])
    board.entries = [entry for model in MODELS for entry in add_attempts(board, model, [90, 91, 92, 93])]
    return board


@pytest.fixture
def new(old, settings):
    settings.JUDGE = "acme/stern"
    return make_board("pelican", judges=["acme/stern"])


def test_a_trial_does_not_take_the_front_pages_unless_staff_say_so(client, admin_client, old, new):
    for model in MODELS:
        add_attempt(new, model, "pelican", 50)
    assert current(client) == old
    assert "not the current one yet" in words(client.get(new.get_absolute_url()), "//*[@id='status']")[0]
    assert not found_in(client.get(old.get_absolute_url()), "//*[@id='status']")
    admin_client.post("/admin/submissions/board/", {"action": "mark_ready", "_selected_action": [new.pk]})
    assert current(client) == new


def test_a_rescore_takes_over_when_it_is_nearly_done(client, old, new):
    for entry in old.entries[:8]:
        give_score(new, entry, 60)
    assert current(client) == old
    for entry in old.entries[8:11]:
        give_score(new, entry, 60)
    assert current(client) == new
    page = client.get(old.get_absolute_url())
    assert words(page)[0].startswith("This board is superseded.")
    assert found_in(page, "//*[@id='status']/a/@href") == [new.get_absolute_url()]


def test_after_a_change_of_judge_links_keep_their_board(client, old, new):
    snapshot = freeze(old)
    for entry in old.entries:
        give_score(new, entry, 60)
    model = old.entries[0].contestant
    compare = f"{old.get_absolute_url()}compare/?" + "&".join(f"model={one.slug}" for one in Contestant.objects.all())
    starts = [old.get_absolute_url(), snapshot.get_absolute_url(), f"{model.get_absolute_url()}?board={old.slug}"]
    starts += [compare, f"/gallery/?sort=best&board={old.slug}"]
    for board, urls, scores in (old, starts, {"90", "91", "92", "93"}), (new, ["/boards/", "/gallery/"], {"60"}):
        for url in urls:
            page = client.get(url)
            assert board.name in words(page)[0].replace(" , ", ", ")
            links = found_in(page, "//a[starts-with(@href, '/attempts/')]/@href")
            assert links, url
            for link in links[:2]:
                attempt = client.get(link)
                assert words(attempt, "//*[@id='score']")[0] in scores
                assert words(attempt, "//p[@class='total']/following-sibling::p[1]") == [f"On {board.name}"]
    assert words(client.get(old.entries[0].get_absolute_url()), "//*[@id='score']") == ["60"]
    assert words(client.get(model.get_absolute_url()), "//p[@class='total']") == ["60.0 / 100"]


def test_no_two_boards_have_one_name():
    panels = ["x/one", "y/two", "z/three"], ["x/one"], ["y/one"], [BUILTIN]
    assert [make_board(judges=judges).name for judges in panels] == [
        "Cats: models, judged by one, two and three",
        "Cats: models, judged by one",
        "Cats: models, judged by one (edition 2)",
        "Cats: models, Built-in judge",
    ]


def test_the_home_page_leads_with_models_and_never_with_an_upload(client):
    assert "No scores yet" in client.get("/boards/pelican-v1-runs/").text
    upload = add_upload(make_board("pelican", "upload"), 100, claimed_model="Boastful")
    home = client.get("/").text
    assert "No model is ranked yet" in home and upload.public_id not in home
    board = make_board("pelican")
    best = add_attempts(board, "acme/a", [80, 70, 75, 72])[0]
    add_attempts(board, "acme/b", [70, 71, 75, 68])
    add_attempts(board, "acme/c", [20, 25, 22, 24])
    home = client.get("/")
    assert words(home, "//p[@class='verdict']") == [
        "acme/a leads with 73.5 out of 100. The lead is not certain: acme/b could also be first."
    ]
    assert found_in(home, "//ol//img/@src")[0] == best.thumbnail_url and upload.public_id not in home.text
    assert client.get("/boards/pelican-v1/").url == upload.results.get().board.get_absolute_url()


def test_every_model_is_listed_under_the_name_that_it_has_everywhere(client):
    cats, pelicans = make_board(), make_board("pelican")
    entry = add_attempts(pelicans, "acme/a", [70])[0]
    add_attempts(cats, "acme/a", [5])
    add_attempts(cats, "other/b", [9])
    Contestant.objects.configured("gpt-9", harness="editor", source="a collector")
    entry.contestant.title = "Acme One"
    entry.contestant.save()
    assert words(client.get("/models/"), "//tbody/tr") == [
        "other/b 90.0 1st, 6 attempts – –",
        "Acme One acme/a 50.0 2nd, 6 attempts 70.0 1st, 1 attempt –",
        "gpt-9 via editor from a collector – – –",
    ]
    assert len(words(client.get("/models/", {"maker": "openai"}), "//tbody/tr")) == 1
    for url in "/", "/boards/", "/gallery/", entry.get_absolute_url(), freeze(pelicans).get_absolute_url():
        assert "Acme One" in words(client.get(url))[0]
    assert "acme/a" not in words(client.get("/gallery/"))[0]
