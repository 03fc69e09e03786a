# ruff: noqa: E501  # a drawing reads best on one line
import codecs
import gzip
import json

import pytest
from PIL import ImageColor

from scoring.svg.drawing import read_drawing
from scoring.svg.machine import machine_report
from scoring.svg.refusal import Refusal
from scoring.svg.reply import without_reasoning
from tests.scoring.svg.helpers import CASES, DATA, RUN, XMLNS, difference, needs_data, opened, png_of, refusal_of, svg

EXPECTED = json.loads((CASES / "expected.json").read_text())
REFUSALS = {
    "truncated.svg": ("cut_off", "reply was cut off", "line 4"),
    "illustrator.svg": ("entities", "declares custom entities", "line 3"),
    "nbsp.svg": ("malformed", "an undefined entity", "line 4"),
    "comment-double-dash.svg": ("malformed", "two hyphens in a comment", "line 2"),
    "duplicate-attribute.svg": ("malformed", "a repeated attribute", "line 2"),
}
SHAPES = """
  <rect class="a" x="10" y="10" width="30" height="30" fill="teal"/>
  <text x="10" y="90">Vélo\xa0°</text>
  <circle cx="70" cy="50" r="20"/>
"""
CLEAN = svg(SHAPES)
INLINE = CLEAN.replace(XMLNS, "")
UNFILLED = INLINE.replace(' fill="teal"', "")
DRAFT = svg('<rect width="100" height="100" fill="red"/>' * 9)
ICON = svg('<path d="M0 0H9V9"/>')


def declared(encoding, codec=None):
    return f'<?xml version="1.0" encoding="{encoding}"?>\n{CLEAN}'.encode(codec or encoding, "xmlcharrefreplace")


def page(sheet, drawing=UNFILLED):
    return f'<!doctype html><style>{sheet}</style><body class="dark"><h1>A<br>B</h1><div id="scene">{drawing}</div>'


TWINS = {
    **{name: declared(name) for name in ("ISO-8859-1", "windows-1252", "Shift_JIS", "KOI8-R", "US-ASCII", "GBK")},
    **{name: declared(name) for name in ("UTF-16", "UTF-16LE", "UTF-16BE", "UTF-32", "UTF-32BE")},
    "big-endian mark": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "mark beats declaration": declared("ISO-8859-1", "utf-8-sig"),
    "UTF-16 in name only": declared("UTF-16", "utf-8"),
    "text ignores its declaration": declared("ISO-8859-1").decode("latin-1"),
    "space before the declaration": b"\n \t" + declared("ISO-8859-1"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "DOCTYPE of 1.0": f'<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.0//EN"\n "http://www.w3.org/TR/2001/REC-SVG-20010904/DTD/svg10.dtd">{CLEAN}',
    "drawings in comments": f"<!-- {DRAFT} -->{CLEAN.replace('<circle', '<!-- </svg> --><circle')}<!-- {DRAFT} -->",
    "prose": f"An <svg> & no <script>, from `<svg` to </svg>. The <svg>\n{CLEAN}\nSet <svg width='9'> to resize.",
    "prose about a page": f"I put CSS in a <style> block, with no <div>:\n{CLEAN}",
    "prose in another encoding": b"It\x92s here:\n" + CLEAN.encode(),
    "one line": f"Sure: ```svg {CLEAN}``` Enjoy!",
    "UTF-16 reply": f"Here:\r\n```xml\r\n{CLEAN}\r\n```".encode("utf-16"),
    "snippets": f"```\n{CLEAN}\n```\nUse it so:\n```html\n<svg width='9'>...</svg>\n```\nor\n```\n<svg width='9'>\n```",
    "second thoughts": f"```\n{DRAFT}\n```\nBetter:\n```\n{CLEAN}\n```",
    "abandoned draft": f"```\n{DRAFT[:-20]}\n```\nAgain:\n~~~\n{CLEAN}\n~~~",
    "reasoning": f"<Thinking>{DRAFT * 9} <svg a='\n```\n</Thinking>{CLEAN}",
    "reasoning without its opening tag": f"Try {DRAFT[:-6] * 9}</think>\n{CLEAN}",
    "reasoning afterwards": f"Here.\n{CLEAN}\n<reflection>{DRAFT}</reflection>",
    "page": f"<html><script>a = '{DRAFT}'</script><img src=a.png>{ICON}{INLINE}{ICON}</html>",
    "page in a reply": f"Save it:\n```html\n{page('.a { fill: teal }')}\n```\nDone.",
    "page in Latin-1": f"<html><meta charset=iso-8859-1>{INLINE}".encode("latin-1"),
    "page in HTML's spelling": page("", INLINE.replace("viewBox", "viewbox").replace("é\xa0", "&eacute;&nbsp;").replace("°", "&deg;")),
    "page selectors": page("body.dark h1 + #scene > svg .a { fill: teal } rect.a { fill: red } p rect { fill: red }"),
    "page variables": page(":root { --a: red } #scene { --a: teal } svg rect { fill: var(--a) }"),
    "page animation": page(".a { animation: a 1s both } @keyframes a { to { fill: teal } }"),
    "page layout": page("@import 'a.css'; body { margin: 9px } svg { width: 80vw; height: 90px; transform: translate(-50%, -50%) }", INLINE),
    "nested": svg(f'<svg viewBox="0 0 100 100">{SHAPES}</svg>'),
    "prefix": CLEAN.replace("<", "<s:").replace("<s:/", "</s:").replace("xmlns", "xmlns:s"),
    "descriptions": svg(f'<title>A</title><desc>B</desc><g data-a="1" aria-label="C" role="img" xml:lang="en">{SHAPES}</g>'),
    "Figma": svg(
        f'<g clip-path="url(#clip0_1_2)" fill="black" style="mix-blend-mode:normal">{SHAPES}</g>'
        '<defs><clipPath id="clip0_1_2"><rect width="100" height="100" fill="white"/></clipPath></defs>',
        'width="100" height="100" viewBox="0 0 100 100" fill="none"',
    ),
    "Illustrator": svg(
        '<switch><foreignObject requiredExtensions="http://ns.adobe.com/AdobeIllustrator/10.0/" width="1" height="1">'
        f'<i:aipgfRef/></foreignObject><g i:extraneous="self">{SHAPES}</g></switch><i:aipgf><![CDATA[eJz]]></i:aipgf>',
        'xmlns:i="&amp;ns_ai;" xmlns:x="ns_extend;" x="0px" y="0px" viewBox="0 0 100 100" enable-background="new 0 0 100 100"',
    ),
    "Inkscape": svg(
        '<k:namedview/><defs><k:path-effect id="e"/></defs><flowRoot/><g k:label="a" solid-color="#000" style="line-height:1.25;'
        f"font-variant-caps:normal;-inkscape-font-specification:'A, B';shape-padding:0;marker:none\">{SHAPES}</g>",
        'xmlns:k="http://www.inkscape.org/namespaces/inkscape" width="210mm" height="210mm" viewBox="0 0 100 100"',
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", EXPECTED)
def test_each_case_has_its_outcome(name):
    raw = (CASES / name).read_bytes()
    if EXPECTED[name]["outcome"] == "refused":
        refusal, (code, cause, line) = refusal_of(raw), REFUSALS[name]
        assert (refusal.code, cause in str(refusal), line in str(refusal)) == (code, True, True)
        return
    picture = opened(png_of(raw, 1024))
    for x, y, colour in EXPECTED[name]["pixels"]:
        assert picture.getpixel((x, y)) == pytest.approx(ImageColor.getrgb(colour), abs=2)


@pytest.mark.parametrize("name", TWINS)
def test_a_file_saved_another_way_gets_its_twins_picture_and_score(name):
    clean, png = png_of(CLEAN), png_of(TWINS[name])
    assert difference(png, clean, levels=2) == 0
    assert machine_report(read_drawing(TWINS[name]), png) == machine_report(read_drawing(CLEAN), clean)


@pytest.mark.parametrize(
    ("raw", "code", "says"),
    [
        (b"", "empty", "empty"),
        (codecs.BOM_UTF8 + b" \r\n", "empty", "empty"),
        (b"\x89PNG\r\n\x1a\n" + CLEAN.encode(), "not_svg", "PNG"),
        (b"%PDF-1.7", "not_svg", "PDF"),
        (b"\xff\xd8\xff\xe0", "not_svg", "JPEG"),
        (gzip.compress(CLEAN.encode(), mtime=0), "not_svg", "SVGZ"),
        ("I cannot draw, not even with <svg> tags.", "no_drawing", "no <svg> element"),
        (CLEAN.replace("<", "&lt;"), "no_drawing", "escaped"),
        (f"<think>{CLEAN}</think>", "no_drawing", "reasoning"),
        (f"<think>\n{CLEAN}", "cut_off", "still reasoning"),
        (f"<think>{DRAFT}</think>\n{CLEAN[:-9]}", "cut_off", "line 5"),
        (f"```\n{DRAFT}\n```\nBetter:\n```\n{CLEAN[:-9]}", "cut_off", "line 9"),
        (svg(ICON + "<g>")[:-6], "cut_off", "cut off"),
        ("<svg xmlns", "cut_off", "cut off"),
        (f"<think>\r\n\r\n</think>\r\n```\r\n{CLEAN.replace('Vélo', 'A & B')}\r\n```", "malformed", "line 7"),
        (CLEAN.encode("latin-1"), "malformed", "line 3 is not UTF-8"),
        (declared("klingon", "utf-8"), "malformed", "klingon"),
        (f'{CLEAN}\n<circle r="1"/></svg>', "malformed", "line 6"),
        (f'<!DOCTYPE svg SYSTEM "a.dtd">{CLEAN}', "doctype", "line 1"),
        (f'Here:\n<!DOCTYPE svg [\n<!ENTITY a "b">]>{svg("&a;")}'.encode("utf-16"), "entities", "line 3"),
        (svg(root='viewBox="0 0 0 0"'), "unrenderable", "line 1"),
        (svg(root='width="1e99" height="1"'), "unrenderable", "line 1"),
    ],
)
def test_a_refusal_names_its_cause(raw, code, says):
    refusal = refusal_of(raw)
    assert refusal.code == code
    assert says in str(refusal)


def test_reasoning_is_stripped_from_any_reply():
    assert without_reasoning('<think>{"a": 1}</think>\n{"a": 2}') == '{"a": 2}'
    assert without_reasoning("Hm.</think>Yes") == "Yes"
    assert without_reasoning('{"comment": "<think> harder"}') == '{"comment": "<think> harder"}'


@needs_data
def test_the_gate_on_real_replies():
    outcomes = {}
    for path in RUN.glob("generations/*/*/*.raw.txt"):
        verdict = RUN / "validation" / path.relative_to(RUN / "generations").with_suffix("").with_suffix(".json")
        try:
            prohibited = any(finding.kind == "prohibited" for finding in read_drawing(path.read_bytes()).findings)
            ours = "prohibited" if prohibited else "valid"
        except Refusal as refusal:
            ours = refusal.code
        key = (*json.loads(verdict.read_text())["reasons"], ours)
        outcomes[key] = outcomes.get(key, 0) + 1
    assert outcomes == {
        ("valid",): 675,
        ("css-url", "valid"): 5,
        ("render-failed", "valid"): 8,
        ("not-xml", "malformed"): 7,
        ("forbidden-tag:script", "prohibited"): 1,
    }


@needs_data
def test_malformed_real_pelicans_are_refused_by_line():
    """Two more of the files are not XML as a whole, but are replies around a well-formed drawing."""
    refusals = []
    for path in DATA.glob("pelicans/*/*.svg"):
        try:
            read_drawing(path.read_bytes())
        except Refusal as refusal:
            refusals.append((refusal.code, "on line " in str(refusal)))
    assert refusals == [("malformed", True)] * 2
