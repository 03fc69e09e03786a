# ruff: noqa: E501  # a drawing reads best on one line
"""Which moment of an animation the picture shows, and how a drawing without a size is framed."""

import pytest

from scoring.svg.drawing import read_drawing
from tests.scoring.svg.helpers import difference, png_of, svg

LOOP = 'dur="2s" repeatCount="indefinite"'
HOLD = 'dur="2s" fill="freeze"'


def ball(attributes="", inside=""):
    return f'<circle id="ball" cx="30" cy="30" r="20" {attributes}>{inside}</circle>'


def smil(name, timing, attributes="", tag="animate"):
    return ball(attributes, f'<{tag} attributeName="{name}" {timing}/>')


def css(rule, frames):
    return f"<style>circle {{ {rule} }} @keyframes a {{ {frames} }}</style>{ball()}"


def moved(x, y=0):
    return ball(f'transform="translate({x} {y})"')


STILLS = {
    "fade in": (smil("opacity", f'to="1" begin="3s" {HOLD}', 'opacity="0"'), ball()),
    "fade out": (smil("opacity", f'to="0" {HOLD}'), ""),
    "not held": (smil("opacity", 'from="0" to="1" dur="1s"'), ball()),
    "set": (smil("visibility", 'to="visible" begin="1s"', 'visibility="hidden"', "set"), ball()),
    "on a click": (smil("opacity", f'to="0" begin="click" {HOLD}'), ball()),
    "by": (smil("cx", f'by="40" {HOLD}'), moved(40)),
    "by reference": (ball() + f'<animate href="#ball" attributeName="cx" to="70" {HOLD}/>', moved(40)),
    "the later wins": (ball("", '<set attributeName="fill" to="red" begin="2s"/><set attributeName="fill" to="blue"/>'), ball('fill="red"')),
    "only geometry": (smil("r", f'values="20;9;20" {LOOP}').replace(' r="20"', ""), ball()),
    "twinkle": (smil("opacity", f'values="0;1;0" {LOOP}', 'opacity="0"'), ball()),
    "blink": (smil("opacity", f'values="0;0;1;0" keyTimes="0;.9;.95;1" {LOOP}'), ""),
    "loop replaces": (smil("transform", f'type="translate" values="9 9;20 20" {LOOP}', 'transform="scale(2)"', "animateTransform"), moved(9, 9)),
    "loop adds": (smil("transform", f'type="translate" values="9 9;0 0" additive="sum" {LOOP}', 'transform="translate(20)"', "animateTransform"), moved(29, 9)),
    "rides across": (smil("transform", f'type="translate" from="-80" to="120" {LOOP}', "", "animateTransform"), moved(20)),
    "motion": (ball("", f'<animateMotion path="M0 0Q0 40 40 40" {HOLD}/>'), moved(40, 40)),
    "motion path": ('<path id="p" d="M40 9h9"/>' + ball("", f'<animateMotion {LOOP}><mpath href="#p"/></animateMotion>'), moved(40, 9)),
    "CSS forwards": (css("opacity: 0; animation: 1s ease 2s forwards a", "100% { opacity: 1; transform: translateX(40px) }"), moved(40)),
    "CSS longhands": (css("animation-name: b, a; animation-duration: 1s; animation-fill-mode: both", "to { cx: 70px }"), moved(40)),
    "CSS from only": (css("animation: a 1s both", "from { opacity: 0; transform: scale(0) }"), ball()),
    "CSS reverse": (css("animation: a 1s reverse forwards", "from { fill: red } to { fill: blue }"), ball('fill="red"')),
    "CSS there and back": (css("animation: a 1s 2 alternate both", "from { fill: red } to { fill: blue }"), ball('fill="red"')),
    "CSS not held": (css("animation: a 1s", "to { opacity: 0 }"), ball()),
    "CSS variable": (css("--x: 40px; animation: a 1s forwards", "to { translate: var(--x) }"), moved(40)),
    "CSS head start": (css("animation: a 4s -1s linear infinite", "0% { translate: 0px } to { translate: 80px }"), moved(20)),
    "CSS pulse": (css("opacity: 0; animation: a 1s infinite", "50% { opacity: 1 }"), ball()),
    "CSS rides across": (css("animation: a 9s infinite", "from { transform: translateX(-80px) } to { transform: translateX(120px) }"), moved(20)),
    "CSS draws itself": (
        css("stroke: red; stroke-width: 9; stroke-dasharray: 200; stroke-dashoffset: 200; animation: a 1s infinite", "to { stroke-dashoffset: 0 }"),
        ball('stroke="red" stroke-width="9"'),
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", STILLS)
def test_the_still_frame(name):
    animated, still = map(svg, STILLS[name])
    assert read_drawing(animated).animated
    assert difference(png_of(animated), png_of(still), levels=8) < 0.003


@pytest.mark.parametrize(
    "root", ["", 'width="100%" height="100%"', 'viewBox="none"', 'style="width: 60px; height: 60px"']
)
def test_a_drawing_without_a_size_is_framed_around_its_content(root):
    body = '<rect width="100%" height="100%" fill="gold"/>' + ball()
    assert difference(png_of(svg(body, root)), png_of(svg(body, 'viewBox="0 0 60 60"'))) == 0


def test_the_viewbox_decides_when_one_side_is_a_percentage():
    assert png_of(svg(ball(), 'width="100%" height="400" viewBox="0 0 100 50"')) == png_of(
        svg(ball(), 'viewBox="0 0 100 50"')
    )
