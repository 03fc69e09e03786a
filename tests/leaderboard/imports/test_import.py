import json
import shutil
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from jobs.models import Job
from leaderboard.boards.standings import board_rows
from leaderboard.evidence.models import Snapshot
from leaderboard.imports.meowbench import storing
from leaderboard.runs.rescoring import plan_rescore
from leaderboard.runs.runners import runner_for
from scoring.svg.render import RenderFault
from submissions import moderation
from submissions.models import Board, Contestant, Entry, Result
from tests.support.boards import write, write_sample
from tests.support.drawings import SHARED, drawing
from tests.support.evidence import lines_of, unzipped
from tests.support.runs import command, draws, start, verdicts, worked
from tests.support.site import wait_for

PUBLISHED = SHARED / "data/meowbench/runs/2026-07-04_run-001"
FIRST = "acme__large/minimal/sample-1"
pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def folder(tmp_path):
    run = tmp_path / "checkout/runs/run_7"
    write_sample(run, "acme/large", "minimal", 1, [(9, 8, 8, 8), (9, 8, 8, 8), (0, 0, 10, 10)], svg=drawing())
    write_sample(run, "acme/large", "minimal", 2, [(9, 9, 8, 8), (8, 8, 9, 8)], svg=drawing())
    write_sample(run, "acme/large", "animation", 1, [(7, 7, 7, 7)])
    write_sample(run, "acme/large", "animation", 2, reasons=["css-url"])
    write_sample(run, "acme/small", "minimal", 1, status="refusal")
    write_sample(run, "acme/small", "minimal", 2, svg="<svg>\n<g></svg>")
    write_sample(run, "acme/small", "animation", 1, status="no-svg", finishReason="length")
    write_sample(run, "acme/small", "animation", 2, status="error")
    write(run / "scores.json", "Never read.")
    write(run / "leaderboard.json", "Never read.")
    write(run.parents[1] / "models.json", [{"slug": "acme/large", "name": "Acme Large"}])
    prompts = [{"id": task, "user": f"A cat, {task}."} for task in ("minimal", "animation")]
    write(run.parents[1] / "prompts/prompts.json", {"system": "Draw.", "prompts": prompts})
    return run


def import_run(folder):
    output = StringIO()
    call_command("import_run", str(folder), stdout=output)
    return output.getvalue()


def values():
    rows = Result.objects.values_list("entry__contestant__model", "entry__task", "entry__attempt", "value")
    return {tuple(key): value for *key, value in rows}


def test_scores_are_recomputed_from_the_verdicts(folder, client):
    assert "8 new, 0 already here. The board is at /boards/meowbench-run_7/" in import_run(folder)
    large, small = client.get("/api/v1/boards/meowbench-run_7").json()["rows"]
    # The same reply twice, judged apart: 8.25 and 8.375 round to 8.3 and 8.4, and their median 8.35 to 8.4.
    assert [values()["acme/large", "minimal", number] for number in (1, 2)] == [8.3, 8.4]
    assert (large["rank"], large["score"], large["title"], large["invalid"]) == (1, 59.5, "Acme Large", 1)
    assert (small["rank"], small["attempts"], small["refused"], small["cut_off"], small["invalid"]) == (
        2,
        3,
        1,
        1,
        1,
    )
    assert Entry.objects.get(status="failed").results.count() == 0
    assert Job.objects.filter(handler__endswith="check_motion").count() == 1


def test_an_import_takes_one_snapshot(folder, client):
    import_run(folder)
    import_run(folder)
    snapshot = client.get(f"/api/v1/snapshots/{Snapshot.objects.get()}").json()
    assert [row["score"] for row in snapshot["rows"]] == [59.5, 0]
    assert "Drawings and verdicts from meowbench" in snapshot["citation"]


def rescored(suite="cats"):
    return worked(plan_rescore([runner_for(suite)]).start())


@pytest.mark.parametrize("has_prompts", [True, False])
def test_a_rescored_import_has_our_verdicts_and_its_bundle_verifies(folder, client, provider, tmp_path, has_prompts):
    if not has_prompts:
        shutil.rmtree(folder.parents[1] / "prompts")
    import_run(folder)
    snapshot = rescored().snapshots.get()

    assert "verdicts from" not in client.get(f"/api/v1/snapshots/{snapshot}").json()["citation"]
    for name in snapshot.public_id, "meowbench-run_7":
        command("export_board", name, path := tmp_path / "bundle.zip")
        said, files = command("verify", path), unzipped(path.read_bytes())
        reply = lines_of(files)[0]["evidence"]["score"]["verdicts"][0]["reply"]
        ours = name == snapshot.public_id
        assert "Scores recomputed: 3." in said
        assert bool(reply) == ("imported run" not in said) == (b"verdicts from" not in files["README.txt"]) == ours
    assert plan_rescore([runner_for("cats")]) is None


def test_a_new_model_answers_the_imported_prompts_and_ranks_beside_the_rescored(folder, client, provider):
    assert "pelicat run meowbench-run_7" in import_run(folder)
    suite = client.get("/api/v1/suites/meowbench-run_7").json()
    assert [(task["id"], task["animated"]) for task in suite["tasks"]] == [("minimal", False), ("animation", True)]
    rescored("meowbench-run_7")
    assert all("A cat, " in json.dumps(request) for request in verdicts(provider))

    board = worked(start("meowbench-run_7", "acme/small@high")).boards().get()
    asked = {tuple(message["content"] for message in request["messages"]) for request in draws(provider)}
    assert asked == {("Draw.", "A cat, minimal."), ("Draw.", "A cat, animation.")}
    rows = client.get(f"/api/v1/boards/{board.slug}").json()["rows"]
    assert {row["contestant"] for row in rows if row["rank"]} == {"acme/large", "acme/small", "acme/small@high"}
    assert client.get(board.get_absolute_url()).status_code == 200
    assert plan_rescore([runner_for("cats")]) is None


def test_a_long_name_still_makes_a_suite(folder):
    said = import_run(folder.rename(folder.with_name("a-name-that-is-far-too-long-for-the-id-of-a-suite")))
    assert runner_for(said.split("pelicat run ")[1].split()[0]).tasks() == ["minimal", "animation"]


def test_every_imported_attempt_can_be_audited(folder, client):
    import_run(folder)
    assert "https://github.com/adoistic/meowbench" in client.get("/boards/meowbench-run_7/").text
    for entry in Entry.objects.all():
        assert f"A cat, {entry.task}." in client.get(entry.get_absolute_url()).text
        assert (client.get(entry.image_url()).status_code == 200) == bool(entry.score)
    page = client.get(Entry.objects.filter(task="minimal", score__value=8.3).get().get_absolute_url()).text
    assert all(text in page for text in ["Here you are:", "The SVG source", "&lt;circle", "judge/2"])
    assert "line 2" in Entry.objects.get(contestant__model="acme/small", task="minimal", attempt=2).reason


def test_a_repeat_adds_nothing_and_revives_nothing(folder):
    import_run(folder)
    moderation.delete(Entry.objects.filter(score__isnull=False).first())
    assert "0 new, 8 already here" in import_run(folder)
    assert (Entry.objects.count(), Entry.objects.public().count(), Board.objects.count()) == (8, 7, 1)


def test_a_grown_folder_keeps_its_board_and_another_run_gets_its_own(folder):
    import_run(folder)
    write_sample(folder, "acme/new", "minimal", 1, [(5, 5, 5, 5)])
    assert "1 new, 8 already here. The board is at /boards/meowbench-run_7/" in import_run(folder)
    write_sample(folder, "acme/new", "minimal", 1, [(6, 6, 6, 6)])
    assert "9 new" in import_run(folder)
    assert "0 new" in import_run(folder)
    new = Result.objects.filter(entry__contestant__model="acme/new").order_by("board")
    assert [result.value for result in new] == [5, 6]


def test_boms_and_crlf_change_nothing(folder):
    import_run(folder)
    for path in filter(lambda path: path.is_file(), folder.parents[1].rglob("*")):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert "0 new, 8 already here" in import_run(folder)
    assert Board.objects.get().setup["system"] == "Draw."


@pytest.mark.parametrize("name", ["My run [1] *", "猫", "x" * 200])
def test_any_folder_name_will_do_and_prompts_are_optional(folder, tmp_path, client, name):
    import_run(shutil.copytree(folder, tmp_path / name))
    page = client.get(Board.objects.get().get_absolute_url()).text
    assert "59.5" in page and "came without its prompts" in page


def test_a_drawing_that_only_the_source_accepts_keeps_its_score(tmp_path, client):
    write_sample(tmp_path / "run", "acme/large", "own-task", 1, [(6, 6, 6, 6)], svg="<svg><g></svg>")
    import_run(tmp_path / "run")
    assert board_rows(Board.objects.get())[0].score.value == 60
    assert "cannot draw this one" in client.get(Entry.objects.get().get_absolute_url()).text


def verdict(**changes):
    scores = {"cat_likeness": 1, "aesthetic": 1, "technique": 1, "prompt_fidelity": 1, **changes}
    return {"judgeSlug": "judge/0", "scores": scores}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (f"judgments/{FIRST}.json", None, "missing"),
        (f"judgments/{FIRST}.json", '[{"judgeSlug": ', "Invalid JSON"),
        (f"judgments/{FIRST}.json", [], "at least one verdict"),
        (f"judgments/{FIRST}.json", [verdict(), verdict()], "no more than one"),
        (f"judgments/{FIRST}.json", [verdict(aesthetic=11)], "scores.aesthetic"),
        (f"judgments/{FIRST}.json", [verdict(technique=float("nan"))], "scores.technique"),
        (f"validation/{FIRST}.json", {"valid": "no"}, "valid: "),
        (f"validation/{FIRST}.json", None, "missing"),
        (f"generations/{FIRST}.json", None, "missing"),
        (f"generations/{FIRST}.json", {"modelSlug": "a/b", "promptId": "x", "sample": 1, "status": "ok"}, "elsewhere"),
        (f"generations/{FIRST}.raw.txt", None, "missing"),
        (f"generations/{FIRST}.raw.txt", b"\xff\xfe<\x00", "not UTF-8"),
        pytest.param(f"generations/{FIRST}.svg", b" " * 6_000_000, "larger than 5 MB", id="huge"),
        ("models.json", {"not": "a list"}, "array"),
        ("prompts.json", {"prompts": []}, "lacks the prompt"),
    ],
)
def test_a_broken_folder_imports_nothing(folder, name, content, cause):
    path = folder / name
    if content is None:
        path.unlink()
    elif isinstance(content, bytes):
        path.write_bytes(content)
    else:
        write(path, content)
    with pytest.raises(CommandError, match=f"Nothing was imported.*{name}: .*{cause}"):
        import_run(folder)
    assert not (Board.objects.exists() or Entry.objects.exists() or Contestant.objects.exists())


def test_a_folder_that_is_not_a_run_says_so(folder):
    with pytest.raises(CommandError, match="Name one run"):
        import_run(folder.parent)
    with pytest.raises(CommandError, match="no such folder"):
        import_run(folder / "absent")


def test_nothing_outside_the_folder_is_read(folder, tmp_path, client):
    write(tmp_path / "private.txt", "Private words.")
    write_sample(folder, "acme/large", "minimal", 1, [(1, 1, 1, 1)], rawPath="../../../private.txt")
    import_run(folder)
    assert all("Private" not in client.get(entry.get_absolute_url()).text for entry in Entry.objects.all())
    (folder / f"generations/{FIRST}.raw.txt").unlink()
    (folder / f"generations/{FIRST}.raw.txt").symlink_to(tmp_path / "private.txt")
    with pytest.raises(CommandError, match="leads outside the folder"):
        import_run(folder)


def test_a_render_fault_stops_the_import_without_a_zero(folder, monkeypatch):
    async def fail(*arguments):
        raise RenderFault("Busy.")

    with monkeypatch.context() as patch, pytest.raises(CommandError, match="same command again"):
        patch.setattr(storing.pipeline, "measure", fail)
        import_run(folder)
    import_run(folder)
    assert (Entry.objects.count(), board_rows(Board.objects.get())[0].score.value) == (8, 59.5)


@pytest.mark.slow
def test_a_killed_import_resumes(site, tmp_path):
    for number in range(1, 301):
        write_sample(tmp_path / "run", "acme/large", "minimal", number, [(number % 11,) * 4])
    process = site.spawn("import_run", tmp_path / "run")
    wait_for(lambda: "30/300" in site.log.read_text(), pause=0.01)
    process.kill()
    process.wait()
    assert site.run("import_run", tmp_path / "run").returncode == 0
    count = "print(Entry.objects.count(), Entry.objects.listed().exclude(render_hash='').count())"
    assert site.shell(f"from submissions.models import Entry; {count}") == "300 300"


@pytest.mark.slow
@pytest.mark.skipif(not PUBLISHED.is_dir(), reason="the published run is not beside the checkout")
def test_the_published_run_is_reproduced_exactly(client):
    import_run(PUBLISHED)
    scores = json.loads((PUBLISHED / "scores.json").read_text())
    assert values() == {(row["modelSlug"], row["promptId"], row["sample"]): row["score"] for row in scores}
    rows = {row["model"]: row for row in client.get(f"/api/v1/boards/meowbench-{PUBLISHED.name}").json()["rows"]}
    entries = json.loads((PUBLISHED / "leaderboard.json").read_text())["entries"]
    assert (len(scores), len(entries), len(rows)) == (696, 29, 29)
    for entry in entries:
        assert rows[entry["slug"]]["score"] == entry["meowscore"]
        for task, figures in entry["perPrompt"].items():
            assert list(rows[entry["slug"]]["tasks"][task].values()) == list(figures.values())
    assert Entry.objects.exclude(render_hash="").count() == 675
    for query in "", "?sort=best", "?sort=best&task=realistic":
        response = client.get(f"/gallery/{query}")
        pictures = [client.get(row.entry.thumbnail_url).content for row in response.context["page"].results]
        assert len(response.content) + sum(map(len, pictures)) < 850_000
