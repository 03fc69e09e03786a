"""Runs against each kind of real server, and against several at once."""

from datetime import date

import pytest
from django.core.management import CommandError

from jobs.models import Job
from leaderboard.runs.errors import RunError
from leaderboard.runs.plans import plan_resume
from leaderboard.runs.progress import failures_of, progress_of
from leaderboard.runs.tasks import resume_blocked_runs
from submissions.models import Board, Contestant, Entry, Result
from tests.support.drawings import drawing
from tests.support.profiles import PROFILES, VLLM, Anthropic, Gemini, LMStudio, Ollama, OpenAI, OpenRouter, cap_of
from tests.support.provider import JUDGES, FakeProvider, Raw, completion, error, is_judging, listing
from tests.support.runs import command, draws, plan, script_draws, start, verdicts, worked

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize("profile", PROFILES)
def test_each_kind_of_server_draws_and_judges(serve, profile):
    server = serve(profile)
    run = worked(start(models=server.model, attempts=1))
    assert (run.status, failures_of(run)) == ("done", [])
    assert Result.objects.get().value > 50


@pytest.mark.parametrize(
    ("profile", "effort", "cap"),
    [(OpenAI, "", 16_384), (Anthropic, "@max", 64_000), (VLLM, "", pytest.approx(8000, abs=150))],
)
def test_a_cap_that_the_server_refuses_is_lowered_and_recorded(serve, client, profile, effort, cap):
    server = serve(profile)
    worked(start(models=server.model + effort, attempts=1))
    entry = Entry.objects.get()
    sent = cap_of(entry.call["parameters"])
    assert sent == cap and f"{sent:,} tokens" in client.get(entry.get_absolute_url()).text


def test_high_effort_gets_room_to_think_unless_a_cap_is_given(provider, client):
    usual = provider.default
    provider.default = lambda request: (
        usual(request) if is_judging(request) or cap_of(request) > 50_000 else completion(None, "length")
    )
    worked(start(models="acme/small@xhigh", attempts=1))
    assert Entry.objects.get().outcome == "valid"

    estimate = command("run", "pelican", "--models", "acme/large@high", "--max-tokens", "5000", "--estimate")
    assert "5,000" in estimate
    worked(start(models="acme/large@high", attempts=1, max_tokens=5000, name="capped"))
    assert "output cap of 5,000 tokens" in client.get(Entry.objects.latest("pk").get_absolute_url()).text


@pytest.mark.parametrize("effort", ["max", "none"])
def test_an_effort_that_would_not_run_is_refused_at_the_estimate(serve, effort):
    serve(OpenRouter)
    with pytest.raises(CommandError, match=f"does not take the effort {effort}. Choose from low, medium, high"):
        command("run", "pelican", "--models", f"acme/thinker@{effort}", "--estimate")


def test_a_local_server_gets_no_more_calls_than_it_serves_even_from_two_runs(serve):
    server = serve(Ollama)
    server.delay = 0.05
    first, second = start(models=server.model, name="first"), start(models=server.model, name="second")
    assert (worked(first).status, worked(second).status, server.queued) == ("done", "done", 0)


def test_a_slow_local_server_does_not_hold_up_the_others(provider, serve):
    lab = serve(Ollama, "lab")
    lab.delay = provider.delay = 0.3
    worked(start(models="lab::llama,acme/small", budget=100))
    assert lab.queued == 0 and provider.peak_in_flight > 1


@pytest.mark.parametrize(
    ("profile", "answer"),
    [
        (OpenRouter, error(400, "Provider returned error", metadata={"raw": "The true cause."})),
        (Gemini, error(400, "The true cause.")),
        (VLLM, error(400, "The true cause.")),
    ],
)
def test_staff_see_the_cause_and_the_model_wherever_the_server_puts_it(serve, profile, answer, admin_client):
    server = serve(profile)
    server.script.append(answer)
    run = worked(start(models=server.model, attempts=1))
    page = admin_client.get(f"/admin/leaderboard/run/{run.pk}/change/").text
    assert f"{server.model}: " in page and "The true cause." in page
    assert "Failed: 1 of 1" in page and "Done" not in page
    assert "true cause" not in Entry.objects.get().public_reason


def test_a_missing_v1_is_named_as_the_cause(serve, settings):
    server = serve(LMStudio)
    settings.PROVIDER_URL = server.url.removesuffix("/v1")
    with pytest.raises(RunError, match="PELICAT_PROVIDER_URL: a base URL usually ends in /v1"):
        start(models=server.model)

    server.catalogue = lambda path, headers: Raw(404)
    run = worked(start(models=server.model, attempts=1))
    assert run.status == "paused" and "ends in /v1" in run.reason
    settings.PROVIDER_URL = server.url
    resume_blocked_runs()
    assert worked(run).status == "done"


def test_models_at_several_providers_share_a_board_under_the_same_judges(provider, serve, client):
    provider.models.append(listing("acme/dated", created=1_750_000_000, name="Dated"))
    lab = serve(FakeProvider, "lab")
    lab.models = [{"id": "acme/dated", "created": 1_790_000_000}]
    lab.script.append(drawing(77))
    worked(start(models="acme/dated", attempts=1, name="cloud"))
    run = worked(start(models="lab::acme/dated", attempts=1, name="lab"))

    assert (len(draws(lab)), len(verdicts(lab)), len(draws(provider)), len(verdicts(provider))) == (1, 0, 1, 2)
    assert Board.objects.get().results.count() == 2
    cloud, own = Contestant.objects.order_by("pk")
    assert (cloud.title, cloud.released, own.title, own.released) == ("Dated", date(2025, 6, 15), "", None)
    assert (own.name, own.maker) == ("lab::acme/dated", "acme")
    board, entry = Board.objects.get(), own.entries.get()
    paths = [board.get_absolute_url(), own.get_absolute_url(), entry.get_absolute_url(), f"/api/v1/runs/{run.pk}"]
    for path in [*paths, f"/api/v1/entries/{entry.public_id}", f"/api/v1/boards/{board.slug}"]:
        page = client.get(path)
        assert page.status_code == 200
        assert "127.0.0.1" not in page.text and run.providers["lab"][:8] not in page.text


def test_judges_at_a_named_provider_need_no_default_one(serve, settings):
    cloud, lab = serve(FakeProvider, "cloud"), serve(Ollama, "lab")
    settings.JUDGE = f"cloud::{JUDGES[0]}"
    assert worked(start(models="lab::llama", attempts=1)).status == "done"
    assert (len(lab.requests), [request["model"] for request in cloud.requests]) == (1, JUDGES[:1])
    with pytest.raises(RunError, match="no provider named lba"):
        start(models="lba::llama")


def test_a_call_goes_to_the_server_that_its_run_named_or_waits(provider, settings):
    with FakeProvider() as other:
        settings.PROVIDER_URL = other.url
        run = start(attempts=1)
        settings.PROVIDER_URL = provider.url
        assert (worked(run).status, provider.requests, provider.trials) == ("running", [], [])
        assert Job.objects.filter(batch=run.batch).due().exists()
        assert "waits for a worker" in progress_of(run).trouble
        with pytest.raises(RunError, match="not the server that"):
            plan_resume(run)

        settings.PROVIDER_URL = other.url
        assert (worked(run).status, len(other.requests), provider.requests) == ("done", 2, [])
    settings.PROVIDER_URL = provider.url
    assert "attempts from another address" in command("run", "pelican", "--models", "acme/small", "--estimate")


def test_a_server_that_lists_no_prices_needs_one_unless_it_is_on_this_machine(serve, monkeypatch):
    server = serve(OpenAI)
    assert (plan(models=server.model).total, plan(models=server.model).cap) == ("free", "none")

    monkeypatch.setattr("scoring.provider.providers.Provider.on_this_machine", False)
    monkeypatch.setattr("scoring.provider.transport.proxy_for", lambda provider: None)
    with pytest.raises(CommandError, match="--price gpt-large=IN,OUT"):
        command("run", "pelican", "--models", server.model, "--price", "gpt-small=1,2", "--yes")
    run = worked(start(models=server.model, attempts=1, prices="gpt-small=1,2 gpt-large=10,20"))
    assert run.committed == pytest.approx(0.0002 + 2 * 0.002)


@pytest.mark.parametrize("words", ["Key limit exceeded (total limit)", "Budget limit exceeded (monthly limit)"])
def test_a_spent_key_pauses_the_run_until_it_is_mended(provider, words):
    script_draws(provider, *[error(403, words)] * 2)
    run = worked(start(attempts=2, concurrency=1))
    assert (run.status, Entry.objects.count()) == ("paused", 0) and words in run.reason

    resume_blocked_runs()
    assert worked(run).status == "paused"
    resume_blocked_runs()
    assert (worked(run).status, Result.objects.count(), len(provider.trials)) == ("done", 2, 1)
