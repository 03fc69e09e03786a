"""`import_drawings`. The test's own process stands in for the worker that the command would start."""

import json
import random
import shutil
from datetime import date, timedelta

import pytest
from django.core.management import CommandError

from leaderboard.imports.drawings.folders import read_folder
from leaderboard.imports.drawings.llm_logs import read_log
from leaderboard.imports.files import BrokenInput
from leaderboard.runs import control, terminal
from leaderboard.runs.models import Run
from scoring.suite import suites
from submissions import moderation
from submissions.models import Board, Contestant, Entry
from tests.support.drawings import drawing
from tests.support.evidence import lines_of, unzipped, with_fresh_hashes, with_lines, zipped
from tests.support.provider import listing
from tests.support.runs import command, draws, start, verdicts, worked
from tests.support.work import work

PROMPT = "Generate an SVG of a pelican riding a bicycle"


@pytest.fixture
def imported(transactional_db, provider, monkeypatch):
    monkeypatch.setattr(terminal.Follower, "follow", lambda follower: worked(follower.run))

    def imported(path, *options, source="Ann's blog"):
        return command("import_drawings", path, "--suite", "pelican", "--source", source, *(options or ["--yes"]))

    return imported


def folder_of(path, files):
    if not isinstance(files, dict):
        files = {name: drawing(number) for number, name in enumerate(files, 1)}
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def with_manifest(path, text):
    return folder_of(path, {"a.svg": drawing(1), "sub/b.svg": drawing(2), "manifest.csv": text})


def log_of(path, *calls, encoding="utf-8"):
    usual = {"model": "gpt-4o", "prompt": PROMPT, "response": drawing()}
    path.write_text(json.dumps([{"id": f"01{n}", **usual, **call} for n, call in enumerate(calls)]), encoding)
    return path


def test_collected_drawings_rank_beside_a_run_and_apart_from_the_same_model(imported, provider, client, tmp_path):
    files = {"acme/small.svg": drawing(1), "acme/small-2.md": f"Here:\n```svg\n{drawing(2)}\n```", "o1.svg": drawing(3)}
    imported(folder_of(tmp_path / "in", files))
    assert not draws(provider)
    board = worked(start("pelican", "acme/small")).boards().get()

    assert board == Board.objects.get()
    rows = client.get(f"/api/v1/boards/{board.slug}").json()["rows"]
    assert sorted((row["contestant"], row["attempts"]) for row in rows if row["rank"]) == [
        ("acme/small", 2),
        ("acme/small", 4),
        ("o1", 1),
    ]
    assert "collected by Ann&#x27;s blog" in client.get(Entry.objects.earliest("pk").get_absolute_url()).text
    command("export_board", board.slug, path := tmp_path / "bundle.zip")
    assert "Scores recomputed: 7." in command("verify", path)
    sources = sorted(row.get("source", "") for row in lines_of(unzipped(path.read_bytes()), "rows.jsonl"))
    assert sources == ["", "Ann's blog", "Ann's blog"]


def test_it_shows_what_it_understood_and_stores_nothing_unasked(imported, provider, tmp_path):
    folder = folder_of(tmp_path, ["o1@High__codex.svg", "README.md", "o1.png"])
    said = " ".join(imported(folder, "--estimate").split())
    assert "o1 high codex 1 pelican" in said and "'README.md', 'o1.png'" in said and "Estimate: $" in said
    with pytest.raises(CommandError, match="--yes"):
        imported(folder, "--budget", "1")
    assert not (Entry.objects.exists() or Contestant.objects.exists() or Run.objects.exists() or verdicts(provider))


def test_a_malformed_drawing_is_a_zero_with_its_reason(imported, client, tmp_path):
    files = {"broken.svg": "<svg>\n<g></svg>", "shy.txt": "No.", "mute.svg": "", "photo.svg": b"\x89PNG\0\xff"}
    imported(folder_of(tmp_path, {**files, "windows.svg": drawing().encode("utf-16")}))
    entries = {entry.name: entry for entry in Entry.objects.all()}
    assert entries.pop("windows").score.value > 0
    for entry in entries.values():
        assert entry.results.get().value == 0 and entry.reason
        assert client.get(entry.get_absolute_url()).status_code == 200
    assert "line 2" in entries["broken"].reason.lower()


def test_a_repeat_changes_nothing_and_a_grown_folder_adds_attempts(imported, provider, tmp_path):
    folder = folder_of(tmp_path / "in", {"a.svg": drawing(1).replace("><", ">\n<"), "b.svg": drawing(2)})
    imported(folder)
    moderation.delete(Entry.objects.get(contestant__model="b"))
    work()
    before = Board.objects.get().revision, len(provider.requests)
    folder = shutil.move(folder, tmp_path / "moved")
    folder_of(folder, {"a.svg": drawing(1).replace("><", ">\r\n<").encode("utf-8-sig")})

    assert "0 new, 2 already here" in imported(folder)
    assert (Board.objects.get().revision, len(provider.requests)) == before
    assert "1 new, 2 already" in imported(folder_of(folder, {"a (2).svg": drawing(3)}), "--yes", "--name", "more")
    assert sorted(Entry.objects.filter(contestant__model="a").values_list("attempt", flat=True)) == [1, 2]
    assert "listed twice: 2" in imported(folder, "--estimate", source="Another")


def test_the_same_command_resumes_an_import_that_was_interrupted(imported, monkeypatch, tmp_path):
    def interrupted(follower):
        control.pause(follower.run, "It was interrupted.")
        follower.run.refresh_from_db()

    folder = folder_of(tmp_path, ["a.svg", "b.svg"])
    with monkeypatch.context() as patch, pytest.raises(CommandError, match="paused"):
        patch.setattr(terminal.Follower, "follow", interrupted)
        imported(folder)
    imported(folder)
    assert Run.objects.get().status == "done" and Entry.objects.listed().count() == 2


def test_release_dates_come_from_the_catalogue_where_the_name_is_clear(imported, provider, tmp_path):
    provider.models += [listing(model, created=1_767_225_600) for model in ("acme/opus-4.5", "acme/twin")]
    provider.models.append(listing("other/twin", created=1_700_000_000))
    imported(folder_of(tmp_path, ["Opus-4-5.svg", "opus-45.svg", "twin.svg"]))
    dates = dict(Contestant.objects.values_list("model", "released"))
    assert dates == {"Opus-4-5": date(2026, 1, 1), "opus-45": None, "twin": None}


def test_with_no_provider_the_built_in_judge_scores_them_and_the_bundle_verifies(
    transactional_db, weights, monkeypatch, tmp_path
):
    monkeypatch.setattr(terminal.Follower, "follow", lambda follower: worked(follower.run))
    folder = folder_of(tmp_path / "in", ["a.svg", "b.svg"])
    command("import_drawings", folder, "--suite", "cats", "--task", "minimal", "--source", "Ann", "--yes")
    command("export_board", Board.objects.get(setup__judges=["builtin"]).slug, path := tmp_path / "bundle.zip")
    said = command("verify", path)
    assert "Scores recomputed: 2." in said and "built-in judge" in said

    files = unzipped(path.read_bytes())
    results = lines_of(files)
    results[0]["evidence"]["score"]["verdicts"][0]["data"]["aesthetic"] += 0.5
    with pytest.raises(CommandError, match="does not fit its hash"):
        command("verify", zipped(with_fresh_hashes(with_lines(files, results)), path))


def test_the_mock_judges_no_import(db, tmp_path):
    with pytest.raises(CommandError, match=r"Nothing was imported.*No judge"):
        command("import_drawings", folder_of(tmp_path, ["a__otter.svg"]), "--suite", "riders", "--source", "A", "-y")


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["gpt-4.1.svg", "gpt-4.1.svg.txt", "m.svg", "m.md"], ["gpt-4.1", "gpt-4.1", "m"]),
        (["opus-4.svg", "opus-4-2.svg", "grok.svg", "grok-3.svg"], ["grok", "grok-3", "opus-4", "opus-4-2"]),
        (["m.svg", "m-2.svg", "m-3.svg", "m (1).svg", "m copy.svg"], ["m"] * 5),
        (["m__cli-max.svg", "m__cli-max-2.svg", "m__cli-max__by-the-sea.svg"], ["m cli-max"] * 3),
        (["acme/m/1.svg", "acme/m/sample-2.svg", "pelican/n.SVG"], ["acme/m", "acme/m", "n"]),
        (["m@HIGH.svg", "m@20240620.svg", "Модель.svg"], ["m high", "m@20240620", "Модель"]),
        (["m.svg", "._m.svg", "__MACOSX/m.svg", ".git/x.txt", "LICENSE.txt", "package.json"], ["m"]),
    ],
)
def test_files_are_named_by_model(tmp_path, names, expected):
    drawings = read_folder(folder_of(tmp_path, names), suites()["pelican"], "").drawings
    assert sorted(" ".join(filter(None, one.configuration)) for one in drawings) == expected


def test_a_suite_of_many_tasks_needs_each_drawings_task(tmp_path):
    folder = folder_of(tmp_path, ["a/minimal.svg", "action/a.svg", "a__realistic.svg", "b.svg"])
    with pytest.raises(BrokenInput, match=r"b\.svg.*--task"):
        read_folder(folder, suites()["cats"], "")
    found = {(one.model, one.task) for one in read_folder(folder, suites()["cats"], "style").drawings}
    assert found == {("a", "minimal"), ("a", "action"), ("a", "realistic"), ("b", "style")}


def test_a_manifest_fills_in_the_record(imported, tmp_path):
    text = "file,model,effort,harness,date,released,cost\na.svg,acme/a,X-High,my\u00a0cli,2026-03-04,2026-01-15,0.25\n"
    assert "as not in manifest.csv: 'sub/b.svg'" in imported(with_manifest(tmp_path, text))
    entry = Entry.objects.get()
    assert (entry.name, entry.cost, entry.created_at.date()) == ("acme/a@xhigh via my cli", 0.25, date(2026, 3, 4))
    assert (entry.contestant.released, entry.contestant.source) == (date(2026, 1, 15), "Ann's blog")


@pytest.mark.parametrize(
    "text",
    [
        "file,model,released,cost\na.svg,a,2026-03-04,0.5\nsub/b.svg,b,2026-01-15,",
        "\ufeffsep=;\r\nFile;Model;Released;Cost\r\na.svg;a;04.03.2026;0,50\r\nsub\\b.svg;b;15.01.2026;\r\n;;;\r\n",
        'My pelicans\n\n"cost"\t"file"\t"model"\t"released"\n$0.50\tA.SVG\ta\t3/4/26\nN/A\t./sub/b.svg\tb\t1/15/26',
        'file , model , released , cost , notes\r a.svg , a , "Mar 4, 2026", 5E-1 , x\rsub/b.svg,b,15-Jan-26',
        "file,model,released,cost,\na.svg,a,04/03/2026 00:00,0.5 USD,\n\nsub/b.svg,b,15/01/2026 00:00,,",
    ],
)
def test_a_manifest_is_read_as_spreadsheets_save_it(tmp_path, text):
    drawings = read_folder(with_manifest(tmp_path, text), suites()["pelican"], "").drawings
    assert [(one.model, one.released, one.cost, one.reply) for one in drawings] == [
        ("a", date(2026, 3, 4), 0.5, drawing(1)),
        ("b", date(2026, 1, 15), None, drawing(2)),
    ]


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m-%d-%y", "%d.%m.%y", "%Y/%m/%d", "%d %B %Y"])
def test_a_date_is_read_rightly_or_refused(tmp_path, form):
    chance, read = random.Random(form), 0
    for _ in range(40):
        days = [date(2024, 1, 1) + timedelta(chance.randrange(1000)) for _ in range(2)]
        with_manifest(tmp_path, f"file,model,released\na.svg,a,{days[0]:{form}}\nsub/b.svg,b,{days[1]:{form}}")
        try:
            assert [one.released for one in read_folder(tmp_path, suites()["pelican"], "").drawings] == days
            read += 1
        except BrokenInput as error:
            assert max(day.day for day in days) <= 12 and "YYYY-MM-DD" in str(error)
    assert read > 20


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("gone.svg,b", "no file 'gone.svg'"),
        ("../a.svg,b", "no file '../a.svg'"),
        ("a.svg,b", "also on line 2"),
        (",b", "names no file"),
        ("sub/b.svg,", "model: It is empty"),
        ("sub/b.svg,b\x1b[2J", "model: It has a character"),
        ("sub/b.svg,b,otter", "no task 'otter'"),
        ("sub/b.svg,b,,03/04/2026", "released: '03/04/2026' could have the day or the month first"),
        ("sub/b.svg,b,,March 2026", "released: 'March 2026' is not a whole date"),
        ("sub/b.svg,a,,2026-01-02", "earlier line gives 2026-01-01"),
        ("sub/b.svg,b,,,-1", "cost: '-1'"),
        ("sub/b.svg,b,,,€1", "cost: '€1'"),
        ("sub/b.svg,b,,,0,5", "more cells than the header"),
    ],
)
def test_a_faulty_manifest_imports_nothing(db, tmp_path, row, message):
    folder = with_manifest(tmp_path, f"file,model,task,released,cost\na.svg,a,,2026-01-01\n{row}\n")
    with pytest.raises(CommandError, match=f"Nothing was imported.\nmanifest.csv, line 3: .*{message}"):
        command("import_drawings", folder, "--suite", "pelican", "--source", "Ann", "--yes")
    assert not Entry.objects.exists() and not Contestant.objects.exists()


def test_a_log_gives_its_answers_to_the_suites_prompt(imported, tmp_path):
    first = {
        "model": "openrouter/acme/large",
        "options_json": {"reasoning_effort": "high"},
        "datetime_utc": "2026-03-04T10:00:00",
        "response_json": {"usage": {"cost": 0.04}},
    }
    cut_off = {"model": "o1", "response": "<svg", "response_json": {"choices": [{"finish_reason": "length"}]}}
    calls = [first, {"prompt": "Make it better"}, {"prompt": f"{PROMPT.lower()}.", "response": "No."}, cut_off]
    said = imported(log_of(tmp_path / "logs.json", *calls, encoding="utf-16"))

    assert "other prompts: 1 × 'Make it better'" in said
    assert sorted(Entry.objects.values_list("contestant__name", "outcome", "cost")) == [
        ("acme/large@high", "valid", 0.04),
        ("gpt-4o", "refused", None),
        ("o1", "cut_off", None),
    ]
    assert "1 new, 3 already here" in imported(log_of(tmp_path / "later.json", *calls, {}), "--estimate")


def test_a_log_with_other_wording_is_taken_only_if_that_is_clear(tmp_path):
    own = {"prompt": "A pelican on a bike", "conversation_id": "1"}
    calls = [own, {"prompt": "Better", "conversation_id": "1"}, {"prompt": "2 + 2?", "response": "4"}]
    collection = read_log(log_of(tmp_path / "logs.json", *calls), suites()["pelican"], "")
    assert len(collection.drawings) == 1 and "not the suite's own: 1 × 'A pelican on a bike'" in collection.notes[1]
    with pytest.raises(BrokenInput, match="Choose one"):
        read_log(log_of(tmp_path / "logs.json", *calls, {"prompt": "A cat"}), suites()["pelican"], "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# 2026-03-04 conversation", "not JSON"),
        ("{}", "llm logs --json"),
        ("[]", "No call in the log"),
        ('[{"response": ""}]', "record 1: model: "),
        (json.dumps([{"model": "m", "prompt": PROMPT, "response": "<svg".ljust(97) + "..."}]), "without -t"),
    ],
)
def test_a_file_that_is_not_a_whole_log_says_so(tmp_path, text, message):
    (tmp_path / "logs.json").write_text(text)
    with pytest.raises(BrokenInput, match=message):
        read_log(tmp_path / "logs.json", suites()["pelican"], "")
