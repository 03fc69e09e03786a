"""Uploads, when the provider or the money lets them down."""

import json
from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.db import connection
from django.utils import timezone

from jobs.models import Job
from submissions import moderation, spending
from submissions.models import Charge, Entry
from submissions.uploads import submit
from tests.support.drawings import drawing
from tests.support.provider import HANG_UP, Raw, completion, error, pelican_verdict
from tests.support.runs import start, worked
from tests.support.site import free_port
from tests.support.work import scored_upload, work

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (error(401, "Account 77 has no key sk-hush"), "Account 77 has no key [key]"),
        (error(402, "Account 77 is empty"), "credit"),
        (error(404, "Account 77 has no such model"), "no such model"),
        (Raw(body=b"<html>Back soon</html>"), "maintenance"),
        (Raw(503, b"<html>Back soon</html>", {"Retry-After": 30}), "maintenance"),
        (None, "cannot be reached"),
    ],
)
def test_an_upload_waits_for_the_operator_however_long(provider, settings, client, admin_client, answer, cause):
    settings.PROVIDER_KEY, usual = "sk-hush", provider.default
    provider.default = lambda request: answer
    if not answer:
        settings.PROVIDER_URL = f"http://127.0.0.1:{free_port()}/v1"
    entry = scored_upload(drawing())
    Job.objects.update(failing_since=timezone.now() - timedelta(days=3))
    work(hurry=True)

    page = client.get(entry.get_absolute_url()).text
    assert "The judge is not answering" in page
    for text in page, client.get(f"/api/v1/submissions/{entry.public_id}").text:
        assert not any(words in text for words in ("Account 77", "OPENROUTER", "PELICAT_"))
    front = admin_client.get("/admin/").text
    assert cause in front and "sk-hush" not in front

    settings.PROVIDER_URL, provider.default = provider.url, usual
    work(hurry=True)
    assert Entry.objects.get().status == "scored"
    assert spending.spent_today() == pytest.approx(0.001)


def test_a_visitor_is_told_within_a_minute_when_the_judge_hangs(provider, client):
    pages = []

    def look_meanwhile(request):
        for seconds in 5, 45:
            Job.objects.update(created_at=timezone.now() - timedelta(seconds=seconds))
            pages.append(client.get(Entry.objects.get().get_absolute_url()).text)
        connection.close()
        return pelican_verdict()

    provider.script.append(look_meanwhile)
    scored_upload(drawing())
    assert ["longer than usual" in page for page in pages] == [False, True]


def test_a_verdict_is_bought_twice_at_most_until_staff_ask_again(provider):
    provider.script.extend([HANG_UP, error(429, headers={"Retry-After": 30}), HANG_UP])
    entry = scored_upload(drawing())
    work(hurry=True)
    entry.refresh_from_db()
    assert (entry.status, len(provider.requests)) == ("failed", 3) and spending.spent_today() > 0.03
    moderation.retry(entry)
    work()
    assert Entry.objects.get().status == "scored"


@pytest.mark.parametrize("cost", [0.02, 0.1])
def test_uploads_stop_at_the_daily_budget_and_go_on_tomorrow(provider, settings, client, admin_client, cost):
    settings.DAILY_BUDGET, provider.delay = 0.11, 0.1
    provider.default = lambda request: completion(json.dumps(pelican_verdict()), usage={"cost": cost})
    for number in range(7):
        submit(drawing(number).encode())
    work()
    assert 0.08 <= len(provider.requests) * cost <= 0.11
    waiting = Entry.objects.filter(status="judging")
    assert "will be judged on" in client.get(waiting[0].get_absolute_url()).text
    assert f"Uploads put off until tomorrow: {waiting.count()}" in admin_client.get("/admin/").text

    judged = len(provider.requests)
    Charge.objects.update(day=timezone.now().date() - timedelta(days=1))
    work(hurry=True)
    assert Entry.objects.filter(status="scored").count() == min(2 * judged, 7)


def test_the_front_page_shows_a_paused_run_and_links_only_what_may_be_seen(provider, client, django_user_model):
    provider.script.append(error(402))
    worked(start(name="july", attempts=1))
    user = django_user_model.objects.create_user("moderator", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="view_reviewentry"))
    client.force_login(user)

    page = client.get("/admin/")
    assert "july is paused" in page.text and "limit is spent" in page.text
    links = [item.url for item in page.context["troubles"] + page.context["figures"] if item.url]
    assert [client.get(link).status_code for link in links] == [200]
