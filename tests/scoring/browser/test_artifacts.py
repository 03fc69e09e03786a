from textwrap import indent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.browser.artifacts import LARGEST_BYTES, disqualifications, extract_artifact
from scoring.browser.tasks import load_task, task_folders
from tests.scoring.browser.support import drawing

HTML = "<!doctype html>\n<html><body><textarea>\n```js\ncode\n```\n</textarea></body>\n</html>"
SVG = drawing("\n<svg></svg>\n")
PYTHON = 'import os\n\nHELP = """\n```\nrun\n```\n"""\nprint(os.environ["PORT"])'
FILES = {"html": HTML, "svg": SVG, "fullstack": PYTHON}


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize(
    "reply",
    [
        "{0}",
        "\ufeff{0}\n",
        "Here it is.\n\n```code\n{0}\n```\n\nRun it with:\n\n```\npython app.py\n```",
        "First:\n```sh\nmkdir app\n```\nThen:\n````\n{0}\n````",
        "```code\n{1}\n```\nThat had a bug. Corrected:\n```code\n{0}\n```",
        "<think>\n```code\n{1}\n```\n</think>\n~~~\n{0}\n~~~",
        "```code\n{0}```",
        "```code\n{0} ``` That is all.\n\n```sh\nopen it\n```",
        "```code\n{1}```\nCorrected:\n```code\n{0}\n```",
        "Here it is: ```code\n{0}\n```",
        "1. Save it:\n   ```code\n{0}\n   ```",
    ],
)
def test_the_file_is_found_in_a_reply(kind, reply):
    text = reply.format(FILES[kind], FILES[kind].replace("\n", " \n", 1))
    assert extract_artifact(text, kind) == FILES[kind]
    assert extract_artifact(text.replace("\n", "\r\n"), kind) == FILES[kind]
    assert disqualifications(FILES[kind], kind) == []


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize(
    ("first", "margin"), [("   ", "   "), ("1. ", "   "), ("- ", "  "), ("\t", "\t"), ("> ", "> ")]
)
def test_a_file_in_a_list_or_quotation_loses_its_margin(kind, first, margin):
    reply = f"Save it.\n\n{first}```code\n" + indent(f"{FILES[kind]}\n```\n", margin)
    assert extract_artifact(reply, kind) == FILES[kind]


@pytest.mark.parametrize(
    ("kind", "name", "tests"),
    [
        ("fullstack", "wiki", "import json, urllib.request\n" + "assert json.loads('1')\n" * 2000),
        ("fullstack", "wiki", "import app\n" + "app.server.serve_forever()\n" * 2000),
        ("html", "kanban", "<html><iframe src='index.html'></iframe>" + "<p>data-testid</p>" * 2000 + "</html>"),
        ("svg", "gantt", "<html><svg data-testid='chart'></svg>" + "<p>Use it so.</p>" * 2000 + "</html>"),
    ],
    ids=["script", "importer", "frame", "page"],
)
def test_the_product_is_told_from_its_tests(kind, name, tests):
    product = load_task(name).reference.strip()
    for blocks in (product, tests), (tests, product):
        assert extract_artifact("```\n{}\n```\nAnd:\n```\n{}\n```".format(*blocks), kind) == product


def test_every_reference_is_found_whole():
    for task in map(load_task, task_folders()):
        product = task.reference.strip()
        for reply in f"```code\n{product}\n```", f"```code\n{product}```":
            assert extract_artifact(reply, task.kind) == product, task.slug


@pytest.mark.parametrize("piece", ["~", "`", "```\n", "<svg ", "</html "])
def test_a_reply_that_repeats_itself_is_read_in_one_go(piece):
    assert all(extract_artifact(piece * 200_000 + "x`", kind) is None for kind in ["html", "fullstack"])


def test_markup_needs_no_fence():
    assert extract_artifact(f"Sure. {SVG} Enjoy!", "svg") == SVG


@pytest.mark.parametrize("kind", FILES)
def test_a_refusal_has_no_file_and_a_cut_off_file_is_unqualified(kind):
    assert extract_artifact("I cannot help with that.", kind) is None
    assert disqualifications(extract_artifact(f"```\n{FILES[kind][:22]}", kind), kind)


def html(body):
    return f"<!doctype html><html>{body}</html>"


@pytest.mark.parametrize(
    ("kind", "source", "reason"),
    [
        ("html", " ", "empty"),
        ("html", html("x" * LARGEST_BYTES), "500 KB"),
        ("html", SVG, "not an HTML document"),
        ("svg", "<svg></svg>", "xmlns"),
        ("svg", drawing("<g>"), "well-formed"),
        ("fullstack", "def broken(:", "line 1"),
        ("fullstack", "x = " + "-" * 100_000 + "1", "not valid Python"),
    ],
    ids=lambda value: value[:20],
)
def test_disqualifications_name_their_cause(kind, source, reason):
    [found] = disqualifications(source, kind)
    assert reason in found


def test_what_is_external_is_left_to_the_judge():
    assert disqualifications(html('<link rel="stylesheet" href="https://cdn.invalid/a.css">'), "html") == []
    assert disqualifications("import flask", "fullstack") == []


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(["```\n", "```x\n", "\n", "\0", "\ud800", "<html>", "<svg ", *FILES.values()])))
def test_any_reply_gives_a_part_of_itself_or_nothing(pieces):
    reply = "".join(pieces)
    for kind in FILES:
        if (source := extract_artifact(reply, kind)) is not None:
            assert source in reply
            assert all(isinstance(reason, str) for reason in disqualifications(source, kind))
