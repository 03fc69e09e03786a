import json

import pytest
from django.core.management import CommandError

from leaderboard.evidence.models import Snapshot
from leaderboard.evidence.snapshots import freeze
from leaderboard.webapps.records import apps_board
from submissions import moderation
from tests.leaderboard.webapps.test_running import prefers_light, run_design, shared
from tests.support.apps import add_artifact, add_result, record_result
from tests.support.evidence import lines_of, unzipped, with_fresh_hashes, with_lines, zipped
from tests.support.runs import command
from tests.support.work import work


@pytest.fixture
def artifacts(folders):
    return [
        add_result("acme/large", "counter", checks=10, probes=5),
        add_result("acme/large", "counter", checks=6, probes=10),
        add_result("acme/large", "tally", checks=10),
        add_result("acme/small", "counter", checks=5),
        add_result("acme/small", "tally", source=None, ending="time_limit"),
        add_result("acme/new", "tally"),
    ]


@pytest.fixture
def check(tmp_path):
    return lambda files, *options: command("verify", zipped(files, tmp_path / "bundle.zip"), *options)


def sealed():
    snapshot = freeze(apps_board("apps"))
    work()
    snapshot.refresh_from_db()
    return snapshot


def files_at(client, path):
    return unzipped(client.get(f"/api/v1/{path}/evidence.zip").getvalue())


def test_a_snapshot_has_the_figures_of_its_named_arithmetic(artifacts, client):
    """If this fails, old bundles no longer verify: give the new arithmetic a new name, and keep the old."""
    snapshot = sealed()
    large, small, new = client.get(f"/api/v1/snapshots/{snapshot}").json()["rows"]
    assert snapshot.arithmetic == "mean-quality-1"
    # Its counters have Q 0.875 and 0.6, whose mean less their deviation is 0.543. Its tally has 1.
    figures = {"tasks": 2, "parts": "S and I", "S": 0.9, "I": 0.875, "D": None, "Q": 0.86875, "R": 0.771522818}
    assert (large["rank"], large["figures"]) == (
        1,
        figures | {"perfect": 2, "strict": 2, "attempts": 3, "low": 0, "high": 1},
    )
    assert (small["rank"], small["score"], new["rank"], new["coverage"]) == (2, 0.25, None, 1)

    assert "0.87" in client.get(snapshot.get_absolute_url()).text
    assert '1,"acme/large"' in client.get(f"/api/v1/snapshots/{snapshot}.csv").getvalue().decode()
    assert snapshot.get_absolute_url() in client.get("/boards/apps-v1/evidence/").text


def test_its_bundle_outlasts_new_results_new_judgements_and_deletion(artifacts, client, check):
    snapshot = sealed()
    assert "Scores recomputed: 5. Zeros for attempts that were not valid: 1." in check(files_at(client, "boards/apps"))
    add_result("acme/new", "counter")
    add_artifact("acme/waiting")
    record_result(artifacts[3], checks=9)
    moderation.delete(artifacts[0].entry)
    work()

    files = files_at(client, f"snapshots/{snapshot}")
    assert "Gaps: 1." in check(files, "--fingerprint", snapshot.fingerprint)
    assert not any(artifacts[0].entry.public_id.encode() in name.encode() + files[name] for name in files)
    assert [row["score"] for row in lines_of(files, "rows.jsonl")] == [row["score"] for row in snapshot.rows]
    assert "Rows recomputed: 3." in check(files_at(client, "boards/apps-v1"))


def test_verify_names_what_was_changed(artifacts, client, check):
    files = files_at(client, f"snapshots/{sealed()}")

    def refused(change, name="results.jsonl"):
        lines = lines_of(files, name)
        change(lines[0])
        with pytest.raises(CommandError) as refusal:
            check(with_fresh_hashes(with_lines(files, lines, name)))
        return str(refusal.value)

    assert "do not fit their hash" in refused(lambda r: r["evidence"]["score"]["machine"]["checks"].pop())
    assert "not its checks'" in refused(lambda r: r["evidence"]["score"]["detail"].update(implicit=1))
    assert "its parts" in refused(lambda r: r["parts"].update(implicit=1))
    assert "the row of acme/large" in refused(lambda row: row["figures"].update(Q=1), "rows.jsonl")


def test_a_design_run_ends_in_a_snapshot_whose_d_follows_from_its_verdicts(admitted, provider, client, check):
    provider.default = prefers_light
    for model, colour in ("acme/large", "white"), ("acme/small", "black"):
        add_result(model, checks=8, probes=5, colour=colour)
    run_design([])
    work()

    snapshot = Snapshot.objects.get()
    on_site = shared(client)[1]
    for row in snapshot.rows:
        assert [row["figures"][name] for name in "DQR"] == pytest.approx([on_site[row["model"]][n] for n in "DQR"])
    files = files_at(client, f"snapshots/{snapshot}")
    assert "Scores recomputed: 2." in check(files, "--fingerprint", snapshot.fingerprint)
    assert json.loads(files["board.json"])["setup"]["judges"]
    results = lines_of(files)
    results[0]["evidence"]["score"]["detail"]["design"][0] = 1
    with pytest.raises(CommandError, match="its D is not what"):
        check(with_fresh_hashes(with_lines(files, results)))


def test_samples_are_never_frozen(folders):
    add_result("demo/reference", sample=True)
    assert freeze(apps_board("apps")) is None
