import pytest
from django.core.cache import caches
from lxml import html

from arena.models import Standing
from leaderboard.boards.views import boards, uploads
from submissions import moderation
from submissions.listing import changing
from submissions.models import Board, Contestant, Entry
from submissions.storage import attach
from tests.support.boards import add_attempt, add_attempts, add_upload, make_board
from tests.support.pages import words
from tests.support.runs import draws, start, worked

pytestmark = pytest.mark.django_db
DEMO = "Development Mock Score"


def names(response):
    return [text.split()[0] for text in words(response, "//table[@class='standings']/tbody/tr/th")]


def slug(model):
    return Contestant.objects.get(model=model).slug


@pytest.fixture
def board():
    board = make_board("pelican")
    add_attempts(board, "acme/large", [80, 82, 84, 90], cost=0.2)
    add_attempts(board, "other/cheap", [40, 50, 60, "cut_off"], cost=0.0004)
    add_attempts(board, "other/free", [10, 10, 20, 20], cost=0)
    add_attempts(board, "acme/partial", [5])
    return board


def test_a_board_shows_ranks_intervals_and_costs(client, board):
    response = client.get(board.get_absolute_url())
    first, second, _, partial = words(response, "//table[@class='standings']/tbody/tr")
    assert first == "1 plausibly 1 acme/large † 83.0 74.6–91.4 4 90.0 $0.20 –"
    assert "4 1 cut off 60.0 $0.0004" in second
    assert partial.startswith("4 plausibly 3–4 acme/partial † 5.0 0.0–")
    assert words(response, "//*[@class='chart wide']/circle") == [
        "other/free: 15.0, $0 a drawing",
        "other/cheap: 45.0, $0.0004 a drawing",
        "acme/large: 83.0, $0.20 a drawing",
    ]
    assert "acme/large leads with 83.0 out of 100, clearly ahead of the rest." in response.text
    assert f"/api/v1/boards/{board.slug}.csv" in response.text


def test_sorting_filtering_and_paging(client, board, monkeypatch):
    def show(**query):
        return names(client.get(board.get_absolute_url(), query))

    assert show(sort="cost") == ["other/free", "other/cheap", "acme/large", "acme/partial"]
    assert show(maker="other") == ["other/cheap", "other/free"]
    assert show(q="LARGE acme") == ["acme/large"]
    assert show(q="nobody") == []
    monkeypatch.setattr(boards, "PAGE", 3)
    assert show(page=2) == ["acme/partial"]


def test_the_crowd_has_a_column_of_its_own(client, board):
    assert Standing.objects.filter(contestant__model="other/free").update(elo=1612.4, games=9) == 1
    first, *_ = words(client.get(board.get_absolute_url(), {"sort": "crowd"}), "//table[@class='standings']/tbody/tr")
    assert first.startswith("3 ") and "other/free 15.0" in first and first.endswith("1612 9 votes")


def test_a_scoring_version_leads_to_its_current_board(client, settings):
    assert "No scores yet" in client.get("/boards/pelican-v1/").text
    demo = make_board("pelican", "upload", mock=True)
    add_upload(demo, 60)
    assert DEMO in client.get("/boards/pelican-v1/", follow=True).text
    assert DEMO in client.get("/boards/").text
    current, newer = make_board("pelican", "upload", [settings.JUDGE]), make_board("pelican", "upload")
    for board in current, newer:
        add_upload(board, 70)
    response = client.get("/boards/pelican-v1/", follow=True)
    assert response.request["PATH_INFO"] == current.get_absolute_url()
    assert newer.get_absolute_url() in response.text
    assert DEMO not in response.text
    add_attempt(make_board(), "acme/large", "minimal", 5)
    assert DEMO not in client.get("/boards/").text


def test_a_short_address_leaves_a_mock_board_with_its_samples(client):
    add_attempt(make_board("riders", mock=True), "demo/cat", "otter", 5)
    add_attempt(make_board(), "acme/large", "minimal", 5)
    assert "No scores yet" in client.get("/boards/riders-v1/").text


def test_production_shows_nothing_of_the_demo(client, settings):
    board = make_board(mock=True)
    entry = add_attempt(board, "demo/cat", "minimal", 5)
    urls = [board.get_absolute_url(), entry.get_absolute_url(), entry.contestant.get_absolute_url()]
    assert all(DEMO in client.get(url).text for url in urls)
    settings.PRODUCTION = True
    caches["pages"].clear()
    assert [client.get(url).status_code for url in [*urls, f"/api/v1/boards/{board.slug}"]] == [404] * 4
    assert "demo/cat" not in client.get("/gallery/").text + client.get("/boards/").text


def test_apps_boards_have_pages_of_their_own(client):
    Board.objects.create(slug="apps-v1-runs", suite="apps", origin="run", setup={"scoring": "apps-v1"})
    assert client.get("/boards/apps-v1-runs/").url.startswith("/apps/")
    assert "apps-v1-runs" not in client.get("/boards/").text


def test_the_uploads_board_pages_through_ties(client, monkeypatch):
    monkeypatch.setattr(uploads, "PAGE", 2)
    board = make_board("pelican", "upload")
    for number, value in enumerate([70, 90, 70, 70, 30]):
        add_upload(board, value, claimed_model=f"<m{number}>")
    query, lines = [""], []
    while query:
        response = client.get(board.get_absolute_url() + query[0])
        lines += [line.split()[:6] for line in words(response, "//tbody/tr")]
        query = html.fromstring(response.text).xpath("//a[@rel='next']/@href")
    assert lines[0] == ["1", "<m1>", "self-reported", "90", "20", "70.0"]
    assert [" ".join(line[:2]) for line in lines[1:]] == ["2 <m0>", "2 <m2>", "2 <m3>", "5 <m4>"]


def test_a_model_page_has_every_attempt_and_the_pelican_gap(client):
    board = make_board("riders")
    entries = [
        add_attempt(board, "acme/large", task, value + 3 * (task == "pelican"))
        for task in board.setup["tasks"]
        for value in (5, 6)
    ]
    failed = Entry.objects.create(suite="riders", task="otter", contestant=entries[0].contestant, status="failed")
    response = client.get(entries[0].contestant.get_absolute_url())
    assert all(entry.public_id in response.text for entry in [*entries, failed])
    assert "Pelican gap +30.0 95% interval +1" in words(response)[0]
    assert "Failed call" in response.text


def test_two_to_four_models_side_by_side(client, board):
    add_attempt(board, "fifth/model", "pelican", "invalid")
    url, slugs = f"{board.get_absolute_url()}compare/", [each.slug for each in Contestant.objects.order_by("pk")]
    assert "Choose two to four" in client.get(url, {"model": [slugs[0], slugs[0], "unknown"]}).text
    assert words(client.get(url, {"model": slugs[1::-1]}), "//div[@class='card']/h2") == ["other/cheap", "acme/large"]
    assert len(words(client.get(url, {"model": slugs}), "//div[@class='card']")) == 4
    assert "No valid drawing" in client.get(url, {"model": slugs[3:]}).text


def test_measured_rules_stand_beside_the_score(client):
    board = make_board()
    over, within = (add_attempt(board, "a/b", "constraint", 8, elements=count) for count in (13, 12))
    cat = add_attempt(board, "a/b", "animation", 8)
    assert "over the limit of 12" in client.get(over.get_absolute_url()).text
    assert "within the limit of 12" in client.get(within.get_absolute_url()).text
    assert "Motion Not checked" in words(client.get(cat.get_absolute_url()))[0]
    with changing(cat.pk) as cat:
        cat.moves, cat.animation_hash = True, attach(cat, b"frames")
    page = client.get(cat.get_absolute_url()).text
    assert f'srcset="{cat.animation_url}" media="(prefers-reduced-motion: no-preference)"' in page
    assert all(text in client.get(board.get_absolute_url()).text for text in ["1/2 within 12", "1/1 move"])


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("suite", "verdict"), [("pelican", "It wobbles."), ("cats", "Cat likeness")])
def test_an_attempt_of_a_real_run_leads_back_to_its_evidence(client, provider, suite, verdict):
    worked(start(suite, attempts=1))
    entry = Entry.objects.get(status="scored", task__in=["pelican", "minimal"])
    response = client.get(entry.get_absolute_url())
    prompt = entry.results.get().board.setup["tasks"][entry.task]
    systems = {call["messages"][1]["content"]: call["messages"][0]["content"] for call in draws(provider)}
    assert {systems[prompt], prompt} <= set(words(response, "//pre"))
    assert prompt.startswith(("Make an SVG", "Generate an SVG"))
    assert words(response, "//pre[@id='reply']")[0].startswith("<svg xmlns=")
    assert all(text in words(response)[0] for text in [verdict, "Served by Fake", "Cost $0.001", "Report this entry"])


def test_a_hidden_entry_leaves_every_page_at_once(client, board):
    sent = make_board("pelican", "upload")
    entries = [Entry.objects.get(score__value=90), add_upload(sent, 75)]
    pages = [
        "/",
        "/models/",
        "/boards/",
        "/gallery/",
        "/gallery/?sort=best",
        "/gallery/?sort=best&source=attempts",
        "/gallery/shame/",
    ]
    pages += [f"/models/{slug('acme/large')}/", Entry.objects.get(score__value=80).get_absolute_url()]
    pages += [f"{board.get_absolute_url()}compare/?model={slug('acme/large')}&model={slug('other/free')}"]
    for each in board, sent:
        pages += [each.get_absolute_url(), f"/api/v1/boards/{each.slug}", f"/api/v1/boards/{each.slug}.csv"]

    def everything():
        return b"".join(client.get(page).getvalue() for page in pages).decode()

    assert all(entry.public_id in everything() for entry in entries)
    for entry in entries:
        moderation.hide(entry)
        assert entry.public_id not in everything()
        assert client.get(f"/attempts/{entry.public_id}/").status_code == 404


@pytest.mark.parametrize("value", ["", "\0", "-1", "9" * 5000, "²", "1e999_1", "nan_1", "<script>", "5_" + "9" * 30])
def test_bad_parameters_never_break_a_page(client, board, value):
    sent = make_board("pelican", "upload")
    pages = ["/gallery/", "/gallery/shame/", board.get_absolute_url(), sent.get_absolute_url()]
    pages += [f"/models/{slug('acme/large')}/", f"{board.get_absolute_url()}compare/", f"/api/v1/boards/{sent.slug}"]
    query = dict.fromkeys(["suite", "task", "source", "sort", "after", "board", "page", "q", "maker", "outcome"], value)
    pages += ["/models/", f"{board.get_absolute_url()}compare/share.png", f"/models/{slug('acme/large')}/share.png"]
    for page in pages:
        for more in {}, {"sort": "best"}, {"model": value, "cursor": value}, {"group": "model"}:
            response = client.get(page, query | more)
            assert response.status_code in {200, 404, 422}
            assert b"<script>" not in response.content


def test_the_method_page_takes_its_figures_from_the_code(client):
    assert all(text in words(client.get("/method/cats/"))[0] for text in ["eight repeats", "800 px", "cat_likeness"])
