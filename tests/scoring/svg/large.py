# ruff: noqa: E501  # a drawing reads best on one line
"""Drawings past each limit, and drawings that grow until they nearly reach one."""

from scoring.svg import limits
from tests.scoring.svg.helpers import svg

DOT = '<circle r="1"/>'


def each(count, template):
    return "".join(template.format(n=n, next=n + 1) for n in range(count))


def styled(sheet, body=DOT):
    return svg(f"<style>{sheet}</style>{body}")


def nested(depth, body=DOT):
    return "<g>" * depth + body + "</g>" * depth


def tenfold_uses(levels, attributes=""):
    groups = each(levels, '<g id="g{next}">' + f'<use href="#g{{n}}" {attributes}/>' * 10 + "</g>")
    return svg(f'<defs><circle id="g0" r="1"/>{groups}</defs><use href="#g{levels}"/>')


PAST_A_LIMIT = {
    "bytes": lambda: svg(" " * limits.MAX_BYTES),
    "elements": lambda: svg("<g/>" * 100_000),
    "attributes": lambda: svg("<g " + each(40_000, 'a{n}="" ') + "/>"),
    "depth": lambda: svg(nested(limits.MAX_DEPTH)),
    "depth past the parser's own": lambda: svg(nested(50_000)),
    "entities": lambda: '<!DOCTYPE svg [<!ENTITY a0 "a">' + each(30, '<!ENTITY a{next} "&a{n};&a{n};">') + "]>" + svg("&a30;"),
    "nested use": lambda: tenfold_uses(20),
    "chained use": lambda: svg(each(5_000, '<use id="u{n}" href="#u{next}"/>')),
    "circular use": lambda: svg(f'<g id="a">{DOT * 4_000}<g id="b">' + '<use href="#a"/>' * 4_000 + "</g></g>").replace("<g", '<use href="#b"/><g', 1),
    "use with variables": lambda: tenfold_uses(4, 'style="--a: 1"').replace('<circle id="g0" r="1"/>', f'<path id="g0" d="M0 0{"h1" * 9_000}"/>'),
    "variables that multiply": lambda: styled("* { --v0: red;" + each(25, "--v{next}: var(--v{n}) var(--v{n});") + "fill: var(--v25) }"),
    "chained variables": lambda: styled("* {" + each(5_000, "--v{n}: var(--v{next});") + "fill: var(--v0) }"),
    "selectors": lambda: styled(each(25_000, ".a{n}{{fill:red}}")),
    "selector length": lambda: styled("g " * 100_000 + "{ fill: red }"),
    "nested selectors": lambda: styled("&amp; &amp; &amp; &amp; { " * 25 + "fill: red" + "}" * 25),
    "backtracking selector": lambda: styled("a " + "g " * 20 + "circle { fill: red }", nested(60)),
    "sibling selector": lambda: styled("a ~ * ~ * ~ * { fill: red }", DOT * 5_000),
    ":has selector": lambda: styled(":has(:has(:has(:has(a)))) { fill: red }", nested(60, DOT * 500)),
    "rules times elements": lambda: styled(each(1_000, "[a{n}] {{ fill: red }}"), DOT * 9_000),
    "declarations times elements": lambda: styled("* {" + "fill: red;" * 2_000 + "}", DOT * 9_000),
    "long value times elements": lambda: styled(f"* {{ d: path('M0 0{'h1' * 50_000}') }}", "<path/>" * 9_000),
    "keyframes times elements": lambda: styled("* { animation: a 1s infinite } @keyframes a {" + each(99, "{n}% {{ opacity: 0 }}") + "}", DOT * 9_000),
    "attributes on a page": lambda: "<html><p " + each(60_000, "a{n} ") + f">{svg(DOT)}",
    "depth of a page": lambda: "<div>" * 90_000 + svg(DOT),
    "nested functions": lambda: f"<html>{svg(DOT)}<script>{'(()=>{a;b;c;' * 30_000}{'})()' * 30_000}",
    "CSS brackets": lambda: styled("a { fill: " + "(" * 200_000 + "}"),
}  # fmt: skip

# The largest count keeps each just inside the limits.
GROWING = {
    "shapes": (lambda n: svg(each(n, '<circle cx="{n}" cy="5" r="2" fill="#c33"/>')), 9_900),
    "inline styles": (lambda n: svg(each(n, '<circle r="2" style="fill:#{n:06};stroke-width:1.{n}px"/>')), 7_500),
    "classes": (lambda n: styled(each(n, ".a{n}{{fill:#{n:06}}}"), each(n, '<circle class="a{n}" r="2"/>' * 4)), 1_990),
    "variables": (lambda n: styled(":root{" + each(n, "--a{n}:red;") + "}", each(n, '<circle fill="var(--a{n})"/>')), 8_000),
    "modern colours": (lambda n: svg(each(n, '<circle r="2" fill="oklch(.6 .1 {n})"/>')), 9_900),
    "CSS transforms": (lambda n: svg(each(n, '<circle r="2" style="transform:rotate({n}deg)"/>')), 9_000),
    "one long path": (lambda n: svg(f'<path d="M0 0{"c1 2 3 4 5 6" * n}"/>', root=""), 42_000),
    "uses": (lambda n: svg(f'<g id="g">{DOT * 8}</g>' + each(n, '<use href="#g" x="{n}"/>')), 4_900),
    "animations": (lambda n: svg(each(n, '<circle><animate attributeName="r" to="{n}" dur="1s" fill="freeze"/></circle>')), 4_900),
    "text": (lambda n: svg(f"<text>{'<tspan>a</tspan><set/> b' * n}</text>"), 4_900),
    "long keyTimes": (lambda n: svg(f'<circle id="a" r="var(--a)"><animate attributeName="r" values="1;2" dur="1s" fill="freeze" keyTimes="{"0;" * 20 * n}"/></circle>' + each(n, '<use href="#a" style="--a:{n}"/>')), 6_000),
    "long inherited value": (lambda n: svg(f'<g dominant-baseline="{"a" * 35 * n}">{"<text>a</text>" * n}</g>'), 9_900),
    "long viewBox": (lambda n: svg(f'<svg viewBox="0 0 1 1.{"0" * 15 * n}">' + '<g style="rotate:1deg"/>' * n + "</svg>"), 9_900),
    "script": (lambda n: f"<html>{svg(DOT)}<p id=p></p><script>{'p.style.top = f(1);' * n}</script>", 20_000),
    "broken CSS": (lambda n: styled("a {" + "b c " * n + "}"), 120_000),
    "comments": (lambda n: svg("<!-- a -->" * n + DOT), 50_000),
    "prose": (lambda n: "An <svg> or `<svg` <!-- <think> <![CDATA[ " * n + "\n" + svg(DOT), 12_000),
    "unclosed tags": (lambda n: '<svg a="' * n, 60_000),
    "drafts": (lambda n: f"<think>a</think>\n```\n{svg(DOT)}\n```\n" * n, 4_000),
    "blank lines": (lambda n: "a" + " \n" * n + svg(DOT) + " " * n, 160_000),
    "page": (lambda n: "<html><style>p + p, circle { fill: red }</style>" + "<p>a &amp; b</p>" * n + svg(DOT), 30_000),
}  # fmt: skip
