"""Starting and stopping runs in the admin."""

import pytest
from django.contrib.auth.models import Permission
from lxml import html

from leaderboard.runs.models import Run
from tests.support.runs import start, worked

pytestmark = pytest.mark.django_db(transaction=True)
ADD = "/admin/leaderboard/run/add/"
FORM = {"suite": ["pelican"], "models": "acme/small\r\nacme/large", "attempts": 1}


def press_start(client, page, **typed):
    """Send the form as the page shows it, after typing in it."""
    fields = {}
    for name, value in html.fromstring(page.text).find_class("run")[0].form_values():
        fields.setdefault(name, []).append(value)
    return client.post(page.request["PATH_INFO"], {**fields, **typed, "confirmed": "1"}, follow=True)


def test_a_run_is_estimated_started_paused_and_resumed(provider, admin_client):
    page = admin_client.post(ADD, FORM, follow=True)
    assert "Budget cap: $" in page.text and not Run.objects.exists()
    for _ in range(2):
        press_start(admin_client, page)
    run = Run.objects.get()
    url = f"/admin/leaderboard/run/{run.pk}"
    assert f"Budget cap: ${run.budget:.2f}" in page.text
    assert "hx-get" in admin_client.get(f"{url}/change/").text

    admin_client.post(f"{url}/pause/")
    assert (worked(run).status, provider.requests) == ("paused", [])
    page = admin_client.post(f"{url}/resume/", {"concurrency": 2}, follow=True)
    assert "2 of 2 attempts are left" in page.text
    press_start(admin_client, page)
    worked(run)
    page = admin_client.get(f"{url}/change/").text
    assert "Done: 2 of 2 finished" in page and "hx-get" not in page
    assert "New run" in admin_client.get("/admin/leaderboard/run/").text
    assert "already has a score" in admin_client.post("/admin/leaderboard/run/rescore/", {"suites": "pelican"}).text


def test_a_budget_typed_beside_the_estimate_is_the_one_that_starts(provider, admin_client):
    press_start(admin_client, admin_client.post(ADD, FORM, follow=True), budget="0.05")
    assert Run.objects.get().budget == 0.05


@pytest.mark.parametrize("typed", [{"attempts": 9}, {"suite": ["cats", "pelican"]}, {"models": "other/medium"}])
def test_other_work_than_was_estimated_is_estimated_first(provider, admin_client, typed):
    page = press_start(admin_client, admin_client.post(ADD, FORM, follow=True), **typed)
    assert "Nothing has started" in page.text and not Run.objects.exists()
    press_start(admin_client, page)
    assert Run.objects.exists()


def test_the_form_has_the_apps_tracks_options(provider, admin_client):
    assert 'name="design"' in admin_client.get(ADD).text
    assert "Did you mean snake" in admin_client.post(ADD, {**FORM, "suite": "apps", "tasks": "snek"}, follow=True).text


def test_cancelling_asks_first(provider, admin_client):
    run = start()
    url = f"/admin/leaderboard/run/{run.pk}/cancel/"
    assert f'href="{url}"' in admin_client.get(f"/admin/leaderboard/run/{run.pk}/change/").text
    assert "Yes, cancel the run" in admin_client.get(url).text
    assert Run.objects.get().status == "running"
    admin_client.post(url)
    assert Run.objects.get().status == "cancelled"


def test_staff_who_may_only_look_cannot_spend(provider, client, django_user_model):
    run, user = start(), django_user_model.objects.create_user("viewer", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="view_run"))
    client.force_login(user)

    assert "Pause" not in client.get(f"/admin/leaderboard/run/{run.pk}/change/").text
    for path in "add", "rescore", f"{run.pk}/resume", f"{run.pk}/pause", f"{run.pk}/cancel":
        assert client.post(f"/admin/leaderboard/run/{path}/", {"confirmed": "1"}).status_code == 403
