import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

import pelicat
from scoring.audit.drawings import DRAWINGS
from tests.support.drawings import PELICAN, ROOT
from tests.support.provider import error


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "drawings"
    (folder / "more").mkdir(parents=True)
    (folder / "good.SVG").write_text(PELICAN)
    (folder / "more/poor.svg").write_text(DRAWINGS["poor"].svg)
    (folder / "._good.SVG").write_bytes(b"\0\5\26\7")
    (folder / "notes.txt").write_text("Drawn on Tuesday.")
    return folder


def score(*arguments):
    output = StringIO()
    call_command("score", *arguments, stdout=output, stderr=StringIO())
    return output.getvalue()


def test_a_folder_scores_as_the_python_api_does(weights, folder):
    lines = [json.loads(line) for line in score(folder, "--json").splitlines()]
    assert [line["file"] for line in lines] == [str(folder / "good.SVG"), str(folder / "more/poor.svg")]
    assert [line["score"] for line in lines] == [
        one.score for one in pelicat.score_many([PELICAN, DRAWINGS["poor"].svg])
    ]
    assert {(line["judge"], line["mock"]) for line in lines} == {("builtin", False)}


def test_fail_under(weights, folder):
    assert "Built-in judge" in score(folder / "good.SVG", "--fail-under", "50")
    with pytest.raises(CommandError, match="1 of 2 scored under 50"):
        score(folder, "--fail-under", "50")


def test_a_cat_needs_its_task(weights):
    cat = ROOT / "leaderboard/imports/samples/fine/minimal.svg"
    assert "/10, Built-in judge\n  cat_likeness" in score(cat, "--suite", "cats", "--task", "minimal")
    with pytest.raises(CommandError, match="Name a task of cats"):
        score(cat, "--suite", "cats")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--fail-under", "10"], "needs a real judge"), (["--suite", "dogs"], "Choose from cats, pelican, riders")],
)
def test_refusals(folder, arguments, message):
    with pytest.raises(CommandError, match=message):
        score(folder, *arguments)


def test_an_empty_folder_is_no_success(tmp_path):
    with pytest.raises(CommandError, match=r"holds no \.svg"):
        score(tmp_path)


def test_a_paid_judge_is_asked_once_and_its_failure_is_named(site, provider, folder):
    provider.script.append(error(401))
    failed = site.run("score", folder / "good.SVG", "--json")
    assert failed.returncode == 1 and json.loads(failed.stdout)["status"] == "failed"
    first, second = (json.loads(site.run("score", folder / "good.SVG", "--json").stdout) for _ in range(2))
    assert first == second and (first["judge"], first["vision_score"]) == ("google/gemini-3.5-flash", 50)
    assert len(provider.requests) == 2
