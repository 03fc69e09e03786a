import io
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone
from PIL import Image

from jobs.models import Job
from submissions.models import Board, Counter, Entry, Place
from tests.support.drawings import PELICAN, drawing
from tests.support.provider import pelican_verdict
from tests.support.work import work

pytestmark = pytest.mark.django_db
API = "/api/v1/submissions"


def send(client, **fields):
    response = client.post("/upload/", {"svg": PELICAN, **fields})
    assert response.status_code == 302
    work()
    return response.url


def test_the_result_page_explains_the_score(client, provider):
    provider.script.append(pelican_verdict((12, 13, 20, 9, 8), reason="A fine pouch.", comment="No helmet."))
    page = client.get(send(client, model="acme <b>1</b>", author="A tester")).text
    entry = Entry.objects.get()
    assert '<span id="score">82</span>' in page
    for text in "A fine pouch.", "No helmet.", "80%", "self-reported", "acme &lt;b&gt;1", "pelican-judge-v2":
        assert text in page
    assert all(value in page for value in (entry.raw_hash, entry.render_hash, entry.score.engine.hash))


def test_the_picture_and_machine_score_come_before_the_verdict(client, provider, settings):
    settings.DAILY_UPLOADS = 1
    send(client, svg=drawing())
    url = send(client)
    page = client.get(url).text
    assert '<span id="machine-score">20</span>' in page and "fully booked" in page
    assert client.get(f"{url}?for=tomorrow", headers={"HX-Request": "true"}).status_code == 204
    Place.objects.update(day=timezone.now().date())
    work(hurry=True)
    assert 'id="score">70' in client.get(f"{url}?for=tomorrow", headers={"HX-Request": "true"}).text


def test_what_was_removed_is_named_and_never_served(client, provider):
    url = send(client, svg=drawing(extra="<script>alert('secret')</script>"))
    page = client.get(url).text
    assert "Removed: prohibited" in page and "secret" not in page
    for image, size in ("picture", (1024, 1024)), ("thumbnail", (440, 440)), ("share", (1200, 630)):
        assert Image.open(io.BytesIO(client.get(f"{url}{image}.png").content), formats=["PNG"]).size == size


def test_the_percentile_counts_other_pictures_that_scored_lower(client, provider):
    provider.script.extend(pelican_verdict((points, 0, 0, 0, 0)) for points in (1, 2, 15, 3, 10))
    urls = [send(client, svg=drawing(number)) for number in range(5)]
    assert "Ranked 2nd of 5</b>, above 75% of the others" in client.get(urls[-1]).text


def test_a_refusal_keeps_what_was_typed_and_names_the_line(client):
    response = client.post("/upload/", {"svg": "<svg>\n<g>\n</svg>", "model": "m-1", "mode": "unlisted"})
    assert response.status_code == 422
    for text in "line 3", "&lt;svg&gt;\n&lt;g&gt;", 'value="m-1"', 'value="unlisted" checked':
        assert text in response.text
    assert not Entry.objects.exists()


@pytest.mark.parametrize(
    ("fields", "says"),
    [
        ({}, "no drawing"),
        ({"svg": PELICAN, "model": "m" * 81}, "model name can have 80"),
        ({"svg": "<svg>\0</svg>"}, "Null"),
        ({"file": SimpleUploadedFile("a.svg", b"")}, "empty"),
        ({"svg": PELICAN, "listed": "perhaps"}, "listed"),
    ],
)
def test_the_api_names_the_cause(client, fields, says):
    response = client.post(API, fields)
    assert response.status_code == 422 and says in response.json()["detail"]


@pytest.mark.parametrize("path", ["/upload/", API])
def test_an_oversize_body_is_refused_unread(client, path):
    class Unreadable:
        def read(self, *args):
            raise AssertionError("The body was read.")

        readline = read

    body = {"wsgi.input": Unreadable(), "CONTENT_LENGTH": "20000000", "CONTENT_TYPE": "multipart/form-data; boundary=x"}
    response = client.generic("POST", path, **body)
    assert response.status_code == 413 and "500 KB" in response.text
    assert (
        client.post(path, {"file": SimpleUploadedFile("a.svg", PELICAN.encode() + b" " * 512_000)}).status_code == 413
    )


@pytest.mark.parametrize("origin", ["https://elsewhere.example", "null", "http://testserver:81"])
def test_another_web_page_cannot_post(client, origin):
    for path in "/upload/", API:
        assert client.post(path, {"svg": PELICAN}, headers={"Origin": origin}).status_code == 403
    assert client.post(API, {"svg": PELICAN}, headers={"Origin": "http://testserver"}).status_code == 202


def test_pasted_text_ignores_the_encoding_that_it_declares(client):
    text = drawing(extra='<text y="90">Pélican</text>')
    send(client, svg=text)
    send(client, svg=f'<?xml version="1.0" encoding="ISO-8859-1"?>\r\n{text}')
    assert len({entry.render_hash for entry in Entry.objects.all()}) == 1


def test_check_only_and_unlisted_and_the_example_stay_off_the_board(client, provider):
    checked = client.post(API, {"svg": PELICAN, "judge": "false"}).json()
    work()
    assert provider.requests == []
    reply = client.get(f"{API}/{checked['id']}").json()
    assert (reply["status"], reply["machine_score"], reply["score"], reply["listed"]) == ("scored", 20, None, False)
    send(client, svg=drawing(), mode="unlisted")
    send(client, svg="", example="1")
    assert Entry.objects.filter(score__isnull=False).count() == 2
    assert not Entry.objects.listed().exists() and Board.objects.get().histogram() == {}


def test_the_mock_is_labelled_and_unlisted(client):
    url = send(client)
    reply = client.get(f"{API}/{Entry.objects.get().public_id}").json()
    assert reply["mock"] and not reply["listed"]
    assert "Development Mock Score" in client.get(url).text
    assert not Board.objects.exists() and not Entry.objects.listed().exists()


def test_production_without_a_judge_refuses_to_score(client, settings):
    settings.PRODUCTION = True
    response = client.post(API, {"svg": PELICAN})
    assert response.status_code == 503 and "No judge" in response.json()["detail"]


def test_uploads_are_limited_per_address(client, settings):
    settings.UPLOAD_RATE = "2/3650d"
    replies = [client.post(API, {"svg": PELICAN}, headers={"X-Forwarded-For": f"192.0.2.{n}"}) for n in range(3)]
    assert [reply.status_code for reply in replies] == [202, 202, 429]
    assert int(replies[2]["Retry-After"]) > 0
    assert client.post(API, {"svg": PELICAN}, REMOTE_ADDR="192.0.2.9").status_code == 202
    assert "192.0.2" not in str([*Counter.objects.values(), *Entry.objects.values()])


def test_past_the_daily_cap_uploads_wait_then_are_turned_away(client, provider, settings):
    settings.DAILY_UPLOADS = 2
    replies = [client.post(API, {"svg": drawing(number)}) for number in range(5)]
    work()
    assert [reply.status_code for reply in replies] == [202] * 4 + [503]
    assert len(provider.requests) == 2
    tomorrow = timezone.now().date() + timedelta(days=1)
    assert [job.due_at.date() for job in Job.objects.all()] == [tomorrow] * 2
    assert client.post(API, {"svg": PELICAN, "judge": "false"}).status_code == 202


def test_only_the_uploader_sees_the_private_link(client):
    url = send(client)
    assert f"{url}manage/" in client.get(url).text
    assert "manage/" not in Client().get(url).text
    assert Client().post(f"{url}manage/guess/", {"action": "delete"}).status_code == 404


def test_pages_carry_a_strict_policy(client):
    for path in "/", "/method/", "/privacy/", "/nowhere/":
        policy = client.get(path)["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
