# ruff: noqa: E501  # a drawing reads best on one line
"""Small drawings, each with one thing that plain resvg or a careless sanitizer gets wrong. Chromium is the reference."""

from tests.scoring.svg.helpers import svg


def box(attributes="", inside=""):
    return f'<rect x="20" y="30" width="50" height="30" {attributes}>{inside}</rect>'


def styled(sheet, body=None):
    return f"<style>{sheet}</style>{body or box()}"


def line(attributes, y=50):
    return f'<path d="M10 {y}H90" fill="none" stroke="teal" stroke-width="16" {attributes}/>'


def label(attributes, text="Wave"):
    return f'<text x="10" y="60" font-size="30" font-family="Arial" {attributes}>{text}</text>'


def gradient(name, colour):
    return f'<linearGradient id="{name}"><stop stop-color="{colour}"/><stop offset="1" stop-color="gold"/></linearGradient>'


def effect(primitives):
    return f'<filter id="f">{primitives}</filter>' + box('fill="teal" filter="url(#f)"')


def displaced(attributes):
    return (
        '<filter id="f" x="-1" y="-1" width="3" height="3" color-interpolation-filters="sRGB">'
        '<feFlood flood-color="#f00" result="map"/>'
        f'<feDisplacementMap in="SourceGraphic" in2="map" xChannelSelector="R" yChannelSelector="G" {attributes}/>'
        "</filter>"
    ) + box('filter="url(#f)"')


ROW = "<g>" + "".join(f'<rect class="k{n}" x="{n * 25}" y="20" width="20" height="60"/>' for n in range(4)) + "</g>"
DOT = '<circle id="dot" cx="25" cy="50" r="20" fill="var(--c, navy)"/>'
ARROW = '<marker id="m" refX="1" refY="1" orient="auto-start-reverse"><path d="M0 0L2 1L0 2" fill="context-stroke"/></marker>'
CLIP = '<clipPath id="c"><circle cx="45" cy="45" r="18"/></clipPath>'

COLOURS = [
    "rebeccapurple",
    " ReD",
    " #0a58",
    " #00aa5580",
    " rgb(200 30 30 / 50%)",
    " rgba(10%, 50%, 90%, .6)",
    " rgb(20.5, 300, -4)",
    "\n    hsl(30deg 100% 50%)",
    " hsla(.5turn, 80%, 40%, 70%)",
    " hsl(200 60 40)",
    " hwb(120 10% 20%)",
    " lab(50% 60 -40)",
    "\n    lch(60 70 30)",
    " oklab(.6 -.1 .1)",
    " oklch(70% .15 140 / .8)",
    " oklch(.7 .4 20)",
    " color(display-p3 .2 .7 .4)",
    "\n    color(srgb 1 .5 0)",
    " color-mix(in srgb, red 30%, blue)",
    " color-mix(in oklch, gold, teal 60%)",
    "\n    color-mix(in srgb, red, transparent)",
    " color-mix(in hsl longer hue, red, blue)",
    " light-dark(teal, red)",
    "\n    hsl(calc(100 + 50) 80% calc(20% * 2))",
    " rgb(from teal g r b)",
    " oklch(from orange calc(l - .2) c h)",
    "\n    hsl(from red calc(h + 120) s l / .5)",
    " currentcolor",
    " color-mix(in srgb, currentColor, white)",
    " transparent",
    "\n    bleu",
    " #12",
    " rgb(1, 2)",
    " NONE",
    " inherit",
    " initial",
    " unset",
]
SELECTORS = [
    "rect:nth-child(2n)",
    " rect:last-child",
    " rect:not(.k1)",
    " :is(.k0, .k2)",
    " :where(.k1)",
    " .k1 ~ rect",
    " .k1 + rect",
    "\n    g > .k3",
    " rect:nth-of-type(3)",
    " [class^=k]:nth-last-child(-n+2)",
    " g:has(.k2)",
    " :root .k0",
    " rect:hover",
    " .k0, :nonsense",
    "\n    rect::before",
    " RECT",
    " svg *",
]
TRANSFORMS = [
    "transform: translate(10px, 20px) rotate(20deg); ",
    "transform: translateX(20%) scaleY(1.4)",
    "\n    transform: rotate(.1turn); transform-origin: center",
    "transform: scale(.5); transform-origin: right bottom",
    "\n    transform: rotate(90deg); transform-box: fill-box; transform-origin: 50% 50%",
    "\n    transform: translate(50%, 100%); transform-box: fill-box",
    "transform: scale(1.5); transform-box: fill-box",
    "\n    transform: skew(20deg, 5deg)",
    "transform: matrix(1, .2, 0, 1, 5, 0)",
    "transform: translate3d(1em, 5px, 0)",
    "\n    transform: rotateY(60deg)",
    "transform: translate(calc(10px + 10%))",
    "rotate: 20deg; translate: 20px -10px; scale: 90%",
    "\n    transform: rotate(30)",
    "transform: rotate(30deg, 50, 50)",
    "transform: translate(20, 20)",
    "transform: none",
    "\n    transform-origin: 45px 45px",
    "transform-origin: top; rotate: z -10deg",
    "-webkit-transform: scale(.5)",
]
FILTERS = [
    "blur(3px)",
    " drop-shadow(8px 8px 0 rgb(0 0 0 / 60%))",
    " drop-shadow(red 8px 8px)",
    " grayscale(100%)",
    "\n    hue-rotate(.25turn) brightness(1.5)",
    " url(#gone)",
    " url(#gone) invert(1)",
    " nonsense(2)",
]
BACKGROUNDS = [
    "skyblue",
    " no-repeat oklch(.8 .1 200)",
    " linear-gradient(navy, gold)",
    "\n    linear-gradient(to top right, red, blue 30%, lime)",
    " linear-gradient(100deg, red 40%, blue 40% 60%, transparent)",
    "\n    radial-gradient(gold, navy)",
    " radial-gradient(circle at 20% 30%, white, teal 60%) red",
]

BODIES = {
    **{f"colour {c.strip()}": f'<g fill="green" color="brown">{box(f"fill={c.strip()!r}")}</g>' for c in COLOURS},
    **{f"selector {s.strip()}": styled(f"{s} {{ fill: orange }}", ROW) for s in SELECTORS},
    **{t.strip(): box(f'transform="rotate(-15)" style="{t.strip()}"') for t in TRANSFORMS},
    **{f"filter {f.strip()}": box(f'fill="teal" style="filter: {f.strip()}"') for f in FILTERS},
    "specificity": styled("#a { fill: red } rect.b { fill: blue }", box('id="a" class="b" fill="lime"')),
    "important": styled("rect { fill: red !important }", box('style="fill: blue"')),
    "invalid value yields": styled("rect { fill: red; fill: bleu; stroke: blue; stroke-width: 9; stroke-width: thick }"),
    "upper case": styled("rect { FILL: RED; Stroke: Blue; STROKE-WIDTH: 8PX; stroke-linejoin: ROUND }"),
    "comments and CDATA": styled("<![CDATA[ /* a > b */ svg > rect { fill: /* no */ red } ]]>"),
    "broken rule": styled("rect { fill red; stroke: blue; stroke-width: 9 } } g { fill: lime }"),
    "import with a semicolon": styled("@import url('https://fonts.invalid/css?w=4;7'); rect { fill: red }"),
    "nesting": styled("g { fill: blue; .k1 { fill: red } &amp; > .k2 { fill: lime } }", ROW),
    "layers": styled("@layer a, b; @layer b { rect { fill: red } } @layer a { .k1 { fill: blue } }", ROW),
    "media": styled(
        "@media screen and (min-width: 10px) { .k0 { fill: red } } @media print { .k1 { fill: red } }"
        "@media (prefers-color-scheme: dark) { .k2 { fill: red } } @media (width >= 9px) { .k3 { fill: red } }",
        ROW,
    ),
    "media attribute": '<style media="print">rect { fill: red }</style>' + box(),
    "supports": styled("@supports (fill: red) { .k0 { fill: red } } @supports not (fill: red) { .k1 { fill: red } }", ROW),
    "variables": styled(":root { --a: red; --b: var(--a); --w: 4px } rect { --x: 1; stroke: var(--b); stroke-width: calc(var(--w) * 3) }"),
    "variables inherit": styled("g { --c: red } .k1 { --c: blue } rect { fill: var(--c) }", ROW),
    "variable fallbacks": box('fill="var(--a, var(--b, rgb(0, 128, 0)))"'),
    "variable in a function": box('style="--h: 200; --rgb: 200, 0, 0; fill: hsl(var(--h) 80% 40%); stroke: rgba(var(--rgb), .9); stroke-width: 9"'),
    "variable missing": styled("svg { fill: green } rect { fill: red; fill: var(--no) }"),
    "variable cycle": box('style="--a: var(--b); --b: var(--a); fill: var(--a, teal)"'),
    "variable case": box('style="--A: red; --a: blue; fill: var(--A)"'),
    "variable through use": f'<defs>{DOT}</defs><use href="#dot" style="--c: red"/><use href="#dot" x="50"/>',
    "variable through nested use": f'<defs><g style="--c: lime">{DOT}</g><use id="u" href="#dot"/></defs><use href="#u"/><g style="--c: red"><use href="#u" x="50"/></g>',
    "variable in a stop": styled(":root { --c: red }", gradient("g", "var(--c)") + box('fill="url(#g)"')),
    "variable in geometry": '<circle cx="50" cy="50" r="var(--r)" style="--r: 30px"/>',
    "registered variable": styled("@property --c { syntax: '*'; inherits: true; initial-value: red } rect { fill: var(--c) }"),
    "geometry in CSS": styled("circle { r: 30px; cx: 50%; cy: 40px } rect { width: 9px; rx: 4px }", "<circle/>" + box('fill="red"')),
    "path in CSS": styled("path { d: path('M10 10H90V90Z') }", "<path/>"),
    "units": '<rect x="1rem" y="5mm" width="calc(50% + 10px)" height="30PT"/>',
    "ellipse with one radius": '<ellipse cx="50" cy="50" rx="30"/>',
    "opacity": box('opacity="50%"') + line('stroke-opacity="calc(1 / 4)"', 80),
    "group fill-box": '<g style="transform-box: fill-box; transform-origin: center; rotate: 90deg"><path d="M10 40q20-40 40 0a20 10 20 0 1 40 20z" transform="translate(0 9)"/></g>',
    "origin attribute": box('transform="scale(.5)" transform-origin="center"'),
    "units in the transform attribute": box('transform="translate(20px, 20px) rotate(10deg)"'),
    "blend mode": box('fill="cyan"') + styled("path { mix-blend-mode: multiply }", line("").replace("teal", "yellow")),
    "repeated id": gradient("g", "red") + gradient("g", "blue") + box('fill="url(#g)"'),
    "quoted references": gradient("é b", "red") + box("fill='URL( \"#é b\" )'") + line("style=\"fill: url('#%C3%A9%20b')\"").replace("H90", "H90V90"),
    "missing paint": box('fill="url(#no)"') + line('style="stroke: url(#no) red"', 80),
    "missing clip, mask and marker": box('clip-path="url(#no)" mask="url(#no)" marker-end="url(#no)"'),
    "reference to the wrong kind": '<g id="g"/>' + box('clip-path="url(#g)" mask="url(#g)" filter="url(#g)" fill="url(#g) red"'),
    "missing template": gradient("g", "red").replace(" id", ' href="#no" id') + box('fill="url(#g)"') + '<use href="#no"/>',
    "circular use": f'<g id="g">{box()}<use href="#g" y="35"/></g>',
    "clip in CSS": CLIP + styled("rect { clip-path: url(#c) }"),
    "clip shape circle": box('style="clip-path: circle(40%)"'),
    "clip shape ellipse": box('style="clip-path: ellipse(20px 30% at left top) view-box"').replace("20px 30%", "60px 70%"),
    "clip shape inset": box('style="clip-path: inset(5px 20% round 9px)"'),
    "clip shape polygon": box('style="clip-path: polygon(0 0, 100% 0, 50% 100%)"'),
    "mask": '<mask id="m"><circle cx="45" cy="45" r="18" fill="white"/></mask>' + box('mask="url(#m)"'),
    "alpha mask": '<mask id="m" style="mask-type: alpha"><circle cx="45" cy="45" r="18"/></mask>' + box('mask="url(#m)"'),
    "pattern": '<pattern id="p" width="25" height="25" patternUnits="userSpaceOnUse"><rect width="12.5" height="25"/></pattern>' + box('fill="url(#p)"'),
    "markers": ARROW + '<path d="M30 50H70" stroke="red" stroke-width="12" style="marker: url(#m)"/>',
    "symbol": '<symbol id="s" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></symbol><use href="#s" width="60" height="60"/>',
    "switch": f'<switch><rect width="99" height="99" systemLanguage="xx"/>{box()}<circle r="99"/></switch>',
    "link": f'<a href="#top" fill="red">{box()}</a>',
    "nested svg": f'<svg x="10" width="60" height="60" viewBox="30 30 30 30" opacity=".5">{box()}</svg>',
    "nested svg transform": f'<svg transform="translate(20 20)">{box()}</svg>',
    "pathLength": line('pathLength="4" stroke-dasharray="1"') + '<g stroke-dasharray="75 100"><circle cx="50" cy="50" r="35" pathLength="100" fill="none" stroke="red" stroke-width="9"/></g>',
    "negative radius": '<circle cx="50" cy="50" r="-20"/>' + box('rx="-9"'),
    "path error": '<path d="M10 10H90V90 L oops 10 90"/><polygon points="0 50 40 90 0 90 7"/>',
    "display and visibility": styled(".k0 { display: none } g { visibility: hidden } .k0, .k2 { visibility: visible }", ROW),
    "paint order": box('stroke="red" stroke-width="16" style="paint-order: stroke"'),
    "displacement": displaced('scale="30"'),
    "negative displacement": displaced('scale="-30"'),
    "displacement in box units": displaced('scale=".4"').replace("<feFlood", '<feFlood x="-1" y="-1" width="3" height="3"').replace('id="f"', 'id="f" primitiveUnits="objectBoundingBox"'),
    "drop shadow": '<filter id="f" width="2" height="2"><feDropShadow dx="12.5" dy="12.5" stdDeviation="0" flood-color="hsl(0deg 90% 40%)"/></filter>' + box('filter="url(#f)"'),
    "list of filters": '<filter id="o" width="2"><feOffset dx="12.5"/></filter>' + effect("<feOffset dy='0'/>").replace("url(#f)", "url(#f) url(#o) opacity(.5)"),
    "lighter": effect('<feFlood flood-color="red"/><feComposite in2="SourceGraphic" operator="lighter"/>'),
    "coloured light": effect('<feDiffuseLighting lighting-color="#864"><feDistantLight elevation="60"/></feDiffuseLighting>'),
    "translucent displacement map": displaced('scale="30"').replace("#f00", "#f008"),
    "filter function on a line": line('style="filter: drop-shadow(0 12.5px 0 red)"'),
    "filter function on a thick stroke": box('stroke="red" stroke-width="25" style="filter: brightness(.5)"'),
    "symbol with a size": '<symbol id="s" viewBox="0 0 2 2" x="9" width="40" height="40"><circle cx="1" cy="1" r="1"/></symbol><use href="#s"/>',
    "selectors stop at a use": styled("defs circle { fill: red } g circle { stroke: gold; stroke-width: 9 }", f'<defs><g id="g">{DOT}</g></defs><use href="#g"/><use href="#dot" x="50"/>'),
    "use about its own centre": f'<defs>{DOT}</defs><use href="#dot" x="20" style="transform-box: fill-box; transform-origin: center; rotate: 90deg"/>',
    "spaces and junk in lengths": '<circle cx="50," cy=" 50 " r="30px "/>',
    "unreadable points": '<polygon points="10,10 90,10 50,90 Z"/>',
    "text": label('font-weight="650"'),
    "font shorthand": label("style=\"font: italic 2rem/1.2 'Helvetica', sans-serif\""),
    "default font": label("").replace('font-family="Arial"', ""),
    "baseline from a group": f'<g dominant-baseline="hanging">{label("")}</g>',
    "upper-case text": label('style="text-transform: uppercase"', "a<tspan fill='red'>b</tspan>c"),
    "link in text": label("", "a<a href='#x' fill='red'>b</a><title>no</title>c"),
    "shadow without units": box('filter="drop-shadow(25 12.5 0 red)"'),
    "inherited overflow of a marker": '<g overflow="visible"><marker id="m" overflow="inherit"><circle r="4" fill="red"/></marker></g><path d="M20 20L60 60" stroke="teal" stroke-width="5" marker-end="url(#m)"/>',
    "origin of a gradient": '<linearGradient id="g" gradientUnits="userSpaceOnUse" gradientTransform="scale(.3)" transform-origin="center"><stop stop-color="red"/><stop offset="1" stop-color="blue"/></linearGradient><rect width="100" height="100" fill="url(#g)"/>',
    "origin of a pattern": '<pattern id="p" patternUnits="userSpaceOnUse" width="50" height="50" patternTransform="scale(2)" transform-origin="25 12.5"><rect width="25" height="25"/></pattern><rect width="100" height="100" fill="url(#p)"/>',
    "long transform": box(f'transform="{"rotate(.5) " * 40}"'),
    "text on a path": '<path id="p" d="M10 90L90 10"/>' + label("", '<textPath href="#p">Wave</textPath>').replace('x="10" y="60" ', ""),
}  # fmt: skip
ROOTS = {
    **{f"background {b.strip()}": f'viewBox="0 0 100 100" style="background: {b.strip()}"' for b in BACKGROUNDS},
    "background of an offset viewBox": 'viewBox="-50 -50 200 200" style="background-color: gold"',
    "percentage size": 'width="100%" height="100%" viewBox="0 0 100 50"',
    "physical size": 'width="2in" height="25.4mm"',
    "size in points": 'width="100pt" height="100pt" viewBox="0,0,100,100"',
    "one side": 'width="300" viewBox="0 0 100 50"',
    "size unlike the viewBox": 'width="200" height="100" viewBox="30 0 30 100"',
    "slice": 'width="200" height="100" viewBox="0 0 100 100" preserveAspectRatio="xMinYMin slice"',
    "stretched": 'width="200" height="100" viewBox="0 0 100 100" preserveAspectRatio="none"',
    "unreadable viewBox": 'width="100" height="100" viewBox="0 0 50"',
    "content past the edge": 'viewBox="30 35 20 10"',
    "root style": 'viewBox="0 0 100 100" opacity=".5" fill="red"',
    "root transform": 'viewBox="0 0 100 100" style="transform: scaleX(-1)"',
}
DRAWINGS = {
    **{name: svg(body) for name, body in BODIES.items()},
    **{name: svg(box(), root) for name, root in ROOTS.items()},
    "root background in a sheet": svg(styled("svg { --sky: gold; background: var(--sky) }")),
    "non-scaling stroke": svg(
        line('vector-effect="non-scaling-stroke" transform="scale(.5)"'), 'width="128" height="128" viewBox="0 0 50 50"'
    ),
}
