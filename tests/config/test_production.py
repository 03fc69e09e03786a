import logging

import pytest
from django.core.files.storage import default_storage

from config.logs import Formatter
from jobs.models import Job
from submissions.models import Entry
from tests.conftest import require
from tests.support.drawings import PELICAN
from tests.support.provider import error
from tests.support.servers import Redis
from tests.support.site import Site
from tests.support.work import scored_upload

PRODUCTION = {
    "PELICAT_ENV": "production",
    "PELICAT_URL": "https://pelicat.example",
    "SECRET_KEY": "0123456789abcdef" * 4,
    "PELICAT_TRUSTED_PROXIES": "1",
}


def test_production_passes_the_deploy_check(tmp_path):
    with Site(tmp_path, **PRODUCTION) as site:
        done = site.run("check", "--deploy", "--fail-level", "WARNING")
    assert done.returncode == 0, done.stderr
    assert "no judge" in done.stderr


def test_every_missing_or_malformed_setting_is_named_with_a_hint(tmp_path):
    wrong = {"PELICAT_UPLOAD_RATE": "lots", "PELICAT_PANEL": "a,b", "REDIS_URL": "hunter2", "SECRET_KEY": "short"}
    with Site(tmp_path, PELICAT_ENV="production", **wrong) as site:
        done = site.run("serve")
    named = [line.split()[0] for line in done.stderr.splitlines()[1:]]
    assert done.returncode == 1 and sorted(named) == sorted([*wrong, "PELICAT_URL", "PELICAT_TRUSTED_PROXIES"])
    assert "hunter2" not in done.stderr and "such as 30/h" in done.stderr


def test_a_local_site_answers_only_to_localhost(client, db):
    assert client.get("/privacy/", headers={"Host": "rebound.example"}).status_code == 400


def test_login_attempts_are_limited(client, admin_user, monkeypatch):
    monkeypatch.setattr("config.admin_site.LOGIN_RATE", "3/3650d")
    tries = [client.post("/admin/login/", {"username": "admin", "password": word}) for word in [*"abc", "password"]]
    assert [response.status_code for response in tries] == [200, 200, 200, 429]


def test_healthz_notices_that_no_worker_is_alive(client, db):
    response = client.get("/healthz")
    assert (response.status_code, response.json()["workers"]) == (503, {"uploads": 0, "runs": 0})


def test_the_admins_front_page_shows_the_queue_failures_and_spend(admin_client, provider):
    scored_upload(PELICAN)
    provider.script.append(error(400))
    scored_upload(PELICAN.replace("#1f6f78", "red"))
    figures = {label: value for label, value, _ in admin_client.get("/admin/").context["figures"]}
    assert figures["Failed entries"] == 1 and figures["Uploads queue"].startswith("0 waiting")
    assert "0.001" in figures["Spent today on uploads"]


@pytest.mark.django_db
def test_a_storage_fault_is_a_503_that_keeps_the_form_and_stores_nothing(client, tmp_path):
    assert default_storage.location == str(tmp_path / "files")
    (tmp_path / "files").write_text("Not a folder.")
    response = client.post("/upload/", {"svg": PELICAN, "model": "kept-name"})
    assert response.status_code == 503 and "kept-name" in response.text
    assert client.post("/api/v1/submissions", {"svg": PELICAN}).json()["detail"].startswith("Our storage")
    assert not Entry.objects.exists() and not Job.objects.exists()


def test_logs_hold_no_key_or_private_link(settings):
    settings.PROVIDER_KEY = "sk-or-1234567890"
    record = logging.makeLogRecord({"msg": "/entries/abc/manage/s3cr3t-T_k/ with sk-or-1234567890"})
    assert Formatter().format(record) == "/entries/abc/manage/[token]/ with [key]"


def test_reads_are_limited_in_redis_and_carry_on_without_it(tmp_path):
    require(Redis.find(), "Redis")
    with Redis() as redis, Site(tmp_path, REDIS_URL=redis.url, PELICAT_API_RATE="2/365d") as site:
        site.serve_without_workers("--no-demo")
        assert [site.http.get("/api/v1/suites").status_code for _ in range(3)] == [200, 200, 429]
        redis.stop()
        assert [site.http.get(path).status_code for path in ("/api/v1/suites", "/")] == [200, 200]
        assert "Redis: " in site.log.read_text() and "Traceback" not in site.log.read_text()
