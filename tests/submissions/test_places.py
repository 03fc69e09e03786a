"""The daily cap on paid judging, and the work and room that uploads may take."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from jobs.models import Job
from submissions import moderation
from submissions.models import Entry, Place
from tests.support.drawings import PELICAN, drawing
from tests.support.provider import error
from tests.support.work import housekeep, work

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("provider")]
API = "/api/v1/submissions"


def send(svg, address=1, **fields):
    return Client().post(API, {"svg": svg, **fields}, REMOTE_ADDR=f"192.0.2.{address}")


def delete(reply):
    receipt = reply.json()
    assert Client().delete(f"{API}/{receipt['id']}", headers={"X-Entry-Token": receipt["token"]}).status_code == 204


def day_of(reply):
    return (Entry.objects.get(public_id=reply.json()["id"]).judge_on - timezone.now().date()).days


def test_one_address_cannot_take_the_whole_day(settings):
    settings.DAILY_UPLOADS = 12
    replies = [send(drawing(number)) for number in range(9)]
    assert [day_of(reply) for reply in replies[:8]] == [0] * 4 + [1] * 4
    assert replies[8].status_code == 429 and "its share" in replies[8].json()["detail"]
    assert day_of(send(drawing(9), address=2)) == 0


def test_deleting_a_judged_upload_does_not_buy_another_place(settings):
    settings.DAILY_UPLOADS = 6
    for number in range(3):
        reply = send(drawing(number))
        work()
        delete(reply)
    assert day_of(send(drawing(3))) == 1


def test_a_reused_verdict_takes_no_place(provider, settings):
    settings.DAILY_UPLOADS = 2
    for spaces in 0, 0, 1, 2:
        send(PELICAN + " " * spaces)
    work()
    assert Entry.objects.filter(status="scored").count() == 4 and len(provider.requests) == 1
    assert day_of(send(drawing())) == 0


def test_a_copy_that_was_put_off_until_tomorrow_is_scored_with_todays(provider, settings):
    settings.DAILY_UPLOADS = 1
    send(PELICAN)
    slow_to_render = Job.objects.filter(pk=Job.objects.get().pk)
    slow_to_render.update(due_at=timezone.now() + timedelta(hours=1))
    copy = send(PELICAN + " ")
    work()
    assert day_of(copy) == 1 and not provider.requests
    slow_to_render.hurry()
    work()
    assert Entry.objects.filter(status="scored").count() == 2 and len(provider.requests) == 1


def test_a_file_that_was_judged_before_is_scored_even_when_all_places_are_gone(settings):
    send(PELICAN)
    work()
    settings.DAILY_UPLOADS = 0
    assert [send(drawing()).status_code, send(PELICAN).status_code] == [503, 202]
    work()
    assert Entry.objects.filter(status="scored").count() == 2


def test_copies_share_one_place_through_an_outage(provider):
    provider.default = lambda request: error(503, headers={"Retry-After": 30})
    for spaces in range(3):
        send(PELICAN + " " * spaces)
    work()
    assert Place.objects.count() == 1


def test_a_picture_that_the_judge_fails_on_pays_for_each_sending(provider, settings):
    settings.DAILY_UPLOADS, provider.default = 1, lambda request: "No verdict."
    for _ in range(2):
        send(PELICAN)
        work()
    assert len(provider.requests) == 3


def test_the_example_is_one_entry_and_takes_no_place(client, provider):
    urls = set()
    for _ in range(35):
        urls.add(client.post("/upload/", {"example": "1", "svg": drawing(), "model": "typed-name"}).url)
    work()
    (url,) = urls
    page = client.get(url).text
    assert "An example" in page and 'id="score"' in page and "typed-name" not in page and "manage/" not in page
    assert (Entry.objects.count(), Place.objects.count(), len(provider.requests)) == (1, 0, 1)
    moderation.delete(Entry.objects.get())
    assert "An example" in client.post("/upload/", {"example": "1"}, follow=True).text


def test_deleting_cancels_the_work_and_frees_the_place():
    delete(send(PELICAN))
    assert list(Job.objects.values_list("handler", flat=True)) == ["purge_files"] and not Place.objects.exists()


@pytest.mark.parametrize(
    "extra",
    [f"<!--{'x' * 60_000}-->", f'<path id="p" d="M0 0{"h.1v.1" * 2000}"/>' + '<use href="#p"/>' * 30],
    ids=["a large file", "a small file that grows"],
)
def test_a_large_drawing_is_scored_too(extra):
    send(drawing(extra=extra))
    work()
    assert Entry.objects.get().status == "scored"


def test_a_check_is_deleted_after_a_day(client, tmp_path):
    assert "Deleted after a day" in client.get("/upload/").text
    receipt = send(PELICAN, judge="false").json()
    work()
    housekeep()
    entry = Entry.objects.get()
    assert entry.expires_at - entry.created_at == pytest.approx(timedelta(days=1), abs=timedelta(minutes=1))
    assert receipt["expires_at"] and "It will be deleted on" in client.get(receipt["url"]).text
    Entry.objects.update(expires_at=timezone.now())
    housekeep()
    work()
    assert client.get(entry.image_url()).status_code == 404
    assert not any(path.is_file() for path in (tmp_path / "files").rglob("*"))
