# ruff: noqa: E501  # a drawing reads best on one line
"""Ten times the drawing may cost ten times the work, but not a hundred. Work is counted, so a busy machine is no matter."""

import random
import sys
import tracemalloc

import pytest

from scoring.svg.allowlist import ATTRIBUTES, PROPERTIES
from scoring.svg.drawing import inspect
from scoring.svg.geometry import Geometry, shapes_of
from scoring.svg.tree import deserialize
from tests.scoring.svg.helpers import svg
from tests.scoring.svg.large import DOT, GROWING, each

BYTES_PER_CALL = 30  # copying or scanning this much costs about as much as a call
COUNT, LENGTH = 2, 1_000

# Ways to make a value long.
FILLERS = {
    "letters": lambda length: "a" * length,
    "digits": lambda length: "0 0 100 100." + "0" * length,
    "one number": lambda length: "1." + "0" * length,
    "spaces": lambda length: "1" + " " * length,
    "list": lambda length: ("0." + "1" * 47 + ";") * (length // 50),
    "numbers": lambda length: ("0." + "1" * 47 + " ") * (length // 50),
    "functions": lambda length: ("rotate(0." + "1" * 40 + ")") * (length // 50),
}
MANY = (
    '<text>a</text><circle r="1" style="rotate:{n}deg"/>'
    '<path d="M0 0h9" pathLength="1" vector-effect="non-scaling-stroke" filter="blur(1px)"/>'
)
COPIES = '<use href="#a" style="--a:{n}" color="#{n:06}"/>'
# Places from which one long attribute is inherited, copied or read by many elements.
PLACES = {
    "root": lambda long, count: svg(each(count, MANY), long),
    "group": lambda long, count: svg(f"<g {long}>{each(count, MANY)}</g>"),
    "viewport": lambda long, count: svg(f"<svg {long}>{each(count, MANY)}</svg>"),
    "symbol": lambda long, count: svg(f'<symbol id="s" {long}>{DOT}</symbol>' + '<use href="#s"/>' * count),
    "used group": lambda long, count: svg(f'<g id="s"><g {long}>{DOT}</g></g>' + '<use href="#s"/>' * count),
    "filter": lambda long, count: svg(f'<filter id="f" {long}>{"<feDisplacementMap/>" * count}</filter><circle r="1" filter="url(#f)"/>'),
    "animation": lambda long, count: svg(f'<circle id="a" r="var(--a)"><animate attributeName="r" values="1;2" dur="1s" fill="freeze" {long}/></circle>' + each(count, COPIES)),
    "motion": lambda long, count: svg(f'<circle id="a" r="var(--a)"><animateMotion values="1 1;2 2" dur="1s" fill="freeze" {long}/></circle>' + each(count, COPIES)),
}  # fmt: skip
KNOWN = [
    ("animation", "keyTimes", "list"),
    ("group", "dominant-baseline", "letters"),
    ("group", "stroke-dasharray", "digits"),
    ("viewport", "viewBox", "digits"),
    ("used group", "transform", "functions"),
    ("symbol", "width", "one number"),
]
TWO_WAYS = {
    "text between sets": lambda length, count: svg(f"<text>{('a' * (length // count) + '<set/>') * count}</text>"),
    "inline style of a copy": lambda length, count: svg(f'<g id="a" style="display:{"a" * length}">{DOT}</g>' + each(count, COPIES)),
    "colour under a function": lambda length, count: svg(f"<style>* {{ fill: rgb(0 0 0.{'0' * length}) }}</style>" + each(count, '<g color="#{n:06}"/>')),
    "comment openers": lambda length, count: svg(f"<style><![CDATA[{'a' * length} {'<!-- ' * count}]]></style>"),
    "page colour": lambda length, count: f"<html><style>div {{ background: {'a' * length} }}</style>{'<div>a</div>' * count}{svg(DOT)}",
    "page script": lambda length, count: f"<html>{svg(DOT * count)}<script>const a = '{'a' * length}'; {'b.title = f(a);' * count}</script>",
}  # fmt: skip


def work(raw):
    """The lesser of two counts: the interpreter's own chores, such as growing a table, can fall inside either."""
    return min(count_work(raw) for _ in range(2))


def count_work(raw):
    """Calls, plus the bytes that are allocated between them and the text that is handed to our own functions."""
    total = 0

    def count(frame, event, _):
        nonlocal total, before
        now, peak = tracemalloc.get_traced_memory()
        total += 1 + max(0, peak - before) / BYTES_PER_CALL
        if event == "call" and frame.f_code.co_name in ("numbers", "pixels", "tokenize", "read_path", "read_transform"):
            total += len(frame.f_locals[frame.f_code.co_varnames[0]] or "") / BYTES_PER_CALL
        tracemalloc.reset_peak()
        before = now

    before = 0
    tracemalloc.start()
    sys.setprofile(count)
    try:
        drawing = inspect(raw)
        shapes_of(Geometry(deserialize(drawing.markup)), drawing.size)  # as the machine checks do
    finally:
        sys.setprofile(None)
        tracemalloc.stop()
    return total


def assert_linear(make):
    """If length and count multiply, growing both costs more than growing one and then the other."""
    small, longer, more, both = (work(make(LENGTH * a, COUNT * b)) for a, b in [(1, 1), (10, 1), (1, 10), (10, 10)])
    assert max(longer, more) < 12 * small
    one_copy_each = 9 * LENGTH * 9 * COUNT / BYTES_PER_CALL
    assert both - longer - more + small < one_copy_each / 2


def generated(seed):
    choose = random.Random(seed).choice
    return choose(sorted(PLACES)), choose(sorted((ATTRIBUTES | PROPERTIES) - {"id"})), choose(sorted(FILLERS))


@pytest.mark.parametrize(
    ("place", "name", "filler"),
    [*KNOWN, *(pytest.param(*generated(seed), marks=[pytest.mark.slow] * (seed >= 4)) for seed in range(40))],
)
def test_a_long_value_is_not_paid_for_by_each_element(place, name, filler):
    def make(length, count):
        value = FILLERS[filler](length)
        is_free = name in ATTRIBUTES and f" {name}=" not in PLACES[place]("", 0).replace("viewBox", "")
        return PLACES[place](f'{name}="{value}"' if is_free else f'style="{name}:{value}"', count)

    assert_linear(make)


@pytest.mark.parametrize("name", TWO_WAYS)
def test_long_text_is_not_paid_for_by_each_element(name):
    assert_linear(TWO_WAYS[name])


@pytest.mark.parametrize("name", sorted(GROWING.keys() - {"unclosed tags"}))
def test_ten_times_as_much_is_about_ten_times_the_work(name):
    make, _ = GROWING[name]
    assert work(make(50)) < 12 * work(make(5))
