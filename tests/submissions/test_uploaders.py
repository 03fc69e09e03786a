"""One submission is one entry, and its uploader can find it again."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client

from scoring.models import Measurement
from submissions.models import Board, Contestant, Entry
from submissions.progress import record_score
from tests.support.arena import cast
from tests.support.drawings import PELICAN, drawing
from tests.support.provider import pelican_verdict
from tests.support.work import scored_upload, work

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("provider")]
API = "/api/v1/submissions"


def form_key(client, path="/upload/"):
    return re.search(r'name="form_key" value="(.+?)"', client.get(path).text)[1]


def send(client, svg=PELICAN, **fields):
    url = client.post("/upload/", {"svg": svg, "form_key": form_key(client), **fields}).url
    work()
    return url


def link_in(page, name):
    return re.search(rf'<code id="{name}">http://testserver(.+?)<', page)[1]


def test_my_uploads_have_their_scores_ranks_and_arena_records(client, provider):
    provider.script.extend(pelican_verdict((points, 0, 0, 0, 0)) for points in (1, 15, 9))
    send(client, model="first")
    send(Client(), PELICAN.replace("</svg>", '<circle r="40"/></svg>'), model="theirs")
    send(client, drawing(), model="checked", mode="check")
    cast(*Entry.objects.listed().order_by("pk"))
    page = client.get("/mine/")
    for text in "first", ">21<", "Ranked 2nd of 2", "from 1 vote", "checked", "Check only, deleted in":
        assert text in page.text
    assert "theirs" not in page.text and "no-store" in page["Cache-Control"]
    assert "Nothing from this browser" in Client().get("/mine/").text


@pytest.mark.parametrize("path", ["/", "/upload/"])
def test_the_author_is_remembered_for_this_browser_alone(client, path):
    send(client, author="A tester", mode="unlisted")
    page = client.get(path)
    assert 'value="A tester"' in page.text and "private" in page["Cache-Control"]
    assert "A tester" not in Client().get(path).text
    assert form_key(Client(), path) != form_key(Client(), path)


def test_a_private_link_brings_another_device_in_once_it_agrees():
    laptop, phone = Client(), Client()
    send(laptop, drawing(1), model="from-laptop")
    url = send(phone, drawing(2), model="from-phone")
    private_link = link_in(phone.get(url).text, "private-link")
    link = link_in(laptop.get("/mine/").text, "device-link")
    assert "Bring this device in?" in phone.get(link).text and "from-phone" not in laptop.get("/mine/").text
    phone.post(link)
    for device in laptop, phone:
        assert {"from-laptop", "from-phone"} == set(re.findall(r"from-\w+", device.get("/mine/").text))
        assert link_in(device.get(url).text, "private-link") == private_link
    phone.post("/mine/")
    assert "from-phone" not in phone.get("/mine/").text and "from-phone" in laptop.get("/mine/").text
    assert Client().post(f"/mine/{'a' * 32}/").status_code == 404


def test_the_database_holds_no_secret(client):
    url = send(client)
    token = link_in(client.get(url).text, "private-link").split("/")[-2]
    stored = str(Entry.objects.values().get())
    assert token not in stored and client.cookies["pelicat_uploader"].value not in stored


def test_an_entry_with_only_its_private_link_can_join_the_list(client):
    receipt = client.post(API, {"svg": PELICAN, "model": "by-api"}).json()
    page = client.post(f"/entries/{receipt['id']}/manage/{receipt['token']}/", {"action": "add"}, follow=True)
    assert "by-api" in page.text


@pytest.mark.django_db(transaction=True)
def test_two_presses_at_once_make_one_entry_that_either_reply_owns():
    fields = {"svg": PELICAN, "model": "pressed", "form_key": form_key(Client(), "/")}

    def press(client):
        try:
            return client.post("/upload/", fields).url
        finally:
            connection.close()

    clients = [Client(), Client()]
    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(press, clients)) == {Entry.objects.get().get_absolute_url()}
    assert all("pressed" in client.get("/mine/").text for client in clients)


def test_back_and_another_drawing_is_another_entry_and_so_is_a_strangers_copy(client):
    key = form_key(client)
    urls = [send(client, svg, form_key=key) for svg in (PELICAN, PELICAN, drawing())]
    assert urls[0] == urls[1] == send(client) != urls[2] and send(Client()) not in urls


def test_deleting_twice_says_deleted_twice(client):
    link = link_in(client.get(send(client, model="gone")).text, "private-link")
    assert [client.post(link, {"action": "delete"}).status_code for _ in range(2)] == [200, 200]
    assert "gone" not in client.get("/mine/").text


def test_the_same_idempotency_key_gives_the_same_entry_and_token(client, settings):
    settings.UPLOAD_RATE = "1/3650d"

    def post(svg, **where):
        return client.post(API, {"svg": svg}, headers={"Idempotency-Key": "1"}, **where)

    first, again = post(PELICAN), post(PELICAN)
    assert again.status_code == 202 and first.json() == again.json() and Entry.objects.count() == 1
    assert post(drawing()).status_code == 422
    assert post(PELICAN, REMOTE_ADDR="192.0.2.1").json()["token"] != first.json()["token"]


def test_a_file_and_pasted_text_together_are_refused_and_the_text_is_kept(client):
    response = client.post("/upload/", {"svg": "<svg>pasted", "file": SimpleUploadedFile("a.svg", PELICAN.encode())})
    assert response.status_code == 422 and "&lt;svg&gt;pasted" in response.text and not Entry.objects.exists()


def test_the_form_suggests_one_spelling_of_each_public_name(client):
    Contestant.objects.configured("openai/gpt-5")
    for number, name in enumerate(["GPT5", "Heron 2", "heron-2", "heron-2"]):
        scored_upload(drawing(number), model=name)
    scored_upload(PELICAN, model="unreleased", listed=False)
    assert re.findall(r'<option value="(.+?)">', client.get("/upload/").text) == ["heron-2", "openai/gpt-5"]


def test_the_sum_shows_its_rounding(client, provider, settings):
    settings.JUDGE_RUNS = 2
    provider.script.extend(pelican_verdict((10, 10, riding, 10, 5)) for riding in (20, 21))
    assert "20 from the machine + 55.5 from the judge = 75.5, rounded to 76" in client.get(send(client)).text


def test_a_held_entry_says_that_it_is_held(client, settings):
    settings.REVIEW_UPLOADS = True
    page = client.get(send(client)).text
    assert "It is held" in page and "unlisted" not in page and "Held for review" in client.get("/mine/").text


def test_a_link_from_an_older_board_shows_that_boards_score(client, provider, settings):
    entry = scored_upload(PELICAN)
    old = Board.objects.get()
    settings.JUDGE = "x-ai/grok-4.3"
    provider.script.append(pelican_verdict((1, 1, 1, 1, 1)))
    record_score(entry, scored_upload(PELICAN).score)
    assert 'id="score">25' in client.get(entry.get_absolute_url()).text
    assert 'id="score">70' in client.get(entry.get_absolute_url(), {"board": old.slug}).text


def test_only_the_uploader_and_staff_see_what_a_finding_quotes(client, admin_client):
    url = send(client, drawing(extra='<use href="file:///C:/Users/Marlow/x.png"/>'))
    entry = Entry.objects.get()
    link = link_in(client.get(url).text, "private-link")
    api = f"{API}/{entry.public_id}"
    assert "Marlow" in client.get(url).text and "Marlow" in admin_client.get(url).text
    assert "Marlow" in Client().get(api, headers={"X-Entry-Token": link.split("/")[-2]}).text
    assert "an external reference" in Client().get(url).text
    for path in url, api, f"/api/v1/entries/{entry.public_id}":
        assert "Marlow" not in Client().get(path).text
    client.post(link, {"action": "delete"})
    assert "Marlow" not in str([*Entry.objects.values(), *Measurement.objects.values()])
