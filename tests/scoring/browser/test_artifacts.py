import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.browser.artifacts import LARGEST_BYTES, disqualifications, extract_artifact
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
    ],
)
def test_the_file_is_found_in_a_reply(kind, reply):
    text = reply.format(FILES[kind], FILES[kind].replace("\n", " \n", 1))
    assert extract_artifact(text, kind) == FILES[kind]
    assert extract_artifact(text.replace("\n", "\r\n"), kind) == FILES[kind]
    assert disqualifications(FILES[kind], kind) == []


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
        ("html", html('<script src="app.js"></script>'), "app.js"),
        ("html", html('<link rel="stylesheet" href="https://cdn.invalid/a.css">'), "a.css"),
        ("html", html("<style>@import url('//cdn.invalid/font');</style>"), "font"),
        ("html", html('<script type="module">\nimport x from "https://cdn.invalid/x"</script>'), "cdn.invalid/x"),
        ("svg", "<svg></svg>", "xmlns"),
        ("svg", drawing("<g>"), "well-formed"),
        ("svg", drawing('<image xmlns:l="http://www.w3.org/1999/xlink" l:href="cat.png"/>'), "cat.png"),
        ("fullstack", "from flask import Flask", "flask"),
        ("fullstack", "from . import models", "not in the standard library"),
        ("fullstack", "def broken(:", "line 1"),
        ("fullstack", "x = " + "-" * 100_000 + "1", "not valid Python"),
    ],
    ids=lambda value: value[:20],
)
def test_disqualifications_name_their_cause(kind, source, reason):
    [found] = disqualifications(source, kind)
    assert reason in found


def test_addresses_that_are_never_loaded_are_fine():
    body = """<a href="https://example.org">Link</a><img src="data:,"><link rel="icon" href="icon.png">
      <svg><use href="#a"/></svg><style>/* url(https://example.org/a.png) */</style>"""
    assert disqualifications(html(body), "html") == []


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(["```\n", "```x\n", "\n", "\0", "\ud800", "<html>", "<svg ", *FILES.values()])))
def test_any_reply_gives_a_part_of_itself_or_nothing(pieces):
    reply = "".join(pieces)
    for kind in FILES:
        if (source := extract_artifact(reply, kind)) is not None:
            assert source in reply
            assert all(isinstance(reason, str) for reason in disqualifications(source, kind))
