import random
from datetime import date, timedelta
from itertools import combinations
from types import SimpleNamespace

import pytest

from leaderboard.boards.charts import FONT_SIZE, Rectangle, cost_chart, release_chart
from leaderboard.boards.tally import Estimate
from submissions.models import Contestant
from submissions.share.lettering import width_of


def row(number, score, cost=None, released=None, maker="acme"):
    model = f"{maker}/model-{number}" + "-long" * (number % 7)
    contestant = Contestant(pk=number, name=model, model=model, released=released)
    return SimpleNamespace(contestant=contestant, name=model, cost=cost, score=Estimate(score, score - 2, score + 2))


def box_of(label):
    width = width_of(label.text, FONT_SIZE)
    left = label.x - width * {"start": 0, "middle": 0.5, "end": 1}[label.anchor]
    return Rectangle(left + 0.1, label.y - 11, left + width - 0.1, label.y + 3)


@pytest.mark.parametrize("seed", range(24))
def test_axes_fit_and_labels_never_collide(seed):
    chance = random.Random(seed)
    days, powers, points = chance.choice([0, 20, 400, 40_000]), chance.choice([0, 0.3, 3, 9]), chance.choice([0, 9, 90])
    rows = [
        row(
            number,
            score=95 - chance.uniform(0, points),
            cost=chance.choice([0, 1, 1, 1]) * 10 ** -chance.uniform(1, 1 + powers),
            released=date(2026, 6, 3) - timedelta(chance.randint(0, days)),
            maker=chance.choice("abcdefghij"),
        )
        for number in range(chance.choice([1, 3, 30, 300]))
    ]
    for layout in [*cost_chart(rows).layouts, *release_chart(rows).layouts]:
        dots = [Rectangle(dot.x - 5, dot.y - 5, dot.x + 5, dot.y + 5) for dot in layout.dots]
        labels = list(map(box_of, layout.labels))
        assert len(dots) == len(rows) and all(map(layout.area.holds, dots + labels))
        assert not any(one.meets(other) for one, other in combinations(labels, 2))
        assert not any(label.meets(dot) for label in labels for dot in dots)
        assert 1 <= len(layout.across) <= layout.frame.most_ticks and 2 <= len(layout.up) <= 8
        assert int(layout.up[-1][1]) - int(layout.up[0][1]) <= points + 15


def test_each_maker_has_a_line_through_its_records():
    rows = [
        row(7, 80, released=date(2026, 1, 1)),
        row(14, 60, released=date(2025, 6, 1), maker="other"),
        row(21, 50, released=date(2025, 1, 1)),
        row(28, 40, released=date(2025, 9, 1)),
        row(35, 30),
    ]
    chart = release_chart(rows)
    wide = chart.layouts[0]
    at = {dot.datum.score.value: f"{dot.x},{dot.y}" for dot in wide.dots}
    assert dict(wide.lines) == {1: f"{at[50]} {at[80]}", 2: at[60]}
    assert (chart.makers, chart.left_out, len(wide.labels)) == ([(1, "acme"), (2, "other")], 1, 4)
    assert cost_chart(rows) is None
