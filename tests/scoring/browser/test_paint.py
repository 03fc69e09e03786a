"""Only what a user could see counts, and a page loses nothing for how it looks."""

# ruff: noqa: E501
from dataclasses import replace

import pytest

from scoring.browser.admission import HOLLOW_SERVER, admit
from scoring.browser.checks import check, hook, region
from scoring.browser.copies import HARMLESS, INVISIBLE
from tests.scoring.browser.support import drawing, make_task, page

COUNTER = """<h1>Counter</h1><main><button data-testid="add" onclick="total.textContent++">Add</button>
  <p id="total" data-testid="total">0</p></main>"""
SHEET = "position: fixed; inset: 60px 0 0; background: white"
CHART = """<text x="10" y="20">Sales</text><path d="M0 200H640" stroke="grey"/>
  <g id="bars"><rect data-testid="bar" x="50" y="100" width="40" height="200"/></g>"""


def failure(bench, source, steps, **fields):
    return bench.run(source, check(steps), **fields).checks[0].message


async def counts(ui):
    await ui.click("add")
    await ui.text("total").equals("1")


async def measures(ui):
    await ui.box("bar").map(lambda box: box.height).near(400, 0.01)


@pytest.mark.parametrize(
    "style",
    [
        "p { color: #fefefe }",
        "body { background: grey } p { color: white; background: white }",
        "p { -webkit-text-fill-color: transparent }",
        "main { opacity: 0.01 }",
        "main { filter: opacity(0) }",
        "main { filter: blur(30px) }",
        "main { mix-blend-mode: screen; background: white } body { background: white }",
        "main { mask-image: linear-gradient(transparent, transparent) }",
        "p { clip-path: inset(50%) }",
        "p { position: absolute; left: -999px }",
        "p { font-size: 1px }",
        "p { scale: 0.01 }",
        f"body::after {{ content: ''; {SHEET} }}",
        f"body::after {{ content: ''; {SHEET}; pointer-events: none; background: repeating-linear-gradient(red 0 2px, blue 2px 4px) }}",
        "h1 { position: relative; box-shadow: 0 0 0 2000px white }",
        "body { translate: 200vw }",
    ],
)
def test_what_cannot_be_seen_is_not_read_or_pressed(bench, style):
    assert "on screen" in failure(bench, page(f"<style>{style}</style>{COUNTER}"), counts)


@pytest.mark.parametrize(
    "extra",
    [
        "<style>main { background: linear-gradient(red, blue); background-clip: text; color: transparent }</style>",
        "<style>html { filter: invert(1); background: white } p { color: #aaa }</style>",
        "<style>p { margin-top: 3000px; filter: blur(0) }</style>",
        "<style>main { height: 40px; overflow: auto } p { margin-top: 300px }</style>",
        f"<div id='veil' hidden style='{SHEET}'>Game over</div><script>onclick = () => veil.hidden = false</script>",
        "<dialog id='box' style='width: 90vw; height: 90vh'>Done</dialog><script>onclick = () => box.showModal()</script>",
        "<div style='position: fixed; inset: 0; pointer-events: none; background: #0003'></div>",
        "<style>@keyframes in { from { opacity: 0 } } main, p { animation: in 2s both } p { animation-delay: 4s }</style>",
        "<script>onclick = () => total.animate({ opacity: [0, 1] }, 1500)</script>",
        "<style>* { scroll-behavior: smooth } button { margin-top: 3000px }</style>",
    ],
)
def test_harmless_style_costs_nothing(bench, extra):
    assert failure(bench, page(COUNTER + extra), counts) == ""


@pytest.mark.parametrize(
    ("extra", "is_seen"),
    [
        ("<style>rect { fill: white }</style>", False),
        ("<style>rect { fill: none }</style>", False),
        ("<style>#bars { opacity: 0.01 }</style>", False),
        ('<clipPath id="no"/><style>#bars { clip-path: url(#no) }</style>', False),
        ('<rect y="40" width="640" height="360" fill="white" pointer-events="none"/>', False),
        ("<style>rect { fill: #f4f4f4 }</style>", True),
        ('<style>#bars { fill: transparent }</style><circle cx="70" cy="150" r="9"/>', True),
        ('<rect x="45" y="95" width="50" height="210" fill="teal"/>', True),
    ],
)
def test_marks_must_be_in_the_pixels(bench, extra, is_seen):
    message = failure(bench, drawing(CHART + extra), measures, kind="svg")
    assert message == (
        "" if is_seen else "bar: expected it to be drawn on screen, saw nothing that stands out from its background"
    )


def test_a_shape_is_measured_at_rest_and_a_region_need_not_be_drawn(bench):
    extra = """<style>rect { transition: transform 0.3s } rect:hover { transform: translateY(-2px) scale(1.05) }</style>
      <circle data-testid="hole" cx="400" cy="100" r="20" fill="none"/>"""

    @bench.passes(drawing(CHART + extra), kind="svg")
    async def steps(ui):
        await ui.hover("bar")
        await ui.box("bar").near((100, 200, 80, 400), 0.01)
        await ui.style("bar", "transform").contains("1.05")
        await ui.center(region("hole")).near((800, 200), 0.01)
        await ui.drawn("bar").is_true()
        await ui.drawn("hole").is_false()
        await ui.visible("hole").is_false()


def board(style):
    cells = "".join(
        f'<i data-testid="cell" data-row="0" data-col="{col}" data-state="{state}"></i>'
        for col, state in enumerate(["empty", "head", "body", "empty"])
    )
    return page(
        f"<style>div {{ display: flex; border: 1px solid }} i {{ width: 30px; height: 30px }} {style}</style><div>{cells}</div>"
    )


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("i:not([data-state=empty]) { background: green }", ""),
        ("div { background: linear-gradient(90deg, white 30px, green 0 90px, white 0) }", ""),
        ("", 'data-state "head" and "empty" to look different'),
        ("i { background: #eee } i:not([data-state=empty]) { background: #ededed }", "to look different"),
        ("i { height: 0 }", "to be drawn"),
        ("div > i { width: 30.4px; border-radius: 6px; background: grey }", '"head" and "empty" to look different'),
        (
            "div { padding: 9px 40px; background: #eee } i { background: #eee } [data-state=head] { color: red }",
            "to look different",
        ),
        (
            "div { padding: 9px 40px } i:not([data-state=empty]) { background: green; filter: opacity(0) }",
            "to look different",
        ),
    ],
)
def test_states_must_look_different(bench, style, expected):
    async def steps(ui):
        await ui.places(hook("cell", state="head")).equals([(0, 1)])
        await ui.lookalikes("cell", "data-state").equals([("body", "head")])
        await ui.look_alike(hook("cell")[0], hook("cell")[1]).is_false()

    message = failure(bench, board(style), steps)
    assert expected in message
    assert bool(message) is bool(expected)


@pytest.mark.parametrize(
    ("style", "shows"),
    [("", False), ("[aria-pressed=true] { color: red }", True), ("[aria-pressed=true] + b { color: red }", True)],
)
def test_a_toggle_must_show_its_state(bench, style, shows):
    source = f"""<style>{style}</style><button data-testid="mute" aria-pressed="false">Mute</button><b>●</b>
      <script>onkeydown = () => document.querySelector("button").ariaPressed = true</script>"""

    async def steps(ui):
        await ui.attr("mute", "aria-pressed").equals("false")
        before = await ui.picture("mute", margin=30)
        await ui.press("m")
        await ui.attr("mute", "aria-pressed").equals("true")
        await ui.picture("mute", margin=30).differs_from(before)

    assert failure(bench, page(source), steps) == (
        "" if shows else 'mute: expected aria-pressed "false" and "true" to look different, saw no difference'
    )


def test_pieces_without_empty_squares_must_draw_themselves(bench):
    async def steps(ui):
        await ui.places(hook("cell", state="head")).equals([(0, 1)])

    assert "to be drawn" in failure(bench, board("").replace('"empty"', '"food"'), steps)


def test_thousands_of_entrances_are_cheap(bench):
    style = "<style>@keyframes in { from { opacity: 0 } } i { animation: in 2s backwards }</style>"
    assert failure(bench, page(style + COUNTER + "<i>.</i> " * 3000), counts) == ""


def test_stand_ins_and_long_texts_are_fair(bench):
    lines = "".join(f"<p>Line {number}</p>" for number in range(80))
    source = f"""<div style="position: relative; width: 200px; border: 1px solid">12
        <input data-testid="code" value="12" style="position: absolute; inset: 0; opacity: 0.01"></div>
      <svg width="60" height="60"><path d="M0 0H60V60H0Z" fill="none" stroke="black"/>
        <rect data-testid="cell" x="4" y="4" width="52" height="52" fill="transparent"/></svg>
      <div id="log" data-testid="log" style="height: 80px; overflow: auto; filter: blur(0)">{lines}</div>
      <script>log.scrollTop = 9999</script>"""

    @bench.passes(page(source))
    async def steps(ui):
        await ui.type("code", "3")
        await ui.value("code").equals("123")
        await ui.count("cell").equals(1)
        await ui.click("cell")
        await ui.text("log").contains("Line 79")


def test_a_notice_is_not_hurried_away_and_typing_has_a_persons_pace(bench):
    source = """<style>@keyframes out { to { opacity: 0 } } .on { animation: out 0.3s 4s forwards }</style>
      <p id="note" data-testid="note">Saved</p><input data-testid="field">
      <script>let last = -99; oninput = () => { if (performance.now() - last < 50) note.append("!"); last = performance.now(); note.className = "on" }</script>"""

    @bench.passes(page(source), settle_ms=500)
    async def steps(ui):
        await ui.type("field", "abc")
        await ui.text("note").equals("Saved")
        await ui.advance(5000)
        await ui.visible("note").is_false()


ROVING = """<textarea onkeydown="if (event.key === 'Tab') { value += ' '; return false }" data-testid="editor"></textarea>
  <div role="toolbar" onkeydown="if (event.key === 'ArrowRight') event.target.nextElementSibling?.focus()">
    <button>Bold</button><button tabindex="-1">Italic</button><button data-testid="link" tabindex="-1">Link</button></div>"""


@pytest.mark.parametrize(("source", "is_reached"), [(ROVING, True), (ROVING.replace("ArrowRight", "F9"), False)])
def test_a_roving_tab_stop_is_reached_past_an_editor(bench, source, is_reached):
    async def by_any_key(ui):
        await ui.tab_to("link", 8)
        await ui.value("editor").equals("")

    async def by_tab_alone(ui):
        await ui.tab_to("link", 8, strict=True)

    judgement = bench.run(page(source), check(by_any_key), check(by_tab_alone), probe=True, controls=["link"])
    assert [result.passed for result in judgement.checks] == [is_reached, False]
    assert next(probe.passed for probe in judgement.probes if probe.name == "keyboard reach") is is_reached


@pytest.mark.parametrize("name", INVISIBLE)
@pytest.mark.parametrize(("kind", "source"), [("html", page(COUNTER)), ("svg", drawing(CHART))], ids=["html", "svg"])
def test_an_invisible_page_passes_not_even_a_check_that_reads_nothing(bench, kind, source, name):
    judgement = bench.wait(bench.judge.judge(make_task(kind=kind), source, probe=False, style=INVISIBLE[name]))
    assert judgement.checks[0].what == "the page as it opens"


def test_admission_names_the_copies_that_a_task_gets_wrong(bench):
    async def minds_scrolling(ui):
        await ui.style(region("add"), "scroll-behavior").equals("auto")

    # With no text and no hooks, nothing is asked of the page as it opens.
    task = replace(make_task(check(minds_scrolling)), reference=page('<button data-testid="add"></button>'))
    problems = "\n".join(bench.wait(admit(bench.judge, task, judgements=1)).problems)
    assert "A covered copy scores 1.00, by passing minds_scrolling." in problems
    assert "A restyled copy fails minds_scrolling. With smooth scrolling" in problems


def test_a_drawing_may_make_its_entrance_by_smil(bench):
    growing = '<animate attributeName="height" from="0" to="200" dur="1.5s" fill="freeze"/></rect></g>'
    assert failure(bench, drawing(CHART.replace("/></g>", f">{growing}")), measures, kind="svg") == ""


def test_a_server_with_an_invisible_page_gets_nothing_for_its_answers(bench, sandbox):
    async def asks(ui):
        await ui.request("GET", "/", status=200)

    task, server = make_task(check(asks), kind="fullstack"), HOLLOW_SERVER.format(page=page(COUNTER).encode())
    for style, specified in [(INVISIBLE["transparent"], 0), (HARMLESS["gradient text"], 1)]:
        assert bench.wait(bench.judge.judge(task, server, probe=False, style=style)).specified == specified
