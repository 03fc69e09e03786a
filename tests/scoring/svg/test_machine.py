import json
import random
from dataclasses import asdict

import pytest

from scoring.svg.drawing import read_drawing
from scoring.svg.machine import CHECKS, machine_report
from scoring.svg.pixels import is_blank, measure
from scoring.svg.refusal import Refusal
from tests.scoring.svg.helpers import DATA, XMLNS, needs_data, png_of, svg

WHEELS = "".join(
    f'<circle cx="{x}" cy="65" r="{r}" fill="none" stroke="#333"/>' for x in (28, 72) for r in (2, 6, 12, 18)
)
RIDER = f'{WHEELS}<ellipse cx="50" cy="35" rx="16" ry="10" fill="#ddd"/><path d="M62 28l25 3-22 6z" fill="orange"/>'
SKY = '<linearGradient id="g" y2="1"><stop stop-color="blue"/><stop offset="1" stop-color="gold"/></linearGradient>'
BACKDROP = SKY + '<rect x="-500" width="2000" height="100%" fill="url(#g)"/>'
EMPTY = {"pixels": 3, "viewport": 2, "canvas": 2, "complexity": 2}


def report_of(raw):
    return machine_report(read_drawing(raw), png_of(raw, 1024))


def lost(raw):
    return {check.key: check.maximum - check.points for check in report_of(raw).checks if check.points < check.maximum}


def test_a_good_drawing_has_all_twenty_points():
    report = report_of(svg(BACKDROP + RIDER))
    assert (report.total, report.blank) == (20, False)
    assert [check["key"] for check in json.loads(json.dumps(asdict(report)))["checks"]] == [rule.key for rule in CHECKS]


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        (svg(), EMPTY),
        (svg(BACKDROP), EMPTY),
        (svg(BACKDROP, 'viewBox="0 0 100 57"'), EMPTY),
        (svg(BACKDROP + '<rect y="70" width="100" height="30" fill="green"/>'), EMPTY),
        (svg('<rect x="2" y="2" width="96" height="96" rx="3" fill="teal"/>'), EMPTY),
        (svg(f'<g opacity="0">{RIDER}</g>'), EMPTY),
        (svg(f'<g transform="translate(200)">{RIDER}</g>'), EMPTY),
        (svg(BACKDROP + '<circle cx="50" cy="50" r="1"/>'), {"pixels": 3, "canvas": 2, "complexity": 2}),
        (svg(f'<g transform="scale(.03)">{RIDER}</g>'), {"pixels": 3, "canvas": 2}),
        (svg(f'{BACKDROP}<g transform="translate(-70)">{RIDER}</g>'), {"viewport": 2, "complexity": 1}),
        (svg(RIDER + '<path d="M9 9h.1v.1"/>' * 3000), {"complexity": 1}),
        (svg(RIDER + "<script/>"), {"clean": 2}),
        (svg(RIDER + "<pelican/>"), {"clean": 1}),
        (svg('<image href="pelican.png"/>'), EMPTY | {"sanitizes": 2, "clean": 2}),
        (svg(RIDER).replace(XMLNS, ""), {"technical": 1}),
        (svg(RIDER + '<path d="M1 1L"/>'), {"technical": 1}),
        (svg(RIDER + '<use xlink:href="#a"/>').replace(XMLNS, ""), {"technical": 2}),
        (svg(RIDER + '<text y="9">🚲</text>', 'width="100" height="100" viewBox="?"'), {}),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, dict) else "",
)
def test_each_fault_loses_its_own_points(raw, expected):
    assert lost(raw) == expected


def test_lost_points_are_explained():
    details = {
        check.key: check.detail for check in report_of(svg(f"{RIDER}\n<script/>", 'viewBox="0 0 200 200"')).checks
    }
    assert details["clean"] == "Removed: a script (<script>) on line 2."
    assert details["canvas"].endswith("of the canvas; full points need 50%.")


def test_blank_means_nothing_but_a_backdrop():
    assert is_blank(png_of(svg()))
    assert is_blank(png_of(svg(BACKDROP, 'viewBox="0 0 100 57"'), 512))
    assert not is_blank(png_of(svg('<rect x="9" y="9" width="9" height="9"/>')))


def test_the_quick_blank_check_agrees_with_the_whole_measurement():
    generator, answers = random.Random(1), set()
    for _ in range(60):
        x, y, width, height = (generator.choice([0, 0.3, 1, 20, 27, 60, 100]) for _ in range(4))
        fill = generator.choice(["#000", "#fafafa", "url(#g)"])
        body = f'{SKY}<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"/>'
        view = generator.choice(["100 100", "100 57", "30 100"])
        png = png_of(svg(body, f'viewBox="0 0 {view}"'), generator.choice([3, 100, 515]))
        assert is_blank(png) == measure(png).blank
        answers.add(is_blank(png))
    assert answers == {True, False}


@needs_data
@pytest.mark.slow
def test_real_pelicans_score_well():
    totals = {}
    for path in DATA.glob("pelicans/*/*.svg"):
        try:
            totals[path.name, path.parent] = report_of(path.read_bytes()).total
        except Refusal:
            continue
    assert len(totals) == 63
    assert [name for (name, _), total in totals.items() if total < 18] == ["gemini-1.5-pro-001.svg"]  # four shapes
