import math
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from scoring.svg.allowlist import ATTRIBUTES, ELEMENTS
from scoring.svg.drawing import inspect
from scoring.svg.paths import read_path
from scoring.svg.refusal import Refusal
from tests.scoring.svg.everyday import DRAWINGS
from tests.scoring.svg.helpers import svg
from tests.scoring.svg.pages import DRAWN, REFUSED
from tests.scoring.svg.test_intake import TWINS
from tests.scoring.svg.test_sanitize import PROHIBITED
from tests.scoring.svg.test_still_frame import STILLS

seeded = settings(max_examples=200, derandomize=True, deadline=None, database=None)
SEEDS = [
    *DRAWINGS.values(),
    *DRAWN.values(),
    *(page for page, _ in REFUSED.values()),
    *map(svg, PROHIBITED),
    *(svg(animated) for animated, _ in STILLS.values()),
    *(twin for twin in TWINS.values() if isinstance(twin, str)),
]
WORD = re.compile(r"[\w.#%-]+|.", re.S)
WORDS = sorted({word for seed in SEEDS for word in WORD.findall(seed)} | {"1e999", "-0", "\\0 ", "\\", "/*", "٣", ""})


@st.composite
def damaged(draw):
    """A known drawing with a few words replaced, inserted or dropped."""
    words = WORD.findall(draw(st.sampled_from(SEEDS)))
    for _ in range(draw(st.integers(0, 3))):
        index = draw(st.integers(0, len(words) - 1))
        words[index] = draw(st.sampled_from(WORDS)) + words[index] * draw(st.booleans())
    return "".join(words)


def read(raw):
    with suppress(Refusal):
        return inspect(raw)


@seeded
@given(st.binary() | st.text() | st.builds(bytes.__add__, damaged().map(str.encode), st.binary(max_size=3)))
def test_any_input_gives_a_drawing_or_a_refusal(raw):
    if drawing := read(raw):
        for markup in (drawing.safe, drawing.markup, drawing.judge_source):
            assert etree.QName(etree.fromstring(markup)).localname.lower() == "svg"
        assert all(0 < side < math.inf for side in drawing.size)


@seeded
@given(damaged())
def test_sanitizing_twice_changes_nothing(raw):
    if drawing := read(raw):
        again = inspect(drawing.safe)
        assert (again.safe, again.markup) == (drawing.safe, drawing.markup)
        assert not [finding for finding in again.findings if finding.kind in ("prohibited", "unsupported")]


@seeded
@given(st.lists(st.sampled_from(PROHIBITED), min_size=1, max_size=4), st.sampled_from(sorted(ELEMENTS)), damaged())
def test_nothing_prohibited_survives(attacks, parent, host):
    if drawing := read(host.replace("</svg>", f"<{parent}>{''.join(attacks)}</{parent}></svg>")):
        for element in etree.fromstring(drawing.safe).iter():
            assert etree.QName(element).localname in ELEMENTS
            assert {etree.QName(name).localname for name in element.attrib} <= ATTRIBUTES | {"space"}
            assert element.get("href", "")[:1] in ("", "#")
        assert not re.search(
            r"(url\(['\"]?|import ['\"]|script:|expression\()evil", drawing.safe + drawing.markup, re.I
        )


@seeded
@given(st.floats(1, 1000), st.floats(0.05, 6.2))
def test_an_arc_is_as_long_as_its_angle_says(radius, angle):
    end = f"{radius * math.cos(angle)} {radius * math.sin(angle)}"
    outline = read_path(f"M{radius} 0A{radius} {radius} 30 {int(angle > math.pi)} 1 {end}")
    assert outline.length() == pytest.approx(radius * angle, rel=0.002)
