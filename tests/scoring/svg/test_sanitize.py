import pytest

from scoring.svg import limits
from scoring.svg.drawing import read_drawing
from tests.scoring.svg.helpers import refusal_of, svg
from tests.scoring.svg.large import DOT, GROWING, PAST_A_LIMIT, each, nested

# Each hides the word "evil" where it would run or be fetched.
PROHIBITED = [
    "<script>evil()</script>",
    "<SCRIPT>evil()</SCRIPT>",
    "<metadata><script>evil()</script></metadata>",
    "<unknown><g onload='evil()'/></unknown>",
    "<h:script xmlns:h='http://www.w3.org/1999/xhtml'>evil()</h:script>",
    "<g onClick='evil()'/>",
    "<foreignObject><div>evil</div></foreignObject>",
    "<image href='data:image/png;base64,evil'/>",
    "<filter><feImage href='evil.png'/></filter>",
    "<use xlink:href='evil.svg#a'/>",
    "<use href='evil.svg#a' xlink:href='#a'/>",
    "<a href=' java&#9;script:evil()'><g/></a>",
    "<a><set attributeName='href' to='javascript:evil()'/></a>",
    "<a><animate attributeName='xlink:href' values='#a;//evil.invalid'/></a>",
    "<set attributeName='onclick' to='evil()'/>",
    "<animate attributeName='fill' values='red;url(evil.svg#a)'/>",
    "<g xml:base='//evil.invalid/'/>",
    "<g fill='URL(\"evil.svg#a\")'/>",
    "<g fill='u\\72l(evil.svg#a)'/>",
    "<g style='--a: url(evil.png); fill: var(--a)'/>",
    "<g style='background: image-set(\"evil.png\" 1x)'/>",
    "<g style='width: expression(evil())'/>",
    "<style>@\\69mport 'evil.css';</style>",
    "<style>@font-face { src: url(evil.woff) }</style>",
    "<style>@media screen { g { a { cursor: url(evil.png) } } }</style>",
    "<style>@keyframes a { to { fill: url(evil.svg#a) } }</style>",
    "<style>g { fill: ur<!-- -->l(evil.svg#a) }</style>",
]


def kinds(body):
    return [finding.kind for finding in read_drawing(svg(body)).findings]


@pytest.mark.parametrize("body", PROHIBITED)
def test_prohibited_content_is_removed_and_reported_by_line(body):
    drawing = read_drawing(f"Here:\n{svg(chr(10) + body + DOT)}")
    assert {finding.line for finding in drawing.findings if finding.kind == "prohibited"} == {3}
    assert "evil" not in drawing.safe + drawing.markup
    assert "<circle" in drawing.markup


def test_a_linked_style_sheet_is_prohibited():
    (finding,) = read_drawing(f'<?xml-stylesheet href="a.css"?>{svg(DOT)}').findings
    assert finding.kind == "prohibited"


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("<pelican/>", "unsupported"),
        ("<g wings='2'/>", "unsupported"),
        ("<g style='fil: red'/>", "unsupported"),
        ("<text>🚲</text>", "undrawable"),
        ("<g style='text-shadow: 1px 1px red'/>", "undrawable"),
        ("<g style='transform: perspective(9px)'/>", "undrawable"),
        ("<filter><feSpecularLighting/></filter>", "undrawable"),
        ("<style>@font-face { src: url(data:font/woff2;base64,AAAA) }</style>", "undrawable"),
        ("<g id='a'/><g id='a'/>", "repaired"),
        ("<g fill='url(#a)'/>", "repaired"),
        ("<g id='a'/><use xlink:href='#a'/>", "repaired"),
    ],
)
def test_other_faults_have_their_kind(body, kind):
    assert kinds(body) == [kind]


@pytest.mark.parametrize(
    "attribute",
    ['r="{radius}"', 'r="-4"', 'cx="50+20"', 'stroke="blak"', 'fill="${colour}"', 'transform="rotate(NaN)"'],
)
def test_a_value_that_hides_or_misplaces_a_shape_is_reported(attribute):
    name, value, _ = attribute.split('"')
    (finding,) = read_drawing(svg(f"<circle {attribute}/>")).findings
    assert (finding.kind, finding.what, finding.quote) == ("repaired", f"an unreadable value of {name[:-1]}", value)


@pytest.mark.parametrize(
    "body",
    [
        *(body.replace("evil", "secret") for body in PROHIBITED),
        "<secret/><g secret='' onsecret='' id='secret'/><g id='secret' fill='url(#secret2)'/><circle r='secret'/>",
        "<style>@secret {} g { secret: 1; --secret: ) }</style><set attributeName='secret'/><polygon points='secret'/>",
        "<secret xmlns='http://www.w3.org/1999/xhtml'/><style>svg { background: secret-gradient(red) }</style>",
    ],
)
def test_only_a_findings_quote_holds_text_from_the_file(body):
    findings = read_drawing(svg(body)).findings
    assert findings
    assert "secret" not in " ".join(finding.what for finding in findings)


def test_only_a_refusals_quote_holds_text_from_the_file():
    refusal = refusal_of(svg("<secret></g>"))
    assert "secret" in str(refusal)
    assert "secret" not in refusal.message


def test_harmless_mentions_are_not_faults():
    assert (
        kinds("<text>url(a) &lt;script> onload=a Ωж—</text><style>/* @import url(a); */</style><!-- <image/> -->") == []
    )


def test_a_flood_of_faults_is_bounded_and_hides_no_script():
    found = kinds(each(500, "<a{n}/><a{n}/>") + "<script/>")
    assert found == ["prohibited"] + ["unsupported"] * limits.MAX_FINDINGS


def test_a_judge_reads_the_markup_but_none_of_the_authors_notes():
    body = """<!-- SECRET --><?pi SECRET?><title>SECRET</title><metadata><a>SECRET</a></metadata>SECRET
      <style>/* SECRET */ .tail { fill: var(--fur); /* SECRET */ animation: sway 1s }
      @keyframes sway { to { r: 1 } }</style>
      <g class="tail" aria-label="SECRET" data-by="SECRET" k:by="SECRET" style="/* SECRET */ opacity: .5">
        <desc>SECRET</desc><k:note>SECRET</k:note><animate attributeName="opacity" to="1"/><text>Mi<title/>aow</text>
      </g>"""
    drawing = read_drawing("By SECRET:\n" + svg(body, 'xmlns:k="urn:SECRET"'))
    assert "SECRET" not in drawing.judge_source
    for kept in ("var(--fur)", "@keyframes sway", 'class="tail"', "<animate ", "Miaow"):
        assert kept in drawing.judge_source
    assert drawing.source.startswith("<svg") and "SECRET" in drawing.source


def test_a_judge_reads_the_pages_rules_for_the_drawing():
    drawing = read_drawing(f"<html><style>h1 {{ color: red }} body circle {{ fill: teal }}</style><h1>A</h1>{svg(DOT)}")
    assert "body circle { fill: teal; }" in drawing.judge_source
    assert "h1" not in drawing.judge_source


def test_elements_are_counted_as_written_without_the_root():
    assert read_drawing(svg(f'<!-- a --><g id="a">{DOT * 2}</g><use href="#a"/>')).elements == 4


@pytest.mark.parametrize("name", PAST_A_LIMIT)
@pytest.mark.slow
def test_each_limit_refuses(name):
    assert refusal_of(PAST_A_LIMIT[name]()).code == {"bytes": "too_large", "entities": "entities"}.get(
        name, "too_complex"
    )


@pytest.mark.parametrize("name", sorted(GROWING.keys() - {"unclosed tags"}))
@pytest.mark.slow
def test_large_drawings_inside_the_limits_are_read(name):
    make, count = GROWING[name]
    assert read_drawing(make(count)).markup.startswith("<svg")


@pytest.mark.parametrize(
    "make",
    [
        lambda extra: svg(" " * (limits.MAX_BYTES - len(svg()) + extra)),
        lambda extra: svg("<g/>" * (limits.MAX_ELEMENTS + extra)),
        lambda extra: svg(nested(limits.MAX_DEPTH - 2 + extra)),
    ],
)
def test_limits_are_exact(make):
    assert read_drawing(make(0)).findings == ()
    assert refusal_of(make(1)).code in ("too_large", "too_complex")


@pytest.mark.parametrize("name", ["nested use", "variables that multiply", "backtracking selector"])
def test_small_files_that_multiply_are_refused(name):
    assert refusal_of(PAST_A_LIMIT[name]()).code == "too_complex"
