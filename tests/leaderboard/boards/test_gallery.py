import pytest
from lxml import html

from leaderboard.boards import gallery
from submissions.listing import changing
from submissions.models import Entry
from submissions.storage import attach
from tests.support.boards import add_attempt, add_upload, make_board

pytestmark = pytest.mark.django_db


def walk(client, query="", url="/gallery/", links="//figure/a/@href"):
    """The entries on every page, in order."""
    found, following = [], [f"?{query}"]
    while following:
        page = html.fromstring(client.get(url + following[0]).text)
        found += [Entry.objects.get(public_id=link.split("/")[2]) for link in page.xpath(links)]
        following = page.xpath("//a[@rel='next']/@href")
    return found


def test_filters_and_orders_hold_across_pages(client, monkeypatch):
    monkeypatch.setattr(gallery, "PAGE", 2)
    cats, uploads = make_board(), make_board("pelican", "upload")
    plan = [("a", "minimal", 7.25), ("b", "minimal", 9), ("a", "style", 7.25), ("a", "style", 7.25), ("b", "style", 1)]
    one, two, three, four, five = drawn = [add_attempt(cats, *each) for each in plan]
    add_attempt(cats, "a", "style", "invalid")
    upload = add_upload(uploads, 66)
    add_upload(uploads, 99, wants_listing=False)
    Entry.objects.create(suite="apps", task="style", origin="run", shown=True, render_hash="a")
    assert walk(client) == [upload, *reversed(drawn)]
    assert walk(client, "source=uploads") == walk(client, "suite=pelican") == walk(client, "sort=best") == [upload]
    assert walk(client, "task=style&source=attempts") == [five, four, three]
    assert walk(client, f"model={one.contestant.slug}") == [four, three, one]
    assert walk(client, "suite=cats&sort=best") == [two, one, three, four, five]
    assert walk(client, "suite=cats&sort=worst") == [five, four, three, one, two]
    assert walk(client, f"model={two.contestant.slug}&sort=best") == [two, five]
    assert walk(client, f"model={one.contestant.slug}&sort=best&task=style") == [three, four]
    assert "No drawing matches" in client.get("/gallery/?suite=riders&sort=best").text


def test_samples_are_labelled_and_leave_with_the_first_real_attempt(client):
    assert "The walls are bare" in client.get("/gallery/").text
    sample = add_attempt(make_board(mock=True), "demo/cat", "minimal", 5)
    upload = add_upload(make_board("pelican", "upload"), 50)
    assert walk(client) == [upload, sample]
    assert "Model-written sample · Development Mock Score" in client.get("/gallery/?suite=cats").text
    attempt = add_attempt(make_board(), "acme/large", "minimal", 5)
    assert walk(client) == [attempt, upload]
    assert [row["model"] for row in client.get("/api/v1/contestants").json()["results"]] == ["acme/large"]
    assert "model-written" in client.get(sample.get_absolute_url()).text


def test_animations_keep_within_the_pages_allowance(client):
    board = make_board()
    for frame in b"a", b"b", b"c":
        with changing(add_attempt(board, "a", "animation", 5).pk) as entry:
            entry.moves, entry.animation_hash = True, attach(entry, frame * (gallery.ANIMATION_BYTES // 2))
    assert client.get("/gallery/").text.count("animation.png") == 2
    assert Entry.objects.filter(animation_hash="").count() == 0


def test_a_lost_animation_leaves_the_still_picture(client):
    board = make_board("pelican")
    with changing(add_attempt(board, "a", "pelican", 50).pk) as entry:
        entry.moves, entry.animation_hash = True, "0" * 64
    for url in "/", "/boards/", "/gallery/", board.get_absolute_url():
        page = client.get(url).text
        assert entry.thumbnail_url in page and entry.animation_url not in page
    assert client.get(entry.animation_url).content == client.get(entry.thumbnail_url).content


def test_the_hall_of_shame_gives_reasons(client):
    assert "Nothing to be ashamed of" in client.get("/gallery/shame/").text
    board, shame = make_board(), {"url": "/gallery/shame/", "links": "//h3/a/@href"}
    refused, cut_off, poor = (add_attempt(board, "a", "minimal", value) for value in ("refused", "cut_off", 1))
    Entry.objects.create(suite="cats", task="minimal", origin="run", contestant=poor.contestant, status="failed")
    assert walk(client, **shame) == [cut_off, refused]
    assert walk(client, "outcome=refused", **shame) == [refused]
    assert walk(client, url="/gallery/shame/") == [poor]
    assert "It was refused, &lt;b&gt;sadly" in client.get("/gallery/shame/").text
