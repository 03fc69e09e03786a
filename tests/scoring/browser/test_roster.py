"""What must hold for every task."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from scoring.browser.checks import together
from scoring.browser.judge import missing_tools
from scoring.browser.tasks import EXTENSIONS, load_task, task_folders
from tests import admission

SECOND_SOLUTIONS = [
    file
    for extension in EXTENSIONS.values()
    for file in sorted(Path(__file__).with_name("second_solutions").glob(f"*.{extension}"))
]


def runnable(slug):
    task = load_task(slug)
    if problem := missing_tools(task.kind):
        pytest.skip(problem)
    return task


def test_every_task_loads_and_its_mutants_apply():
    for task in map(load_task, task_folders()):
        for mutant in task.mutants:
            assert task.check_named(mutant.check)
            assert mutant.apply(task.reference) != task.reference, f"{task.slug}: {mutant.name}"


def test_ci_admits_every_changed_task_and_a_sample_of_the_rest():
    recorded = {f"task-{number}": "old" for number in range(40)}
    current = recorded | {"task-3": "edited", "added": "new"}
    chosen = admission.choose(current, recorded)
    assert chosen[:2] == ["task-3", "added"]
    assert len(set(chosen)) == 2 + admission.SAMPLE_SIZE
    assert admission.choose(dict.fromkeys(recorded, "another judge"), recorded) == list(recorded)


@pytest.mark.slow
@pytest.mark.parametrize("file", SECOND_SOLUTIONS, ids=lambda file: file.stem)
def test_a_second_solution_fails_only_for_its_real_defects(bench, file):
    notes = file.with_suffix(".toml")
    defects = tomllib.loads(notes.read_text())["defects"] if notes.exists() else {}
    judgement = bench.wait(bench.judge.judge(runnable(file.stem), file.read_text(), probe=False))
    failed = {check.name: check.message for check in judgement.checks if not check.passed}
    assert failed.keys() == defects.keys(), failed


@pytest.fixture
def busy_machine():
    spinners = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(2)]
    yield
    for spinner in spinners:
        spinner.kill()
        spinner.wait()


@pytest.mark.slow
@pytest.mark.parametrize("slug", ["combobox", "bar-chart", "todo-server"])
def test_a_faulty_page_gets_the_same_judgement_each_time_on_a_busy_machine(bench, busy_machine, slug):
    """Admission does this for references. A mutant has failing checks as well as passing ones."""
    task = runnable(slug)
    source = task.mutants[1].apply(task.reference)
    judgements = bench.wait(together(*(bench.judge.judge(task, source) for _ in range(4))))
    assert [one.model_dump() for one in judgements] == [judgements[0].model_dump()] * 4
    assert 0 < judgements[0].specified < 1
