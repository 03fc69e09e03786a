"""`apps` and `apps-hard` share their code, and never their results."""

import pytest
from django.core.management import CommandError
from lxml import html

from leaderboard.evidence.models import Snapshot
from leaderboard.management.commands import import_artifacts
from leaderboard.runs.planner import plan_suites, planners_for
from leaderboard.runs.rescoring import plan_rescore
from leaderboard.runs.runners import runner_for
from leaderboard.webapps.pools import record_design
from leaderboard.webapps.roster import find_task
from scoring.browser import tasks
from scoring.browser.chromium import find_chromium
from scoring.browser.engine import describe_engine
from scoring.models import Admission
from tests.conftest import require
from tests.leaderboard.webapps.test_running import finish, prefers_light
from tests.support.apps import add_result, counter, restart, write_folder, write_task
from tests.support.evidence import unzipped, zipped
from tests.support.provider import is_judging
from tests.support.runs import command
from tests.support.work import work

BOTH = ["apps", "apps-hard"]


@pytest.fixture(autouse=True)
def own(transactional_db, tmp_path, monkeypatch):
    """An operator's folder with `counter` in apps and `abacus` in apps-hard, and no other tasks."""
    folder = tmp_path / "suites"
    write_task(folder / "apps" / "counter")
    write_task(folder / "apps-hard" / "abacus")
    monkeypatch.setattr(tasks, "BUILT_IN", tmp_path)
    monkeypatch.setenv("PELICAT_SUITES", str(folder))
    restart()
    yield folder
    restart()


@pytest.fixture
def admitted(own):
    require(find_chromium(), "Chromium")
    for slug in "counter", "abacus":
        Admission.objects.record(describe_engine(find_task(slug)), [])


def plan(suites, models="", name=""):
    planners = planners_for(suites, {"tasks": "", "design": True})
    return plan_suites(planners, models, name=name, attempts=None, max_tokens=None)


def ranking(client, figure="S", **query):
    rows = client.get("/api/v1/apps/results", query).json()["results"]
    return [(row["model"], row["full"] and row["full"][figure]) for row in rows]


def links(client, url, within="main"):
    return html.fromstring(client.get(url, follow=True).text).xpath(f"//{within}//a/@href")


def add_pairs():
    for task in "counter", "abacus":
        add_result("acme/large", task)
        add_result("acme/small", task, colour="black")


def test_each_suite_has_its_own_ranking(client):
    add_result("acme/large", checks=9)
    add_result("acme/small", checks=5)
    assert "pelicat run apps-hard" in client.get("/apps-hard/").text
    assert ranking(client, suite="apps-hard") == []

    add_result("acme/large", "abacus", checks=2)
    add_result("other/medium", "abacus", checks=7)
    assert ranking(client) == ranking(client, suite="apps") == [("acme/large", 0.9), ("acme/small", 0.5)]
    assert ranking(client, suite="apps-hard") == [("other/medium", 0.7), ("acme/large", 0.2)]
    for suite, there, absent in ("apps", "acme/small", "other/medium"), ("apps-hard", "other/medium", "acme/small"):
        table = next(link for link in links(client, f"/{suite}/") if ".csv" in link)
        for text in client.get(f"/{suite}/").text, client.get(table).getvalue().decode():
            assert there in text and absent not in text
    for path in "results", "results.csv", "tasks":
        assert client.get(f"/api/v1/apps/{path}", {"suite": "cats"}).status_code == 422


def test_pages_lead_to_a_tasks_own_suite(client):
    entry = add_result("acme/large", "abacus").entry
    slug, switch = entry.contestant.slug, "nav[@aria-label='Suite']"
    for page in "", "tasks/", f"models/{slug}/":
        for suite in BOTH:
            assert links(client, f"/{suite}/{page}", switch) == [f"/apps/{page}", f"/apps-hard/{page}"]
    assert "Not attempted" in client.get(f"/apps/models/{slug}/").text
    assert client.get(f"/models/{slug}/").url == f"/apps-hard/models/{slug}/"
    assert client.get("/boards/apps-hard/").url == "/apps-hard/"
    assert client.get("/apps/tasks/?task=abacus&size=phone").url == "/apps-hard/tasks/?task=abacus&size=phone"
    assert "The counter" not in client.get("/apps-hard/tasks/").text
    assert f"/apps-hard/models/{slug}/" in links(client, entry.get_absolute_url())

    assert [task["task"] for task in client.get("/api/v1/apps/tasks").json()["results"]] == ["counter"]
    (listed,) = client.get("/api/v1/apps/tasks", {"suite": "apps-hard"}).json()["results"]
    assert (listed["suite"], listed["url"]) == ("apps-hard", "/apps-hard/tasks/?task=abacus")
    assert client.get("/api/v1/apps/tasks/abacus").json()["results"][0]["figures"]["Q"] == 1
    assert client.get(f"/api/v1/apps/artifacts/{entry.public_id}").json()["suite"] == "apps-hard"


def test_results_do_not_follow_a_task_to_another_suite(own, client):
    add_result("acme/large")
    write_task(own / "apps" / "tally")
    (own / "apps" / "counter").rename(own / "apps-hard" / "counter")
    restart()
    assert client.get("/api/v1/apps/results").json()["results"][0]["attempts"] == 0
    assert ranking(client, suite="apps-hard") == []


def test_one_run_fills_both_boards_and_each_snapshot_verifies(admitted, provider, client, tmp_path):
    def answer(request):
        if is_judging(request):
            return prefers_light(request)
        hard = "The abacus" in request["messages"][0]["content"]
        if hard == (request["model"] == "acme/small"):
            return counter()
        return counter(step=2).replace("<main>", "<style>html { background: #ccc }</style><main>")

    provider.default = answer
    assert finish(plan(BOTH, "acme/large,acme/small")).status == "done"
    assert ranking(client) == [("acme/large", 1), ("acme/small", 0.5)]
    assert ranking(client, suite="apps-hard") == [("acme/small", 1), ("acme/large", 0.5)]
    assert dict(ranking(client, "D", suite="apps-hard")) == pytest.approx({"acme/small": 5 / 6, "acme/large": 1 / 6})
    assert plan_rescore(list(map(runner_for, BOTH))) is None

    for suite, task, title in ("apps", "counter", "Apps"), ("apps-hard", "abacus", "Hard apps"):
        snapshot = Snapshot.objects.get(board__suite=suite)
        assert (snapshot.size, snapshot.setup["roster"], list(snapshot.setup["design_runs"])) == (2, [task], [task])
        assert f"{title}, as they stood" in client.get(snapshot.get_absolute_url()).text
        assert snapshot.get_absolute_url() in links(client, f"/boards/{suite}-v1/evidence/")
        for path in f"snapshots/{snapshot}", f"boards/{suite}":
            files = unzipped(client.get(f"/api/v1/{path}/evidence.zip").getvalue())
            assert "Scores recomputed: 2." in command("verify", zipped(files, tmp_path / "bundle.zip"))


def test_a_design_run_in_one_suite_leaves_the_others_pools_alone(admitted, provider, client, settings):
    add_pairs()
    for slot in plan(BOTH, name="half").start().slots.filter(suite="apps"):
        record_design(slot, 0.25, [])
    assert {design for _, design in ranking(client, "D")} == {0.25}
    assert {design for _, design in ranking(client, "D", suite="apps-hard")} == {None}

    settings.PANEL = ["acme/small", "acme/large", "other/medium"]
    for slot in plan(["apps-hard"], name="other panel").start().slots.all():
        record_design(slot, 0.75, [])
    restart()
    assert {design for _, design in ranking(client, "D")} == {0.25}
    assert {design for _, design in ranking(client, "D", suite="apps-hard")} == {0.75}


def test_the_command_and_the_admin_share_tasks_out_among_suites(admitted, provider, admin_client):
    options = "--models=acme/large", "--estimate"
    estimate = command("run", "apps,apps-hard", "--tasks=abacus,counter", *options)
    assert "Apps: models × tasks × attempts = 1 × 1" in estimate and "Hard apps: models" in estimate
    for suites, named, message in [
        ("apps", "abacus", "abacus is a task of apps-hard"),
        ("apps,apps-hard", "abacus", "None of those tasks is in apps\\."),
        ("apps-hard", "abacos", "Did you mean abacus"),
    ]:
        with pytest.raises(CommandError, match=message):
            command("run", suites, f"--tasks={named}", *options)
    form = {"suite": BOTH, "models": "acme/large", "tasks": "counter abacus"}
    assert "Hard apps: models" in admin_client.post("/admin/leaderboard/run/add/", form, follow=True).text


def test_one_folder_may_hold_both_suites_and_each_is_rescored_alone(admitted, own, client, tmp_path, monkeypatch):
    # A worker of the command's own would not find this test's database.
    monkeypatch.setattr(import_artifacts.Command, "wait", lambda self: work())
    folder = write_folder(tmp_path / "out", {"source": counter()}, {"source": counter(step=2), "task": "abacus"})
    assert "2 new" in command("import_artifacts", folder)
    report = command("import_artifacts", folder)
    assert "0 new" in report and "/apps/" in report and "/apps-hard/" in report
    assert sorted(Snapshot.objects.values_list("board__suite", "size")) == [("apps", 1), ("apps-hard", 1)]

    checks = own / "apps-hard" / "abacus" / "checks.py"
    checks.write_text(checks.read_text() + "# Corrected.")
    restart()
    Admission.objects.record(describe_engine(find_task("abacus")), [])
    assert ranking(client, suite="apps-hard") == [("acme/large", None)]
    assert "Nothing to rescore" in command("rescore", "apps")
    finish(plan_rescore([runner_for("apps-hard")]))
    assert (ranking(client), ranking(client, suite="apps-hard")) == ([("acme/large", 1)], [("acme/large", 0.5)])
