import json

import pytest

from scoring.svg.drawing import read_drawing
from scoring.svg.render import Canvas, render
from scoring.svg.saved_reply import reply_in
from tests.scoring.svg.helpers import difference, opened, png_of, refusal_of, svg
from tests.scoring.svg.pages import ART, BOX_STYLES, DRAWN, REFUSED, UNCLEAR, boxes, page, staged
from tests.scoring.svg.test_browser import in_chromium

SIDE = 400
REPLY = "Here:\n```svg\n" + svg('<circle r="9"/>') + "\n```"
DRAFT = svg("<rect/>" * 9)
SAVED = {
    "chat": {"choices": [{"message": {"role": "assistant", "content": REPLY, "reasoning": DRAFT}}, {"text": DRAFT}]},
    "responses": {
        "text": {"format": {"type": "text"}},
        "output": [
            {"type": "reasoning", "content": [{"type": "reasoning_text", "text": DRAFT}]},
            {"type": "message", "content": [{"type": "output_text", "text": REPLY}]},
        ],
    },
    "Anthropic": {"content": [{"type": "thinking", "thinking": DRAFT}, {"type": "text", "text": REPLY}]},
    "Gemini": {"candidates": [{"content": {"parts": [{"text": DRAFT, "thought": True}, {"text": REPLY}]}}]},
    "Ollama": {"message": {"role": "assistant", "content": REPLY, "thinking": DRAFT}},
    "batch": {"response": {"status_code": 200, "body": {"choices": [{"message": {"content": REPLY}}]}}},
    "llm": {"model": "m", "prompt": DRAFT, "response": REPLY, "response_json": {"content": DRAFT}},
}


def test_pages_look_as_they_do_in_chromium():
    async def work(browser):
        tab = await browser.new_page(viewport={"width": 1024, "height": SIDE})
        differing = {}
        for name, source in DRAWN.items():
            await tab.goto("about:blank")
            await tab.set_content(source.replace("linear infinite", "linear infinite paused"))
            theirs = await tab.screenshot(clip={"x": 0, "y": 0, "width": SIDE, "height": SIDE})
            ours = await render(read_drawing(source), Canvas(SIDE, SIDE))
            if (share := difference(theirs, ours, levels=16)) > 0.01:
                differing[name] = share
        return differing

    assert in_chromium(work) == {}


@pytest.mark.parametrize("name", DRAWN)
def test_the_page_around_a_drawing_costs_nothing(name):
    drawing = read_drawing(DRAWN[name])
    assert drawing.findings == ()
    assert drawing.source.lower().startswith("<svg")
    assert read_drawing(drawing.safe).markup == drawing.markup  # what plays in a browser has the background too


@pytest.mark.parametrize("name", UNCLEAR)
def test_an_unclear_background_is_neutral_and_reported(name):
    (finding,) = read_drawing(UNCLEAR[name]).findings
    assert (finding.kind, "neutral" in finding.what) == ("undrawable", True)
    assert opened(png_of(UNCLEAR[name])).getpixel((3, 3)) == (128, 128, 128)


def test_scenery_made_of_boxes_is_reported():
    (finding,) = read_drawing(staged(BOX_STYLES, boxes("cloud " * 40 + "sun"))).findings
    assert (finding.kind, "scenery" in finding.what) == ("undrawable", True)


def test_a_style_sheet_in_the_next_code_block_counts():
    reply = "```html\n" + page(head='<link rel="stylesheet" href="a.css">') + "\n```\n"
    assert opened(png_of(reply + "```css\nbody { background: teal }\n```")).getpixel((3, 3)) == (0, 128, 128)


@pytest.mark.parametrize("name", REFUSED)
def test_a_page_without_its_picture_in_svg_is_refused(name):
    source, says = REFUSED[name]
    assert says in refusal_of(source).message


def test_a_refusal_gives_the_line_of_the_script():
    source = "Here:\n```html\n" + page(body=f"<script>let a;</script>{ART}", script="a = 1;\npelican.remove();")
    line = source.split("\n").index("pelican.remove();") + 1
    assert f"(line {line})" in refusal_of(source).message


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_reply_is_read_as_the_answer_inside_it(name):
    assert reply_in(SAVED[name]) == REPLY
    for saved in (SAVED[name], [SAVED[name]]):
        assert read_drawing(json.dumps(saved, indent=2).encode()) == read_drawing(REPLY)


@pytest.mark.parametrize(
    ("saved", "code"),
    [
        ([SAVED["llm"]] * 2, "several_replies"),
        ({"choices": [{"message": {"role": "assistant", "content": None, "reasoning": DRAFT}}]}, "empty"),
        ({"response": REPLY[:-20]}, "cut_off"),
        ({"error": {"code": 429}}, "no_drawing"),
    ],
)
def test_a_saved_reply_without_one_whole_answer_is_refused(saved, code):
    assert refusal_of(json.dumps(saved)).code == code


def test_a_saved_reply_may_be_fenced_but_not_broken():
    saved = json.dumps(SAVED["Ollama"] | {"message": {"content": REPLY}})
    assert read_drawing(f"```json\n{saved}\n```\n") == read_drawing(REPLY)
    assert "JSON" in refusal_of(saved[:-1]).message
