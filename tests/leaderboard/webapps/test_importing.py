"""`import_artifacts`, and the samples, which are stored in the same way."""

import shutil

import pytest
from django.core.management import CommandError

from jobs.models import Job
from jobs.queue import enqueue
from leaderboard.webapps.importing import SAMPLE_MUTANTS, SAMPLE_TASKS
from leaderboard.webapps.tasks import judging_jobs, load_sample_apps
from scoring.browser.chromium import find_chromium
from scoring.browser.tasks import load_task
from submissions.models import Contestant, Entry
from tests.conftest import require
from tests.support.apps import counter, write_folder
from tests.support.runs import command
from tests.support.work import work


def imported(folder):
    return command("import_artifacts", folder, "--no-wait")


def test_an_import_is_judged_and_safe_to_repeat(admitted, client, tmp_path):
    as_windows_saves_it = counter().replace("\n", "\r\n").encode("utf-8-sig")
    runs = [
        {"source": as_windows_saves_it, "ended": "step_limit"},
        {"file": None, "ended": "time_limit", "task": "tally"},
    ]
    folder = write_folder(tmp_path / "out", *runs, {"source": "<html>", "seed": 8}, effort="high", seed=7)
    assert "3 new, 0 already here" in imported(folder)
    work()
    assert "0 new, 3 already here" in imported(shutil.move(folder, tmp_path / "moved"))
    work()

    row, other = client.get("/api/v1/apps/results").json()["results"]
    assert (row["contestant"], other["seed"]) == ("acme/large@high via forge 2.1 seed 7", 8)
    assert row["evidence"] == {"generated": 1, "qualified": 1, "native_completed": 0, "judged": 1, "audited": 0}
    assert (row["full"]["S"], row["full"]["strict"]) == (0.5, 1)
    assert "Stopped by a step limit" in client.get("/apps/tasks/?task=counter").text


def test_another_batch_adds_attempts_to_the_same_contestant(folders, tmp_path):
    twins = [{"source": counter()}] * 2
    assert "2 new" in imported(write_folder(tmp_path / "a", *twins))
    assert "2 new" in imported(write_folder(tmp_path / "b", *twins, batch="second"))
    assert sorted(Contestant.objects.get().entries.values_list("attempt", flat=True)) == [1, 2, 3, 4]


def test_a_run_without_a_file_is_known_by_its_ending_cost_and_time(folders, tmp_path):
    first = {"file": None, "ended": "time_limit", "cost": 1.5, "seconds": 600}
    others = [first | {"ended": "step_limit"}, first | {"cost": 2}, first | {"seconds": 601}]
    assert "1 new" in imported(write_folder(tmp_path / "a", first))
    assert "3 new, 1 already here" in imported(write_folder(tmp_path / "b", *others, first))
    assert "0 new, 4 already here" in imported(write_folder(tmp_path / "c", first, *reversed(others)))


def test_an_effort_has_one_spelling(folders, tmp_path):
    runs = [{"source": counter(), "effort": effort} for effort in ("xhigh", "X-High", " Extra high ")]
    imported(write_folder(tmp_path / "a", *runs))
    assert Contestant.objects.get().effort == "xhigh"


@pytest.mark.parametrize(
    ("run", "message"),
    [
        ({"file": "../secret.html"}, "leads outside the folder"),
        ({"file": "link.html"}, "leads outside the folder"),
        ({"file": "missing.html"}, "missing.html: the file is missing"),
        ({"file": "a\0b"}, "file: "),
        ({}, "names no file"),
        ({"file": None, "ended": "error"}, "Leave the run out"),
        ({"source": counter().encode("utf-16")}, "not UTF-8"),
        ({"source": " " * 6_000_000}, "larger than 5 MB"),
        ({"source": "", "task": "countr"}, "Did you mean counter"),
        ({"source": "", "ended": "tired"}, "ended: Input should be 'completed'"),
        ({"source": "", "sed": 1}, "sed: Extra inputs"),
        ({"source": "", "model": " "}, "model: "),
        ({"source": "", "model": "\ud800"}, "model: "),
    ],
)
def test_nothing_is_imported_from_a_broken_folder(folders, tmp_path, run, message):
    folder = write_folder(tmp_path / "out", {"source": counter()}, run)
    (tmp_path / "secret.html").write_text(counter())
    (folder / "link.html").symlink_to(tmp_path / "secret.html")
    with pytest.raises(CommandError, match=f"Nothing was imported.\nRun 2: .*{message}"):
        imported(folder)
    assert not Entry.objects.exists() and not Contestant.objects.exists()


@pytest.mark.parametrize("text", ["{", "[]", '{"runs": []}', '{"runs": [1]}', None])
def test_a_broken_manifest_is_named(folders, tmp_path, text):
    if text:
        (tmp_path / "manifest.json").write_text(text)
    with pytest.raises(CommandError, match=r"manifest\.json"):
        imported(tmp_path)


def test_without_chromium_artifacts_wait_for_it(admitted, client, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PELICAT_CHROMIUM", str(tmp_path / "nothing"))
        assert "apt install chromium" in imported(write_folder(tmp_path / "out", {"source": counter()}))
        work()
    assert Entry.objects.get().pending and not judging_jobs().exists()
    assert "Pending" in client.get("/apps/").text
    work(hurry=True)
    assert Entry.objects.get().score.value == 1


def test_samples_are_stored_once_and_never_in_production(transactional_db, settings):
    for settings.PRODUCTION, count in (True, 0), *[(False, len(SAMPLE_MUTANTS) * len(SAMPLE_TASKS))] * 2:
        enqueue(load_sample_apps, [0])
        work()
        assert (
            Entry.objects.count() == Entry.objects.filter(sample=True, artifact__disqualification="").count() == count
        )
    assert Job.objects.filter(handler__endswith="judge_artifact").count() == count


@pytest.mark.slow
def test_the_command_needs_no_server_and_measures_design_when_asked(site, provider, tmp_path):
    require(find_chromium(), "Chromium")
    task = load_task("bar-chart")
    runs = [{"source": task.reference}, {"source": task.mutants[0].apply(task.reference), "model": "acme/small"}]
    folder = write_folder(tmp_path / "out", *({**run, "task": task.slug} for run in runs))
    assert site.run("admit", task.slug).returncode == 0
    assert site.shell("print(Admission.objects.get().problems)") == "[]"
    done = site.run("import_artifacts", folder)
    assert (done.returncode, "2 scored, 0 pending" in done.stdout, provider.requests) == (0, True, [])

    done = site.run("import_artifacts", folder, "--design", "--yes")
    assert done.returncode == 0 and "Estimate: $" in done.stdout
    answer = site.serve().http.get("/api/v1/apps/results").json()
    assert [row["shared"]["D"] for row in answer["results"]] == [0.5, 0.5]
    assert (answer["shared"]["order_consistency"], len(provider.requests)) == (0, 6)
