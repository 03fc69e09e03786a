import random
from io import BytesIO

import pytest
from PIL import Image

from scoring.browser.charts import distance_to_line, expect_distinct, fit_scale
from scoring.browser.checks import check, expect
from scoring.browser.errors import Failed
from scoring.browser.geometry import Color, Point
from tests.scoring.browser.support import drawing, page


@pytest.mark.parametrize(("axis", "sign"), [("x", 1), ("y", -1)])
def test_any_linear_scale_is_recovered(axis, sign):
    rng = random.Random(1)
    for _ in range(50):
        origin, unit = rng.uniform(-500, 500), sign * rng.uniform(2, 40)
        scale = fit_scale(axis, [(value, origin + unit * value) for value in [-20, 0, 3, 3, 45]], "values")
        assert scale(100) == pytest.approx(origin + unit * 100)


@pytest.mark.parametrize(
    "marks",
    [
        pytest.param([], id="no marks"),
        pytest.param([(0, 100), (5, 100), (10, 100)], id="all in one place"),
        pytest.param([(0, 300), (5, 200), (10, 100)], id="backwards"),
        pytest.param([(0, 100), (5, 210), (10, 300)], id="one mark astray"),
    ],
)
def test_marks_off_a_scale_fail(marks):
    with pytest.raises(Failed):
        fit_scale("x", marks, "values")


@pytest.mark.parametrize(("point", "distance"), [((5, 2), 2), ((-3, -4), 5), ((13, 6), 3)])
def test_distance_is_to_the_nearest_piece(point, distance):
    line = [Point(0, 0), Point(10, 0), Point(10, 0), Point(10, 10)]
    assert distance_to_line(Point(*point), line) == pytest.approx(distance)


def test_a_failure_gives_units_and_marks_its_place(bench):
    async def on_scale(ui):
        fit_scale("x", zip([0, 5, 10], [box.left for box in await ui.boxes("bar")], strict=True), "prices")

    async def tall(ui):
        expect((await ui.boxes("bar"))[1].height, "height of the bar").at_least(300)

    bars = "".join(f'<rect data-testid="bar" x="{x}" y="100" width="20" height="100"/>' for x in (50, 165, 250))
    judgement = bench.run(drawing(bars), check(on_scale), check(tall), kind="svg")
    assert [result.message for result in judgement.checks] == [
        "the mark for 5 among the prices: expected 5 on the scale, at x = 310.0 ± 2.5 px, "
        "saw 5.5 on the scale, at x = 330.0 px",
        "height of the bar, in pixels: expected at least 300, saw 200.0 px",
    ]
    for screenshot in judgement.screenshots.values():
        picture = Image.open(BytesIO(screenshot))
        assert Color(*picture.getpixel((323, 300))).distance(Color(255, 0, 255)) < 90


def test_a_blank_page_has_no_picture_for_the_design_panel(bench):
    assert bench.run(page("<style>html { background: teal }</style>"), probe=True).screenshots == {}
    assert "presentation" in bench.run(page("."), probe=True).screenshots


def test_any_two_similar_colours_fail():
    colors = {"red": Color(200, 0, 0), "blue": Color(0, 0, 200)}
    expect_distinct(colors)
    with pytest.raises(Failed):
        expect_distinct(colors | {"crimson": Color(205, 0, 10)})
