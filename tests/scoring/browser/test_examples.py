"""Model-written artifacts that a judge can easily get wrong. Each name starts with the task."""

from pathlib import Path

import pytest

from scoring.browser.artifacts import disqualifications, extract_artifact
from scoring.browser.sequences import without_shrinking
from scoring.browser.tasks import load_task

EXAMPLES = Path(__file__).parents[2] / "cases" / "apps"


def judged(bench, name):
    async def judge():
        with without_shrinking():
            return await bench.judge.judge(
                load_task(name.partition(".")[0]), (EXAMPLES / name).read_text(), probe=False
            )

    return bench.wait(judge())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "highest"),
    [("date-range.blank.html", 0.2), ("falling-blocks.no-css.html", 0.5), ("falling-blocks.wrong-rules.html", 0.99)],
)
def test_a_broken_page_gets_no_strict_pass(bench, name, highest):
    judgement = judged(bench, name)
    assert judgement.specified <= highest
    assert not judgement.strict


@pytest.mark.slow
def test_a_server_that_accepts_bad_input_loses_a_check(bench, sandbox):
    assert 0.5 < judged(bench, "auction.no-validation.py").specified < 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    ["elevator.gradient-text.html", "elevator.fade-1200ms.html", "treemap.hover-grow.svg", "gantt.roving-tabindex.svg"],
)
def test_a_working_page_passes_whatever_its_style(bench, name):
    assert [check.message for check in judged(bench, name).checks if not check.passed] == []


@pytest.mark.parametrize(
    ("name", "kind", "telltale"),
    [
        ("server-then-tests", "fullstack", "serve_forever"),
        ("fence-in-list", "fullstack", "serve_forever"),
        ("fence-on-last-line", "svg", "</svg>"),
    ],
)
def test_the_right_file_is_found_in_a_reply(name, kind, telltale):
    source = extract_artifact((EXAMPLES / f"reply.{name}.md").read_text(), kind)
    assert telltale in source
    assert disqualifications(source, kind) == []
