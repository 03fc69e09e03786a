"""Comparisons, share images, and finding uploads."""

from io import BytesIO
from urllib.parse import urlencode

import numpy as np
import pytest
from PIL import Image

from leaderboard.evidence.snapshots import freeze
from submissions import moderation
from submissions.models import Contestant
from submissions.models.suites import StoredSuite
from submissions.share import cards
from submissions.share.cards import MARGIN, Card, CardItem, draw
from tests.support.boards import add_attempt, add_attempts, add_upload, make_board
from tests.support.pages import found_in, words

pytestmark = pytest.mark.django_db


def compare_url(board, *models, **query):
    slugs = [Contestant.objects.get(model=model).slug for model in models]
    return f"{board.get_absolute_url()}compare/?{urlencode({'model': slugs, **query}, doseq=True)}"


@pytest.fixture
def drawn(monkeypatch):
    """The cards that were drawn."""
    seen = []
    monkeypatch.setattr(cards, "draw", lambda card: seen.append(card) or draw(card))
    return seen


def test_a_comparison_says_whether_the_models_differ(client):
    board = make_board("pelican")
    for model, level in ("top", 80), ("twin", 79), ("near", 71), ("far", 40):
        add_attempts(board, model, [level - 5, level - 2, level + 2, level + 5])

    def said(*models):
        return words(client.get(compare_url(board, *models)), "//ul[@class='leads']/li")

    assert said("far", "top") == [
        "top is clearly ahead of far. The difference is 40.0 points, with a 95% interval of +32.6 to +47.4."
    ]
    assert said("top", "near")[0].startswith("top is probably ahead of near.")
    assert said("top", "twin")[0].startswith("top and twin are too close to call.")
    assert len(said("top", "twin", "near", "far")) == 6


def test_a_comparison_takes_a_task_and_has_anchors(client):
    board = make_board()
    for task in board.setup["tasks"]:
        for value in 5, 5.25:
            add_attempt(board, "a", task, value + 2)
            add_attempt(board, "b", task, value + 4 * (task == "style"))
    page = client.get(compare_url(board, "a", "b"))
    anchors = found_in(page, "//nav[@aria-label='Assignments']/a/@href")
    assert anchors == [f"#{task}" for task in found_in(page, "//section/@id")] and len(anchors) == 6
    assert "a is clearly ahead of b." in page.text
    page = client.get(compare_url(board, "a", "b", task="style"))
    assert found_in(page, "//section/@id") == ["style"] and len(found_in(page, "//figure//img")) == 4
    assert "b is clearly ahead of a." in page.text


def test_ticks_survive_a_search_without_javascript(client):
    board = make_board("pelican")
    slugs = [add_attempt(board, model, "pelican", 50).contestant.slug for model in ("one", "two", "three")]
    page = client.get(board.get_absolute_url(), {"q": "t", "model": slugs[:2]})
    assert sorted(found_in(page, "//form[.//*[@name='q']]//input[@checked]/@value")) == slugs[:2]


def shared_pages(board):
    model = Contestant.objects.get(model="a").get_absolute_url()
    return [board.get_absolute_url(), model, compare_url(board, "a", "b"), freeze(board).get_absolute_url()]


def fetch_share_image(client, url):
    page = client.get(url)
    (image,) = found_in(page, "//meta[@property='og:image']/@content")
    assert [f"http://testserver{link}" for link in found_in(page, "//a[@download]/@href")] == [image]
    assert found_in(page, "//meta[@property='og:title']/@content")[0]
    assert Image.open(BytesIO(client.get(image).content)).size == (1200, 630)


def test_every_shared_page_has_an_image_that_names_its_board(client, drawn):
    board = make_board("pelican")
    best, _ = add_attempts(board, "a", [90, 80])
    add_attempts(board, "b", [50])
    for url in [*shared_pages(board), best.get_absolute_url()]:
        fetch_share_image(client, url)
    assert [(card.board, card.items[0].picture) for card in drawn] == [(board.name, best.render_hash)] * 5
    assert [card.items[0].figure for card in drawn] == ["85.0"] * 4 + ["90"]
    moderation.hide(best)
    drawn.clear()
    for url in shared_pages(board):
        fetch_share_image(client, url)
    assert len(drawn) == 4 and best.render_hash not in str(drawn)


def test_a_private_suite_shares_scores_and_no_pictures(client, admin_client, drawn):
    board = make_board("pelican")
    StoredSuite.objects.update_or_create(id="pelican", defaults={"private": True})
    entries = add_attempts(board, "a", [90]) + add_attempts(board, "b", [50])
    for url in shared_pages(board):
        fetch_share_image(client, url)
    assert len(drawn) == 4 and not any(item.picture for card in drawn for item in card.items)
    assert entries[0].thumbnail_url in admin_client.get(board.get_absolute_url()).text
    for url in [*shared_pages(board), "/", "/boards/", "/models/"]:
        page = client.get(url).text
        assert "90.0" in page and entries[0].public_id not in page
        # The upload form asks for the pelican, whatever the boards say.
        assert url == "/" or board.setup["tasks"]["pelican"] not in page


def pixels(card):
    return np.asarray(Image.open(BytesIO(draw(card))).convert("L"))


def name_in_ink(name):
    """Which columns of a card its name inks."""
    return (pixels(Card("", "", [CardItem(name, "1", 1)]))[104:236] < 128).sum(axis=0)


def test_names_in_other_scripts_are_not_boxes():
    # A missing letter is always drawn the same.
    letters = ["Ж", "я", "通", "義", "م", "ج", "한", "ま", "\U0001f9a4"]
    assert len({name_in_ink(letter).tobytes() for letter in letters}) == len(letters)


def test_arabic_letters_join():
    inked = np.flatnonzero(name_in_ink("محمد"))
    assert len(inked) == inked[-1] - inked[0] + 1


@pytest.mark.parametrize("picture", ["", "0" * 64])
@pytest.mark.parametrize(("title", "size"), [("", 1), ("W" * 200, 2), ("通" * 200, 4)])
def test_long_names_and_full_marks_fit(title, size, picture):
    item = CardItem("<W&\0>" * 80, "100.0", 100, 95, 100, "note " * 60, picture)
    ink = pixels(Card(title, "board " * 90, [item] * size)) < 128
    assert not ink[12:, -MARGIN + 6 :].any() and not ink[-12:].any()


@pytest.mark.parametrize("few", [1, 500], ids=["common words", "rare words"])
def test_uploads_are_searched_and_grouped_by_model(client, monkeypatch, few):
    monkeypatch.setattr("leaderboard.boards.upload_rows.FEW_MATCHES", few)
    board = make_board("pelican", "upload")
    sent = [
        ("Claude", 95, "Ann"),
        ("GPT-5", 80, ""),
        ("openai/gpt-5", 70, "Claudette"),
        ("GPT-5", 30, ""),
        ("", 20, ""),
    ]
    entries = [add_upload(board, value, claimed_model=name, author=author) for name, value, author in sent]
    add_attempt(make_board("pelican"), "openai/gpt-5", "pelican", 99)

    def rows(query):
        return words(client.get(board.get_absolute_url() + query), "//tbody/tr")

    assert [row[:7] for row in rows("?q=gpt5")] == ["2 GPT-5", "3 opena", "4 GPT-5"]
    assert len(rows("?q=ann")) == 1 and rows("?q=%25") == []
    groups = ["Claude self-reported 95 95.0 1", "GPT-5 self-reported 80 60.0 3", "Unnamed model 20 20.0 1"]
    assert rows("?group=model") == groups and rows("?group=model&q=GPT+5") == groups[1:2]
    assert rows("?group=model&q=claude") == [groups[0], "openai/gpt-5 self-reported 70 70.0 1"]
    links = found_in(client.get(board.get_absolute_url(), {"group": "model"}), "//tbody//a/@href")
    assert rows(links[1].removesuffix("#standings")) == rows("?q=gpt5")
    moderation.hide(entries[1])
    assert rows("?group=model")[1] == "GPT-5 self-reported 70 50.0 2"
