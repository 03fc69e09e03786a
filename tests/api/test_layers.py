"""What every router gets from the middleware."""

import re

import pytest
from django.db import OperationalError
from django.test import Client

from config.api_layers import exports, limits
from submissions import moderation
from submissions.models import ApiKey
from tests.support.drawings import drawing
from tests.support.endpoints import reads
from tests.support.evidence import board_of, judged

pytestmark = pytest.mark.django_db

SUITES = "/api/v1/suites"


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


@pytest.fixture
def clock(monkeypatch):
    """Held still for the limits, so that no window ends in the middle of a test."""
    clock = type("Clock", (), {"now": 3600 * 500_000 + 20, "time": lambda self: self.now})()
    monkeypatch.setattr("django_ratelimit.core.time", clock)
    return clock


@pytest.mark.parametrize(
    ("method", "path", "options", "status"),
    [
        ("get", "/api/v1/nothing", {}, 404),
        ("get", "/api/v2/boards", {}, 404),
        ("put", SUITES, {}, 405),
        ("get", "/api/v1/entries?page_size=0", {}, 422),
        ("get", f"{SUITES}?limit=501", {}, 422),
        ("get", f"{SUITES}?any=%00", {}, 422),
        ("get", f"{SUITES}?{'a=1&' * 2000}", {}, 400),
        ("get", SUITES, {"headers": {"Host": "elsewhere.example"}}, 400),
        ("get", SUITES, {"headers": {"If-Match": '"other"'}}, 412),
        ("post", "/api/v1/arena/votes", {"data": "{", "content_type": "application/json"}, 400),
        ("post", "/api/v1/arena/votes", {"headers": {"Origin": "https://elsewhere.example"}}, 403),
    ],
    ids=lambda value: str(value)[:30],
)
def test_every_error_has_one_shape(client, method, path, options, status):
    response = getattr(client, method)(path, **options)
    assert (response.status_code, list(response.json())) == (status, ["detail"])
    assert isinstance(response.json()["detail"], str)
    assert response.get("Allow") == ("GET" if status == 405 else None)


def test_faults_have_that_shape_too_and_tell_nothing(monkeypatch):
    def fail(error):
        raise error

    client = Client(raise_request_exception=False)
    monkeypatch.setattr(
        "leaderboard.boards.api.catalogue.public_suites", lambda: fail(RuntimeError("the secret cause"))
    )
    response = client.get(SUITES)
    assert response.status_code == 500 and "secret" not in response.json()["detail"]
    monkeypatch.setattr(limits, "address_hash", lambda request: fail(OperationalError()))
    response = client.get(SUITES)
    assert (response.status_code, response["Retry-After"], list(response.json())) == (503, "5", ["detail"])


def test_every_page_size_states_the_maximum(client):
    sizes = [p for parameters in reads(client).values() for p in parameters if p["name"] in {"page_size", "limit"}]
    assert len(sizes) > 6 and all(size["schema"]["maximum"] <= 500 for size in sizes)


@pytest.mark.parametrize(
    "path", ["entries", "boards/pelican-v1", "boards/pelican-v1.csv", "boards/pelican/evidence.zip"]
)
def test_an_etag_holds_until_something_changes(client, path):
    entry, url = [judged(), judged()][0], f"/api/v1/{path}"
    (first := client.get(url)).getvalue()
    again = client.get(url, headers={"If-None-Match": first["ETag"], "Origin": "https://dashboard.example"})
    assert (again.status_code, again.content, again["Access-Control-Allow-Origin"]) == (304, b"", "*")
    assert "no-cache" in first["Cache-Control"]
    head = client.head(url)
    assert (head.status_code, head["ETag"], head.getvalue()) == (200, first["ETag"], b"")
    moderation.hide(entry)
    changed = client.get(url, headers={"If-None-Match": first["ETag"]})
    assert changed.status_code == 200 and entry.public_id.encode() not in changed.getvalue()


def test_other_sites_may_read_but_not_write(client):
    origin = {"Origin": "https://dashboard.example"}
    read = client.get(SUITES, headers=origin)
    assert read["Access-Control-Allow-Origin"] == "*" and "ETag" in read["Access-Control-Expose-Headers"]
    asked = client.options("/api/v1/arena/votes", headers=origin | {"Access-Control-Request-Method": "POST"})
    assert (asked.status_code, asked["Access-Control-Allow-Methods"]) == (200, "GET, HEAD")
    assert "Authorization" in asked["Access-Control-Allow-Headers"]
    assert "Access-Control-Allow-Origin" not in client.post("/api/v1/arena/ballots", headers=origin)
    assert "Access-Control-Allow-Origin" not in client.get("/upload/", headers=origin)


def test_reads_are_limited_by_address_and_leave_polls_and_ballots_alone(client, settings, clock):
    settings.API_RATE, entry = "3/m", [judged(), judged()][0]
    assert [client.get(SUITES).status_code for _ in range(4)] == [200, 200, 200, 429]
    limited = client.get(SUITES, headers={"X-Forwarded-For": "203.0.113.9"})
    assert limited.status_code == 429 and 0 < int(limited["Retry-After"]) <= 60
    assert client.get(SUITES, REMOTE_ADDR="203.0.113.9").status_code == 200
    assert [client.get(f"/api/v1/submissions/{entry}").status_code for _ in range(31)] == [200] * 30 + [429]
    assert {client.post("/api/v1/arena/ballots").status_code for _ in range(5)} == {200}
    clock.now += int(limited["Retry-After"])
    assert client.get(SUITES).status_code == 200


def test_staff_issue_and_revoke_a_key_that_raises_the_limits(client, admin_client, settings, clock):
    settings.API_RATE, settings.UPLOAD_RATE = "2/m", "1/365d"
    issued = admin_client.post("/admin/submissions/apikey/add/", {"name": "A dashboard"})
    (secret,), key = re.findall(r"pelicat_\w+", issued.text), ApiKey.objects.get()
    assert secret not in str(vars(key)) + admin_client.get("/admin/submissions/apikey/").text + str(issued.cookies)
    assert [client.get(SUITES, headers=bearer(secret)).status_code for _ in range(21)] == [200] * 20 + [429]

    def upload(headers):
        return client.post("/api/v1/submissions", {"svg": drawing()}, headers=headers).status_code

    assert [upload({}), upload({}), upload(bearer(secret)), upload({"X-API-Key": secret})] == [202, 429, 202, 202]
    admin_client.post("/admin/submissions/apikey/", {"action": "revoke", "_selected_action": [key.pk]})
    revoked, wrong = (client.get(SUITES, headers=bearer(sent)) for sent in (secret, "pelicat_é"))
    assert (revoked.status_code, wrong.status_code, wrong["WWW-Authenticate"]) == (401, 401, "Bearer")
    assert "revoked" in revoked.json()["detail"] and "not known" in wrong.json()["detail"]
    clock.now += 60
    assert upload(bearer(secret)) == 401
    assert client.get(SUITES, headers={"Authorization": "Basic eDp5"}).status_code == 200


def test_large_exports_take_turns(client, settings, clock, monkeypatch):
    settings.EXPORT_RATE = "2/h"
    board = f"/api/v1/boards/{board_of(judged()).slug}"

    def start(host, path="/evidence.zip"):
        return client.get(board + path, REMOTE_ADDR=f"203.0.113.{host}")

    first, second = start(1), start(2)
    assert [(r.status_code, r["Retry-After"]) for r in (start(1), start(3))] == [(429, "5"), (503, "5")]
    assert start(3, ".csv").status_code == start(3, "").status_code == 200
    monkeypatch.setattr(exports, "SHORT_BYTES", 10)
    assert start(3, ".csv").status_code == 503
    assert first.getvalue()[:2] == second.getvalue()[:2] == b"PK"
    assert start(1, ".csv").getvalue().startswith(b"rank,")
    assert "more than 2/h exports" in start(1).json()["detail"]
    assert not exports.Download.running
