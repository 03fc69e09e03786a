import json
import random
import zipfile
from contextlib import suppress
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from leaderboard.evidence.bundles import bundle
from leaderboard.evidence.reading import Altered, Unreadable
from leaderboard.evidence.records import Fingerprint, verdict_hash
from leaderboard.evidence.snapshots import freeze
from leaderboard.evidence.verifying import verify
from scoring import files as storage
from scoring.hashing import digest
from submissions import moderation, progress
from submissions.models import Board, Contestant
from submissions.storage import create_entry, remove_files
from tests.support.boards import write_sample
from tests.support.drawings import SHARED, drawing
from tests.support.evidence import board_of, judged, lines_of, unzipped, with_fresh_hashes, with_lines, zipped
from tests.support.runs import command, start, worked
from tests.support.site import Site, free_port
from tests.support.work import scored_upload

pytestmark = pytest.mark.django_db


def files_of(board, snapshot=None):
    return unzipped(b"".join(bundle(board, snapshot)))


@pytest.fixture
def board():
    """Two contestants. One has a refusal, and one a pelican that needed a third run."""
    for marks in (20, 22), (18, 18), (16, 17), (5, 20, 12):
        entry = judged("acme/large", marks)
    for marks in (9, 9), (8, 10), (3, 4):
        judged("acme/small", marks)
    who = Contestant.objects.configured("acme/small")
    refusal = create_entry(b"No.", suite="pelican", task="pelican", origin="run", contestant=who, attempt=4)
    progress.record_zero(refusal, board_of(entry), "refused", "The model refused.")
    return board_of(entry)


@pytest.fixture
def check(tmp_path):
    def check(files, *options):
        return command("verify", str(zipped(files, tmp_path / "bundle.zip")), *options)

    return check


def test_a_bundle_has_the_boards_own_rows_and_verifies(board, client, tmp_path):
    command("export_board", "pelican-v1", str(path := tmp_path / "out.zip"))
    said, files = command("verify", str(path)), unzipped(path.read_bytes())
    assert "Scores recomputed: 7. Zeros for attempts that were not valid: 1. Rows recomputed: 2." in said
    assert client.get(f"/api/v1/boards/{board.slug}/evidence.zip").getvalue() == path.read_bytes()
    shown = client.get(f"/api/v1/boards/{board.slug}").json()["rows"]
    assert [row["score"] for row in shown] == [72.5, 61.5]
    for row, on_site in zip(lines_of(files, "rows.jsonl"), shown, strict=True):
        assert row.items() <= on_site.items()
    assert json.loads(files["board.json"])["setup"]["tasks"]["pelican"]
    assert b"No." in [content for name, content in files.items() if name.startswith("replies/")]


def test_uploads_have_pictures_and_hashes_but_no_files(check):
    entries = [judged(marks=marks) for marks in ((9, 9), (20, 20), (9, 9), (1, 1))]
    files = files_of(board_of(entries[0]))
    assert [(row["rank"], row["score"]) for row in lines_of(files, "rows.jsonl")] == [
        (1, 75),
        (2, 64),
        (2, 64),
        (4, 56),
    ]
    assert files[f"renders/{entries[0]}.png"] == storage.get(entries[0].render_hash)
    assert entries[0].raw_hash.encode() in files["results.jsonl"]
    assert not any(b"private-source" in content for content in files.values())
    assert "Scores recomputed: 4." in check(files)


def first_score(records):
    return records[0]["evidence"]["score"]


def change_verdict(records):
    first_score(records)["verdicts"][0]["data"]["riding"]["points"] = 21.0


def change_verdict_and_reply(records):
    change_verdict(records)
    verdict = first_score(records)["verdicts"][0]
    verdict["reply"] = json.dumps(verdict["data"])
    verdict["hash"] = verdict_hash(verdict["judge"], verdict["data"], verdict["reply"])


def drop_third_run(records):
    next(v for r in records if len(v := r["evidence"]["score"]["verdicts"]) == 3).pop()


def hide_behind_a_gap(records):
    records[0] |= {"gap": True, "evidence": None, "value": 77.0}


FORGERIES = {
    "is not what its raw reply says: riding.points is 21.0, and should be 20.0": change_verdict,
    "its score is not its verdicts': value is 76.0, and should be 77": change_verdict_and_reply,
    "holds no valid verdict": lambda records: first_score(records)["verdicts"][0].update(reply=""),
    "its list of judges": drop_third_run,
    "its machine report": lambda records: first_score(records)["machine"].update(total=19),
    "its value: it is 99.0": lambda records: records[0].update(value=99),
    "its value: it is 50.0, and should be 0.0": lambda records: records[-1].update(value=50),
    "its engine is not": lambda records: first_score(records).update(engine="0" * 64),
    "it is there twice": lambda records: records.append(records[0]),
    "the number of results": lambda records: records.pop(),
    "the row of acme/large": hide_behind_a_gap,
    "does not fit its seal": lambda records: records[0]["evidence"].update(attempt=9),
}


def test_each_forgery_is_named_though_the_file_hashes_were_fixed(board, check):
    files = files_of(board)
    for named, forge in FORGERIES.items():
        forge(records := lines_of(files))
        for forged in with_lines(files, records), with_fresh_hashes(with_lines(files, records)):
            with pytest.raises(CommandError) as refusal:
                check(forged)
            assert named in str(refusal.value)


def test_changes_outside_the_results_are_named(board, check):
    files = files_of(board)
    render, reply = (next(name for name in files if name.startswith(folder)) for folder in ("renders", "replies"))
    first, second = lines_of(files, "rows.jsonl")
    changes = {
        f"{render} is not the file": files | {render: files[render] + b"x"},
        f"{reply} is missing": {name: content for name, content in files.items() if name != reply},
        "extra.txt belongs to no result": files | {"extra.txt": b"x"},
        "rank is 1, and should be 2": with_lines(files, [first, second | {"rank": 1}], "rows.jsonl"),
        "should have 2 rows": with_lines(files, [first], "rows.jsonl"),
        "does not fit its hash": files | {"engines.json": files["engines.json"].replace(b"pouch", b"purse")},
        "setup is not that of engine": files | {"board.json": files["board.json"].replace(b"pouch", b"purse")},
    }
    for named, changed in changes.items():
        with pytest.raises(CommandError, match=named):
            check(with_fresh_hashes(changed))
    with pytest.raises(CommandError, match=r"README\.txt does not fit"):
        check(files | {"README.txt": b"Trust me."})


def test_a_flawless_forgery_has_another_fingerprint(board, check):
    files = files_of(board)
    header, records = json.loads(files["board.json"]), lines_of(files)
    verdict = first_score(records)["verdicts"][1]
    verdict["data"]["comment"] = "A masterpiece."
    verdict["reply"] = json.dumps(verdict["data"])
    verdict["hash"] = verdict_hash(verdict["judge"], verdict["data"], verdict["reply"])
    records[0]["seal"], fingerprint = digest(records[0]["evidence"]), Fingerprint(header)
    for record in records:
        fingerprint.add(record)
    with pytest.raises(CommandError, match="own fingerprint"):
        check(with_fresh_hashes(with_lines(files, records)))
    forged = with_lines(files, records) | {
        "board.json": json.dumps(header | {"fingerprint": str(fingerprint)}).encode()
    }
    assert "It is the one given." in check(files, "--fingerprint", header["fingerprint"])
    with pytest.raises(CommandError, match="not the one given"):
        check(with_fresh_hashes(forged), "--fingerprint", header["fingerprint"])


def test_a_bundle_with_gaps_verifies_the_rest_and_keeps_its_fingerprint(board, check):
    snapshot, whole = freeze(board), files_of(board)
    hidden, deleted = (result.entry for result in board.results.order_by("pk")[:2])
    moderation.hide(hidden)
    moderation.delete(deleted)
    remove_files(deleted.pk)
    files = files_of(board, snapshot)
    said = check(files, "--fingerprint", json.loads(whole["board.json"])["fingerprint"])
    assert "Scores recomputed: 5." in said and "Gaps: 2." in said
    assert files["rows.jsonl"] == whole["rows.jsonl"]
    for trace in hidden.public_id, deleted.public_id, hidden.render_hash, deleted.raw_hash:
        assert not any(trace.encode() in name.encode() + content for name, content in files.items())
    assert "Scores recomputed: 5." in (said := check(files_of(board))) and "Gaps" not in said


def test_a_lost_file_is_no_gap_and_leaves_no_half_bundle(board, tmp_path):
    storage.delete(board.results.first().entry.render_hash)
    with pytest.raises(CommandError, match="could not be written"):
        command("export_board", board.slug, str(tmp_path / "out.zip"))
    assert not list(tmp_path.glob("out.*"))


def test_a_folder_that_was_zipped_again_verifies(board, check):
    files = {f"cats/{name}": content for name, content in files_of(board).items()}
    assert "Verified" in check(files | {"cats/": b"", "cats/.DS_Store": b"x", "__MACOSX/cats/._board.json": b"x"})


def test_broken_zips_are_refused_by_name(board, tmp_path):
    path, whole = tmp_path / "broken.zip", b"".join(bundle(board))

    def refusal():
        with pytest.raises(CommandError, match="cannot be verified") as error:
            command("verify", str(path))
        return str(error.value)

    assert "No such file" in refusal()
    path.write_bytes(whole[: len(whole) // 2])
    assert "not a whole zip" in refusal()
    zipped({"notes.txt": b""}, path)
    assert "no board.json" in refusal()
    zipped({"board.json": bytes(80 << 20)}, path)
    assert "100 times its size" in refusal()
    zipped({"board.json": b" " * (17 << 20)}, path)
    assert "longer than 16 MB" in refusal()
    with zipfile.ZipFile(path, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("board.json", "{}")
    assert "other than deflate" in refusal()


def test_random_damage_never_crashes_verify(board, tmp_path):
    chance, whole, path = random.Random(6), b"".join(bundle(board)), tmp_path / "damaged.zip"
    files, true = unzipped(whole), json.loads(unzipped(whole)["board.json"])["fingerprint"]

    def spoil(value):
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if value[key] and isinstance(value[key], dict | list) and chance.random() < 0.85:
            return spoil(value[key])
        value[key] = chance.choice([other for other in (None, -7, 1e300, "\x1b[2J", [], {}) if other != value[key]])

    for _ in range(60):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
        path.write_bytes(damaged)
        with suppress(Altered, Unreadable):
            # Some bytes of a zip mean nothing, such as its dates.
            assert verify(path).header["fingerprint"] == true
        records = lines_of(files)
        spoil(chance.choice(records)["evidence"])
        with pytest.raises(CommandError) as refusal:
            command("verify", str(zipped(with_fresh_hashes(with_lines(files, records)), path)))
        assert str(refusal.value).isprintable()


def test_an_unknown_board_is_refused_plainly(board, tmp_path):
    with pytest.raises(CommandError, match=f"The boards are: {board.slug}"):
        command("export_board", "none", str(tmp_path / "out.zip"))


@pytest.mark.django_db(transaction=True)
def test_a_run_ends_in_a_sealed_snapshot_whose_bundle_verifies(provider, client, check):
    run = worked(start("cats", "acme/small", attempts=1, budget=50))
    (listed,) = client.get("/api/v1/snapshots").json()["results"]
    assert (run.status, listed["run"], listed["size"]) == ("done", run.pk, 6)
    assert client.get(f"/api/v1/runs/{run.pk}").json()["snapshots"] == [listed["id"]]
    files = unzipped(client.get(listed["bundle_url"]).getvalue())
    assert "Scores recomputed: 6." in check(files, "--fingerprint", listed["fingerprint"])


def fails_with_one_verdict_changed(path, tmp_path):
    """In a process of its own, whose database does not exist. Returns what it said of the true bundle."""
    files = unzipped(path.read_bytes())
    records = lines_of(files)
    verdict = first_score(records)["verdicts"][0]
    verdict["data"]["technique"] -= 1
    with Site(tmp_path / "offline") as site:
        site.env["DATABASE_URL"] = f"postgres://nobody@127.0.0.1:{free_port()}/none"
        good = site.run("verify", path)
        bad = site.run("verify", zipped(with_fresh_hashes(with_lines(files, records)), tmp_path / "forged.zip"))
    assert (good.returncode, bad.returncode) == (0, 1), good.stderr
    assert f"entry {records[0]['evidence']['entry']}" in bad.stderr and verdict["judge"] in bad.stderr
    verdict["hash"] = verdict_hash(verdict["judge"], verdict["data"], verdict["reply"])
    with pytest.raises(Altered, match="not those that were imported"):
        verify(zipped(with_fresh_hashes(with_lines(files, records)), tmp_path / "forged.zip"))
    return good.stdout


@pytest.mark.django_db(transaction=True)
def test_an_import_verifies_by_its_own_rounding_without_a_database(tmp_path):
    write_sample(tmp_path / "old", "acme/a", "minimal", 1, [(7, 7, 7, 8), (7, 7, 7, 8)])
    write_sample(tmp_path / "old", "acme/a", "minimal", 2)
    call_command("import_run", tmp_path / "old", stdout=StringIO())
    command("export_board", "meowbench-old", str(path := tmp_path / "old.zip"))
    # 7.25 rounds to 7.3, and its median with 0 to 3.7.
    assert lines_of(unzipped(path.read_bytes()), "rows.jsonl")[0]["score"] == 37
    assert "Scores recomputed: 1." in fails_with_one_verdict_changed(path, tmp_path)


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_the_published_run_verifies(tmp_path, client):
    if not (published := SHARED / "data/meowbench/runs/2026-07-04_run-001").is_dir():
        pytest.skip("the published run is not here")
    call_command("import_run", published, stdout=StringIO())
    board = Board.objects.get()
    command("export_board", board.slug, str(path := tmp_path / "run.zip"))
    rows = client.get(f"/api/v1/boards/{board.slug}").json()["rows"]
    for row, on_site in zip(lines_of(unzipped(path.read_bytes()), "rows.jsonl"), rows, strict=True):
        assert row.items() <= on_site.items()
    assert f"Rows recomputed: {len(rows)}." in fails_with_one_verdict_changed(path, tmp_path)


@pytest.mark.django_db(transaction=True)
def test_a_demo_verifies_and_says_that_it_is_one(check):
    files = files_of(board_of(scored_upload(drawing(), sample=True)))
    assert "Development Mock Score" in check(files) and b"Development Mock Score" in files["README.txt"]
    passed_off = files | {"board.json": json.dumps(json.loads(files["board.json"]) | {"demo": False}).encode()}
    with pytest.raises(CommandError, match="A mock engine and a demo board go together"):
        check(with_fresh_hashes(passed_off))
