"""Generating, judging and comparing through runs, with the fake provider and a real Chromium."""

import base64
import json
from io import BytesIO

import pytest
from django.core.management import CommandError
from lxml import html
from PIL import Image

from jobs.models import Job
from leaderboard.runs import control
from leaderboard.runs.lineup import parse_models
from leaderboard.runs.models import Run
from leaderboard.runs.rescoring import plan_rescore
from leaderboard.runs.runners import runner_for
from leaderboard.webapps import roster, shared_judge
from leaderboard.webapps.models import Artifact
from leaderboard.webapps.plans import plan_apps, plan_design
from leaderboard.webapps.pools import record_design
from leaderboard.webapps.runner import AppsRunner
from scoring.browser.chromium import find_chromium
from scoring.browser.engine import describe_engine
from scoring.browser.errors import JudgeFault
from scoring.browser.judge import Judge
from scoring.browser.tasks import load_task
from scoring.models import Admission, Measurement, Score
from submissions.models import Board
from tests.conftest import require
from tests.support.apps import add_result, counter, restart, write_task
from tests.support.provider import completion, is_judging
from tests.support.runs import command, draws, script_draws, verdicts, worked


def finish(plan):
    run = worked(plan.start())
    while run.status == Run.Status.RUNNING:
        worked(run, hurry=True)
    return run


def run_apps(models="acme/large", tasks=("counter",), design=False, **options):
    return finish(plan_apps(AppsRunner("apps", chosen=tasks, with_design=design), parse_models(models), **options))


def run_design(tasks):
    return finish(plan_design([AppsRunner("apps", chosen=tasks, with_design=True)], name=f"d-{Run.objects.count()}"))


def shared(client):
    answer = client.get("/api/v1/apps/results").json()
    return answer["shared"], {row["model"]: row["shared"] for row in answer["results"]}


def lightness(part):
    picture = base64.b64decode(part["image_url"]["url"].removeprefix("data:image/jpeg;base64,"))
    return Image.open(BytesIO(picture)).convert("L").getpixel((0, 0))


def prefers_light(request):
    """One judge always picks the first picture; the others pick the lighter."""
    first, second = map(lightness, request["messages"][-1]["content"][1:])
    return {"reason": "Seen.", "better": "first" if first > second or "grok" in request["model"] else "second"}


def test_a_run_judges_replies_in_one_browser_and_gives_zeros_their_reasons(admitted, provider, client, monkeypatch):
    opened, open_judge = [], shared_judge.open_judge
    monkeypatch.setattr(shared_judge, "open_judge", lambda: opened.append(1) or open_judge())
    replies = f"Here:\n```html\n{counter()}\n```", counter(step=2), "No.", completion(counter()[:200], "length")
    script_draws(provider, *replies)
    assert run_apps(attempts=4, concurrency=1).status == "done"

    assert draws(provider)[0]["messages"] == [{"role": "user", "content": roster.find_task("counter").prompt}]
    assert (verdicts(provider), len(opened), Board.objects.count()) == ([], 1, 1)
    attempts = client.get("/api/v1/apps/tasks/counter").json()["results"][0]["attempts"]
    assert sorted((one["S"], one["strict"], one["ended"], len(one["evidence"])) for one in attempts) == [
        (0, False, "completed", 1),
        (0, False, "token_limit", 1),
        (0.5, False, "completed", 4),
        (1, True, "completed", 4),
    ]
    flawed = next(one["id"] for one in attempts if one["S"] == 0.5)
    evidence = client.get(f"/api/v1/apps/artifacts/{flawed}").json()
    assert [(check["expected"], check["seen"][0]) for check in evidence["checks"] if not check["passed"]] == [
        ("1", "2")
    ]
    assert Image.open(BytesIO(client.get(evidence["screenshots"]["adds_one"]).content)).size == (1280, 800)
    assert Measurement.objects.filter(kind="checks").count() == Score.objects.count() == 2
    assert plan_rescore([runner_for("apps")]) is None


def test_nothing_is_spent_on_a_task_that_is_not_admitted(folders, provider):
    require(find_chromium(), "Chromium")
    assert "Not yet admitted under this engine: counter, tally" in command(
        "run", "apps", "--models=acme/large", "--estimate"
    )
    run = run_apps(attempts=2)
    assert provider.requests == []
    assert all("at least 8 checks" in slot.reason for slot in run.slots.all())
    estimate = command("run", "apps", "--models=acme/large", "--estimate")
    assert "Left pending: counter. Not admitted" in estimate and "1 × 1 × 1" in estimate


def test_missing_tools_and_bad_options_are_named_before_spending(admitted, folders, provider, monkeypatch, tmp_path):
    folders["server"] = write_task(tmp_path / "apps" / "server", "fullstack")
    restart()
    monkeypatch.setattr("scoring.browser.judge.sandbox_problem", lambda: "bubblewrap was not found.")
    estimate = command("run", "apps", "--models=acme/large", "--estimate")
    assert "Left pending: server. bubblewrap was not found." in estimate and "1 × 2 × 1" in estimate
    for arguments, message in [
        (["apps", "--tasks=countr"], "Did you mean counter"),
        (["apps", "--design"], "at least two"),
        (["cats", "--design"], "go with the apps suite"),
    ]:
        with pytest.raises(CommandError, match=message):
            command("run", *arguments, "--models=acme/large", "--yes")
    monkeypatch.setenv("PELICAT_CHROMIUM", str(tmp_path / "nothing"))
    with pytest.raises(CommandError, match="apt install chromium"):
        command("run", "apps", "--models=acme/large", "--yes")
    assert provider.requests == [] and not Run.objects.exists()


def test_a_judge_failure_is_withheld_until_staff_send_it_back(admitted, provider, client, admin_client, monkeypatch):
    async def crash(judge, *arguments):
        await judge.browser.close()
        raise JudgeFault("Chromium has gone.")

    script_draws(provider, counter())
    with monkeypatch.context() as patch:
        patch.setattr(Judge, "judge", crash)
        run = run_apps()
    assert (Artifact.objects.get().fault, Score.objects.count()) == ("Chromium has gone.", 0)
    assert shared(client)[1] == {"acme/large": None}

    admin_client.post(
        "/admin/leaderboard/artifact/", {"action": "judge_again", "_selected_action": run.slots.get().entry_id}
    )
    assert worked(run).slots.get().state == "done"
    assert (shared(client)[1]["acme/large"]["S"], len(provider.requests)) == (1, 1)


def test_rescoring_brings_older_checks_up_to_date(admitted, folders, provider, client):
    add_result("acme/large", source=counter(step=2))
    checks = folders["counter"] / "checks.py"
    checks.write_text(checks.read_text() + "# Corrected.")
    restart()
    assert shared(client)[1] == {"acme/large": None}
    Admission.objects.record(describe_engine(roster.find_task("counter")), [])
    finish(plan_rescore([runner_for("apps")]))
    assert (shared(client)[1]["acme/large"]["S"], Board.objects.count(), provider.requests) == (0.5, 1, [])


def test_design_is_judged_in_both_orders_and_pools_never_mix(admitted, provider, client, settings):
    provider.default = prefers_light
    for model, colour in ("acme/large", "white"), ("acme/small", "black"):
        add_result(model, checks=8, probes=5, colour=colour)
    assert shared(client)[0]["parts"] == ["S", "I"]
    with pytest.raises(CommandError, match="Add --yes"):
        command("run", "apps", "--design")
    run_design([])

    comparison, rows = shared(client)
    assert (comparison["parts"], comparison["order_consistency"]) == (["S", "I", "D"], pytest.approx(2 / 3))
    assert (rows["acme/large"]["D"], rows["acme/small"]["D"]) == pytest.approx((5 / 6, 1 / 6))
    assert rows["acme/large"]["Q"] == pytest.approx(0.8 * (0.6 + 0.2 * 0.5 + 0.2 * 5 / 6))
    assert len(verdicts(provider)) == 6 and "acme" not in json.dumps(provider.requests)
    assert "in 67% of pairs" in client.get("/apps/").text
    assert "2 of 3 pairs judged alike" in client.get(Artifact.objects.first().get_absolute_url()).text

    add_result("other/medium", colour="gray")
    comparison, rows = shared(client)
    assert (comparison["parts"], rows["acme/large"]["D"], rows["acme/large"]["Q"]) == (
        ["S", "I"],
        None,
        pytest.approx(0.7),
    )
    run_design([])
    assert (shared(client)[1]["other/medium"]["D"], len(verdicts(provider))) == (0.5, 18)

    settings.PANEL = ["acme/small", "acme/large", "other/medium"]
    for model, colour in ("acme/large", "white"), ("acme/small", "black"), ("other/medium", "gray"):
        add_result(model, "tally", colour=colour)
    run_design(["tally"])
    assert shared(client)[0]["parts"] == ["S", "I"]
    assert client.get("/api/v1/apps/tasks/tally").json()["comparison"]["parts"] == ["S", "I", "D"]


def test_only_a_complete_design_run_replaces_a_pool(admitted, provider, client):
    provider.default = prefers_light
    large = add_result("acme/large", checks=8, probes=5)
    add_result("acme/small", colour="black")
    run_design([])
    before = shared(client)

    run = plan_design([AppsRunner("apps", with_design=True)], name="second").start()
    first, second = run.slots.order_by("pk")
    record_design(first, 0.0, [])
    assert shared(client) == before
    control.cancel(run)
    restart()
    assert shared(client) == before
    record_design(second, 1.0, [])
    assert shared(client)[1]["acme/small"]["D"] == 1

    # The newcomer has no D, so nobody's Q on this task may use it, whoever is shown.
    add_result("other/medium")
    page = html.fromstring(client.get("/apps/tasks/", {"model": large.entry.contestant.slug}).text)
    in_table = page.xpath("//*[@id='standings']//tr[th/a='acme/large']//b/text()")
    on_its_page = html.fromstring(client.get(large.get_absolute_url()).text).xpath("//*[@class='q']//b/text()")
    assert page.xpath("//*[@class='q']//b/text()") == in_table == on_its_page == ["0.70"]


def test_a_run_with_design_pools_new_artifacts_with_stored_ones(admitted, provider, client):
    add_result("acme/small", colour="black")
    provider.default = lambda request: prefers_light(request) if is_judging(request) else counter()
    assert run_apps(design=True).status == "done"
    assert {model: round(row["D"], 2) for model, row in shared(client)[1].items()} == {
        "acme/large": 0.83,
        "acme/small": 0.17,
    }
    assert not Job.objects.filter(batch__startswith="run-").exists()


@pytest.mark.slow
def test_the_command_admits_a_real_task_and_runs_it(site, provider):
    require(find_chromium(), "Chromium")
    task = load_task("combobox")
    script_draws(provider, task.reference, task.mutants[2].apply(task.reference))
    options = "run", "apps", "--models", "acme/large", "--attempts", 2, "--tasks", "combobox"
    done = site.run(*options, "--yes")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Not yet admitted" in done.stdout and "Not yet admitted" not in site.run(*options, "--estimate").stdout

    row = site.serve().http.get("/api/v1/apps/results").json()["results"][0]
    assert (row["coverage"], row["full"]) == (1, None)
    assert (row["shared"]["Q"], row["shared"]["R"]) == pytest.approx((0.95, 0.95 - 0.1 / 2**0.5))
