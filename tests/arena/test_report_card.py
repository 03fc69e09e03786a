import random
import re

import numpy as np
import pytest
from scipy import stats

from arena.exclusion import set_excluded
from arena.models import Voter
from arena.refit import refit
from leaderboard.boards import judge_figures
from leaderboard.boards.models import ReportCard
from leaderboard.boards.report_cards import refresh_cards
from submissions import moderation
from tests.support.arena import cast, make_drawing
from tests.support.work import housekeep

pytestmark = pytest.mark.django_db
MAKERS = ["partial", "partial", "fair", "fair", "harsh", "harsh", *"abcdefgh"]


def plant(judges, votes=500):
    """Drawings of known quality, marked by these judges and voted on by a crowd with good eyes."""
    chance, quality = random.Random(1), {}
    for number, maker in enumerate(MAKERS):
        skill = 3 + (number * 5 % 14) / 4
        for _ in range(6):
            worth = chance.gauss(skill, 0.5)
            marks = {name: round(mark(worth, maker) + chance.gauss(0, 0.3), 1) for name, mark in judges.items()}
            quality[make_drawing(f"{maker}/model-{number}", marks=marks)] = worth
    for _ in range(votes):
        left, right = chance.sample(list(quality), 2)
        if left.contestant_id != right.contestant_id:
            cast(left, right, "left" if chance.gauss(quality[left] - quality[right], 1) > 0 else "right")
    return quality


def read(client):
    refit()
    refresh_cards()
    response = client.get("/arena/judges/")
    texts = re.findall(r'<article class="card judge">(.*?)</article>', response.text, re.S)
    return response, {j["name"]: {**j, "text": text} for j, text in zip(response.context["judges"], texts, strict=True)}


def test_a_judge_on_a_local_server_has_its_familys_maker(client):
    plant({"lab::gemma-3": lambda worth, maker: worth, "lab::unknown": lambda worth, maker: worth}, votes=20)
    assert {name: card["maker"] for name, card in read(client)[1].items()} == {
        "lab::gemma-3": "google",
        "lab::unknown": "",
    }


def test_the_page_tells_a_biased_judge_from_a_fair_one_and_a_harsh_one(client):
    judges = {
        "partial/judge": lambda worth, maker: worth + 1.5 * (maker == "partial"),
        "fair/judge": lambda worth, maker: worth,
        "harsh/judge": lambda worth, maker: 1.3 * worth - 2.5,
    }
    plant(judges)
    response, cards = read(client)
    partial, fair, harsh = (cards[name] for name in judges)
    assert "Leans towards partial" in partial["text"] and partial["lean"]["low"] < 15 < partial["lean"]["high"]
    assert "No clear lean" in fair["text"] and "No clear lean" in harsh["text"]
    assert "harsher than" in harsh["text"] and harsh["severity"]["value"] == pytest.approx(12, abs=2)
    assert fair["crowd"]["value"] > max(partial["crowd"]["value"], 75)
    assert all(
        f"from {count}" in fair["text"] for count in (f"{fair['crowd']['sample']} votes", "84 drawings", "12 drawings")
    )
    assert "thin evidence" not in fair["text"]
    assert len(response.context["ranking"]["points"]) == 14 and response.context["ranking"]["fit"].value > 0.8


def test_a_judge_that_guesses_agrees_with_nobody(client):
    chance = random.Random(2)
    plant({"a/1": lambda worth, _: worth, "b/2": lambda worth, _: worth, "c/3": lambda *_: chance.uniform(2, 8)})
    _, cards = read(client)
    assert cards["c/3"]["crowd"]["low"] < 50 < cards["c/3"]["crowd"]["high"] < cards["a/1"]["crowd"]["low"]
    assert cards["c/3"]["peers"]["high"] < cards["a/1"]["peers"]["low"]
    assert "thin evidence" in cards["a/1"]["text"] and "No clear lean" not in cards["a/1"]["text"]


def test_a_lone_judge_is_compared_with_the_crowd(client):
    plant({"partial/judge": lambda worth, maker: worth + 2.5 * (maker == "partial")})
    text = read(client)[1]["partial/judge"]["text"]
    assert "only judge" in text and "what the crowd would suggest" in text and "Leans towards partial" in text


def test_disagreements_are_shown_as_thin_and_follow_hiding_and_exclusion(client, pair):
    for _ in range(4):
        cast(*pair, "right", "contrarian")
    response, cards = read(client)
    assert [row["entry"] for name in ("loved", "scorned") for row in response.context["galleries"][name]] == [*pair][
        ::-1
    ]
    assert "Won 4 of 4 votes" in response.text and "thin evidence" in cards["acme/judge"]["text"]
    moderation.hide(pair[1])
    page = client.get("/arena/judges/").text
    assert pair[1].public_id not in page and "calico" not in page and pair[0].public_id in page
    moderation.approve(pair[1])
    set_excluded({Voter.objects.get().pk}, excluded=True)
    assert "None yet." in read(client)[0].text


@pytest.mark.django_db(transaction=True)
def test_the_card_is_written_by_a_scheduled_task_and_only_when_something_changed(client, django_assert_max_num_queries):
    assert "No scores yet" in client.get("/arena/judges/").text
    cast(make_drawing(marks={"a/1": 7}), make_drawing(marks={"a/1": 2}))
    assert "is being worked out" in client.get("/arena/judges/").text
    refit()
    housekeep()
    made_at = ReportCard.objects.get().made_at
    refresh_cards()
    assert ReportCard.objects.get().made_at == made_at
    with django_assert_max_num_queries(7):
        assert "<b>100%</b> of 1 vote that picked" in client.get("/arena/judges/").text


def test_a_fair_judge_is_seldom_accused_even_when_its_maker_has_the_best_models():
    chance, contestant, accused = np.random.default_rng(7), np.repeat(np.arange(20), 24), 0
    for _ in range(300):
        worth = np.sort(chance.normal(55, 12, 20))[contestant] + chance.normal(0, 8, 480)
        taste, noise = chance.normal(0, 2, 20)[contestant], chance.normal(0, 6, (2, 480))
        lean = judge_figures.lean(1.3 * worth - 10 + taste + noise[0], worth + noise[1], contestant, contestant >= 17)
        accused += lean.low > 0 or lean.high < 0
    assert accused / 300 < 0.09


def test_the_statistics_match_scipy():
    first, second = np.random.default_rng(8).integers(10, size=(2, 50)).astype(float)
    assert judge_figures.correlation(first, first + second).value == pytest.approx(
        stats.spearmanr(first, first + second)[0]
    )


@pytest.mark.parametrize("count", [4, 6, 10, 30])
@pytest.mark.parametrize("pearson", [0, 0.6, 0.9, 0.97])
def test_the_interval_of_a_correlation_holds_the_truth_at_small_sizes(count, pearson):
    spearman = 6 / np.pi * np.arcsin(pearson / 2)
    samples = np.random.default_rng(9).multivariate_normal([0, 0], [[1, pearson], [pearson, 1]], (400, count))
    figures = [judge_figures.correlation(*sample.T) for sample in samples]
    assert np.mean([figure.low <= spearman <= figure.high for figure in figures]) >= 0.93


def test_a_few_perfect_agreements_leave_room_for_doubt():
    six = np.arange(6.0)
    perfect = judge_figures.correlation(six, six)
    assert (perfect.value, perfect.high) == (pytest.approx(1), 1) and perfect.low < 0.7
    assert judge_figures.correlation(six, -six).high == -perfect.low
    steady = judge_figures.severity(six[:3], six[:3] + 10)
    assert steady.low < 5 < 15 < steady.high
