import io
import json
import shutil

import pytest
from django.core.management import CommandError, call_command

from scoring.browser.engine import describe_engine
from scoring.browser.errors import TaskError
from scoring.browser.judge import missing_tools
from scoring.browser.tasks import load_task, task_folders
from scoring.management.commands import admit, judge

pytestmark = pytest.mark.skipif(bool(missing_tools("html")), reason="Chromium is not installed")


def run(command, *arguments, output=None):
    output = output or io.StringIO()
    call_command(command.Command(), *map(str, arguments), stdout=output)
    return output.getvalue()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An operator's own task."""
    folder = shutil.copytree(task_folders()["combobox"], tmp_path / "apps" / "mine")
    monkeypatch.setenv("PELICAT_SUITES", str(tmp_path))
    return folder


@pytest.mark.django_db
def test_one_task_of_each_kind_is_admitted(sandbox):
    kinds = {"combobox": "html", "bar-chart": "svg", "todo-server": "fullstack"}
    lines = map(json.loads, run(admit, *kinds, "--json").splitlines())
    assert [(line["task"], line["kind"], line["problems"], line["checks"], line["mutants"]) for line in lines] == [
        (task.slug, kinds[task.slug], [], len(task.checks), len(task.mutants)) for task in map(load_task, kinds)
    ]


def test_a_weak_task_is_refused_with_reasons(folder):
    (folder / "checks.py").write_text(
        "from scoring.browser.checks import check\n"
        "@check\nasync def matches_anywhere(ui):\n    await ui.count('input').equals(1)\n"
        "@check\nasync def wrong(ui):\n    await ui.count('input').equals(2)\n"
    )
    output = io.StringIO()
    with pytest.raises(CommandError, match="Not admitted: mine"):
        run(admit, "mine", "--quick", "--hollow", output=output)
    for reason in [
        "at least 8 checks",
        "No check is marked critical",
        "fails wrong at line 7. count of input: expected 2, saw 1",
        "is not caught by matches_anywhere",
        "no check named 'arrows_wrap'",
        "only the hooks scores 0.50",
    ]:
        assert reason in output.getvalue()


def test_judge_scores_a_file_as_windows_saves_it(tmp_path):
    task, file = load_task("combobox"), tmp_path / "page.html"
    file.write_text(task.mutants[2].apply(task.reference), encoding="utf-8-sig", newline="\r\n")
    result = json.loads(run(judge, "combobox", file, "--json", "--screenshots", tmp_path))
    failed = {check["name"] for check in result["checks"] if not check["passed"]}
    assert task.mutants[2].check in failed
    assert 0.5 < result["S"] == result["Q"] == pytest.approx(1 - len(failed) / len(task.checks))
    assert (result["I"], result["qualified"]) == (1, True)
    assert result["strict"] is not any(task.check_named(name).critical for name in failed)
    assert {path.stem for path in tmp_path.glob("*.jpg")} == {"presentation", *failed}


@pytest.mark.parametrize(
    ("slug", "content", "message"),
    [
        ("nothing", b"", "no task named 'nothing'"),
        ("combobox", None, "No such file"),
        ("combobox", "<html>".encode("utf-16"), "not UTF-8"),
        ("combobox", b" " * 600_000, "larger than 500 KB"),
    ],
    ids=["task", "missing", "encoding", "size"],
)
def test_judge_refuses_bad_input(tmp_path, slug, content, message):
    if content is not None:
        (tmp_path / "page.html").write_bytes(content)
    with pytest.raises(CommandError, match=message):
        run(judge, slug, tmp_path / "page.html")


def test_the_prompt_has_the_rules_the_brief_and_the_hooks():
    prompt = run(judge, "bar-chart", "--prompt")
    parts = ["well-formed XML", "within 1000 ms", "# Profit and loss", "ferry company", "`zero-line`", "`tooltip`"]
    assert sorted(parts, key=prompt.index) == parts


def test_the_engine_follows_a_tasks_content_but_not_its_line_ends(folder):
    before, brief = describe_engine(load_task("mine")), (folder / "brief.md").read_text()
    assert all(before.values())
    (folder / "brief.md").write_text(brief, encoding="utf-8-sig", newline="\r\n")
    assert describe_engine(load_task("mine")) == before
    (folder / "brief.md").write_text(brief + "More.")
    assert describe_engine(load_task("mine")) != before


def test_faulty_folders_are_named(folder, monkeypatch):
    (folder / "task.toml").write_text('title = "Mine"\nkind = "flash"')
    with pytest.raises(TaskError, match=r"(?s)mine cannot be read.*kind"):
        load_task("mine")
    folder.rename(folder.with_name("combobox"))
    with pytest.raises(TaskError, match="Two tasks are named combobox"):
        task_folders()
    monkeypatch.setenv("PELICAT_SUITES", str(folder / "typo"))
    with pytest.raises(TaskError, match="typo, which is not a folder"):
        task_folders()
