"""Whose failure it is, and what is kept of it."""

import asyncio
import io
import json

import pytest
from PIL import Image

from scoring.browser import tab
from scoring.browser.checks import check, together
from scoring.browser.errors import JudgeFault
from scoring.browser.judge import open_judge
from scoring.browser.judgement import Judgement
from tests.scoring.browser.support import drawing, make_task, page


@check
async def clicks(ui):
    await ui.click("go")
    await ui.text("go").equals("Go")


@check
async def looks(ui):
    await ui.text("go").equals("Go")


def button(code):
    return page(f'<button data-testid="go" onclick="{code}">Go</button>')


@pytest.mark.parametrize(
    ("code", "seen"),
    [
        ("alert('hi')", "alert('hi')"),
        ("confirm('sure?')", "confirm('sure?')"),
        ("location = 'https://elsewhere.invalid/'", "navigate"),
        ("location = 'about:blank'", "navigate"),
        ("location.reload()", "navigate"),
        ("window.open('about:blank')", "one open"),
        ("const all = []; for (;;) all.push(new Array(1e6).fill(0.5))", "memory"),
    ],
)
def test_misbehaviour_fails_that_check_alone(bench, code, seen):
    failed, passed = bench.run(button(code), clicks, looks).checks
    assert seen in failed.seen
    assert passed.passed


def test_an_endless_loop_fails_that_check_alone(bench, monkeypatch):
    monkeypatch.setattr(tab, "CPU_SECONDS", 1)
    failed, passed = bench.run(button("for (;;);"), clicks, looks).checks
    assert "compute" in failed.seen
    assert passed.passed


@pytest.mark.slow
def test_an_endless_loop_on_loading_fails_the_gate(bench, monkeypatch):
    monkeypatch.setattr(tab, "CPU_SECONDS", 1)
    judgement = bench.run(page("<script>for (;;);</script>"), probe=True)
    assert (judgement.specified, judgement.gates[0].passed, judgement.strict) == (0, False, False)


@pytest.mark.slow
@pytest.mark.parametrize("event", ["beforeunload", "pagehide"])
def test_an_endless_loop_on_leaving_fails_the_check(bench, monkeypatch, event):
    monkeypatch.setattr(tab, "CPU_SECONDS", 1)

    async def reloads(ui):
        await ui.click("go")
        await ui.reload()

    assert bench.run(button(f"window.on{event} = () => {{ for (;;); }}"), check(reloads)).specified == 0


def test_waiting_is_not_computing(bench, monkeypatch):
    monkeypatch.setattr(tab, "CPU_SECONDS", 1)

    @bench.passes(button(""))
    async def starved(ui):
        await asyncio.sleep(2.2)
        await ui.text("go").equals("Go")


def test_typed_arrays_are_capped_too(bench):
    @bench.passes(button("try { new Uint8Array(2 ** 31 - 2 ** 24) } catch { this.textContent = 'Refused' }"))
    async def hog(ui):
        await ui.click("go")
        await ui.text("go").equals("Refused")


@pytest.mark.parametrize(
    "code", ["location.hash = 'a'", "history.pushState(0, '', '/b')", "document.forms[0].requestSubmit()"]
)
def test_staying_on_the_page_is_not_navigation(bench, code):
    assert bench.run(button(code) + "<form></form>", clicks).specified == 1


def test_a_failed_check_keeps_its_evidence(bench):
    judgement = bench.run(button("this.textContent = 'Gone'"), clicks, looks)
    failed = judgement.checks[0]
    assert (failed.what, failed.expected, failed.seen) == ("text of go", "'Go'", "'Gone'")
    assert failed.steps == ["open /", "click go"]
    assert list(judgement.screenshots) == ["clicks"]
    assert Image.open(io.BytesIO(judgement.screenshots["clicks"])).size == (1280, 800)
    restored = Judgement.model_validate(json.loads(json.dumps(judgement.model_dump())))
    assert (restored.checks, restored.gates, restored.specified) == (judgement.checks, judgement.gates, 0.5)


def test_a_check_that_trips_on_what_it_read_fails(bench):
    async def first_row(ui):
        return (await ui.texts("row"))[0]

    async def next_row(ui):
        next(iter(await ui.texts("row")))

    async def follows_no_link(ui):
        await ui.goto(await ui.attr("go", "href"))

    async def at_once(ui):
        await together(first_row(ui))

    assert bench.run(button(""), *map(check, [first_row, next_row, follows_no_link, at_once])).specified == 0


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
def test_mistakes_in_a_check_are_not_the_artifacts(bench):
    async def unknown_key(ui):
        await ui.press("NoSuchKey")

    async def unawaited(ui):
        ui.text("go").equals("Stop")

    async def unawaited_condition(ui):
        if ui.visible("go"):
            return

    for steps in [unknown_key, unawaited, unawaited_condition]:
        with pytest.raises(JudgeFault, match=steps.__name__):
            bench.run(button(""), check(steps))


def test_a_browser_that_dies_is_the_judges_fault(bench):
    async def judge_while_it_dies():
        async with open_judge() as judge:

            async def interrupted(ui):
                await judge.browser.close()
                await ui.click("go")

            await judge.judge(make_task(check(interrupted)), button(""), probe=False)

    with pytest.raises(JudgeFault):
        bench.wait(judge_while_it_dies())


def test_gates_and_critical_checks_decide_a_strict_pass(bench):
    def failed_gates(source, **fields):
        judgement = bench.run(source, **fields)
        assert not judgement.strict
        return {gate.name: gate.detail for gate in judgement.gates if not gate.passed}

    assert failed_gates(button(""), hooks={"go": "", "stop": ""}) == {"has the hooks": "Missing: stop."}
    offline = failed_gates(page("<script>fetch('https://api.invalid/a').catch(() => {})</script>"))
    assert offline == {"stays offline": "Asked for https://api.invalid/a."}
    assert list(failed_gates(page('<img src="https://cdn.invalid/a.png">'))) == ["stays offline"]
    assert "well-formed" in failed_gates(drawing("<g>"), kind="svg")["loads"]
    assert bench.run(button("this.remove()"), clicks, looks).strict
    assert not bench.run(button("this.remove()"), check(clicks.run, critical=True), looks).strict
