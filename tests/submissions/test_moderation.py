import pytest
from django.contrib.auth.models import Permission, User
from django.test import Client

from submissions.models import Board, Entry
from tests.support.drawings import PELICAN, drawing
from tests.support.provider import error, pelican_verdict
from tests.support.work import scored_upload, work

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("provider")]
API = "/api/v1/submissions"
ENTRIES, QUEUE = "/admin/submissions/entry/", "/admin/submissions/reviewentry/"


def act(client, action, *entries, at=ENTRIES, **fields):
    return client.post(
        at, {"action": action, "_selected_action": [entry.pk for entry in entries], **fields}, follow=True
    )


def statuses(entry):
    images = [entry.image_url(image) for image in ("picture", "thumbnail", "share")]
    return {Client().get(path).status_code for path in [entry.get_absolute_url(), f"{API}/{entry.public_id}", *images]}


def stored(tmp_path):
    return [path for path in (tmp_path / "files").rglob("*") if path.is_file()]


def history(client, entry):
    return client.get(f"{ENTRIES}{entry.pk}/history/").text


def state():
    fields = ["visibility", "held_for", "needs_review", "approved", "shown", "results__ranked"]
    return list(Entry.objects.order_by("pk").values_list(*fields))


def test_hiding_a_rude_copy_leaves_the_original_its_rank(admin_client):
    original, copy = scored_upload(PELICAN), scored_upload(PELICAN + "\n", model="rude")
    page = act(admin_client, "hide", copy).text
    assert f"Hidden, for 1 entry: {copy} (rude)" in page and f"stay up unless you block it: {original}" in page
    assert (statuses(original), statuses(copy)) == ({200}, {404})
    act(admin_client, "approve", copy)
    assert statuses(copy) == {200} and list(Entry.objects.listed()) == [original]
    assert "Hidden." in history(admin_client, copy) and "Hidden." not in history(admin_client, original)


def test_a_blocked_picture_is_gone_everywhere_and_stays_gone(admin_client):
    entry, twin, other = scored_upload(PELICAN), scored_upload(PELICAN + "\n"), scored_upload(drawing())
    question = act(admin_client, "block", entry).text
    assert "It affects 2 entries" in question and twin.public_id in question and statuses(entry) == {200}
    assert "Picture blocked, for 2 entries" in act(admin_client, "block", entry, confirmed="yes").text
    assert statuses(entry) == statuses(twin) == {404}
    assert list(Entry.objects.listed()) == [other] and sum(Board.objects.get().histogram().values()) == 1
    assert "because the picture is blocked" in act(admin_client, "approve", twin).text and statuses(twin) == {404}
    act(admin_client, "erase", entry, twin, confirmed="yes")
    work()
    assert statuses(scored_upload(f"<!-- again -->{PELICAN}")) == {404}
    assert "Picture blocked." in history(admin_client, twin) and "Deleted." in history(admin_client, twin)


@pytest.mark.parametrize(("action", "undo"), [("hide", "unhide"), ("block", "unblock")])
def test_undoing_puts_back_exactly_what_was_there(client, admin_client, action, undo):
    reported, held, hidden, plain = (scored_upload(PELICAN + "\n" * lines) for lines in range(4))
    client.post(f"{reported.get_absolute_url()}report/")
    act(admin_client, "hold", held)
    act(admin_client, "hide", hidden)
    before = state()
    for entry in reported, held, plain:
        act(admin_client, action, entry, confirmed="yes")
        assert state() != before
        act(admin_client, undo, entry)
        assert state() == before


def test_hiding_works_before_the_picture_exists(client, admin_client):
    client.post(API, {"svg": PELICAN})
    act(admin_client, "hide", Entry.objects.get())
    work()
    assert statuses(Entry.objects.get()) == {404} and not Entry.objects.listed().exists()


def test_a_name_can_be_cleared_by_itself(client, admin_client):
    entry = scored_upload(PELICAN, model="rude-model", author="rude-author")
    pages = ["/", "/upload/", "/gallery/", Board.objects.get().get_absolute_url(), entry.get_absolute_url()]
    card = client.get(entry.image_url("share")).content
    assert all("rude-model" in client.get(path, follow=True).text for path in pages)
    act(admin_client, "clear_model", entry, confirmed="yes")
    assert not any("rude-model" in client.get(path, follow=True).text for path in pages)
    assert client.get(entry.image_url("share")).content != card and "rude-author" in client.get(pages[-1]).text
    act(admin_client, "clear_author", entry, confirmed="yes")
    assert "rude" not in str(Entry.objects.values()) and list(Entry.objects.listed()) == [entry]


@pytest.mark.parametrize(
    "objection", [pelican_verdict(unsafe=True), error(400, metadata={"error_type": "content_policy_violation"})]
)
def test_every_upload_of_a_picture_that_the_judge_objects_to_is_held(admin_client, provider, objection):
    provider.script.append(objection)
    earlier, judged = scored_upload(PELICAN, judge=False), scored_upload(PELICAN)
    assert Client().get(judged.image_url()).status_code == 404 and judged.public_id in admin_client.get(QUEUE).text
    act(admin_client, "erase", judged, confirmed="yes")
    for twin in earlier, scored_upload(PELICAN, judge=False):
        assert Client().get(twin.image_url()).status_code == 404 and twin.public_id in admin_client.get(QUEUE).text


def test_a_report_after_an_approval_reaches_the_queue_again(client, admin_client):
    entry = scored_upload(PELICAN)
    for reason in "A stork", "Still a stork":
        client.post(f"{entry.get_absolute_url()}report/", {"reason": reason})
        assert admin_client.get(QUEUE).text.count("stork") == 1
        act(admin_client, "approve", entry, at=QUEUE)
        assert "stork" not in admin_client.get(QUEUE).text


@pytest.mark.parametrize("flag", ["unsafe", "instructions"])
def test_a_flagged_picture_waits_for_staff(client, admin_client, provider, flag):
    provider.script.append(pelican_verdict(**{flag: True}))
    url = client.post("/upload/", {"svg": PELICAN, "author": "someone-rude"}).url
    work()
    entry = Entry.objects.get()
    assert client.get(entry.image_url()).status_code == 200 and "Only you" in client.get(url).text
    assert Client().get(entry.image_url()).status_code == 404 and "someone-rude" not in Client().get(url).text
    assert Client().get(f"{API}/{entry.public_id}").json()["image_url"] is None
    assert scored_upload(PELICAN, judge=False).visibility == "held"
    assert f"{entry.pk}/file/thumbnail" in admin_client.get(QUEUE).text
    act(admin_client, "approve", entry, at=QUEUE)
    assert statuses(entry) == {200} and list(Entry.objects.listed()) == [entry]
    assert "Approved." in admin_client.get(f"{ENTRIES}{entry.pk}/history/").text


def test_one_setting_holds_every_upload(settings):
    settings.REVIEW_UPLOADS = True
    entry = scored_upload(PELICAN)
    assert (entry.visibility, entry.needs_review, entry.shown) == ("held", True, False)


def test_a_report_reaches_the_queue_without_taking_the_entry_down(client, admin_client):
    entry = scored_upload(PELICAN)
    for _ in range(2):
        assert client.post(f"{entry.get_absolute_url()}report/", {"reason": "<i>A stork</i>"}).status_code == 200
    assert admin_client.get(QUEUE).text.count("&lt;i&gt;A stork") == 1
    assert statuses(entry) == {200}


def test_deleting_removes_only_files_that_nothing_else_uses(client, tmp_path):
    first, second = (client.post(API, {"svg": svg, "author": "A tester"}).json() for svg in (PELICAN, PELICAN + "\n"))
    work()
    one, two = Entry.objects.order_by("pk")
    assert statuses(one) == {200} and len(stored(tmp_path)) == 4
    assert client.delete(f"{API}/{first['id']}", headers={"X-Entry-Token": second["token"]}).status_code == 404
    assert client.delete(f"{API}/{first['id']}", headers={"X-Entry-Token": first["token"]}).status_code == 204
    work()
    assert (statuses(one), statuses(two), len(stored(tmp_path))) == ({404}, {200}, 3)
    assert list(Entry.objects.listed()) == [two]
    client.post(f"/entries/{second['id']}/manage/{second['token']}/", {"action": "delete"})
    work()
    assert stored(tmp_path) == [] and "A tester" not in str(Entry.objects.values())


def test_an_entry_deleted_before_its_turn_is_never_judged(client, provider, tmp_path):
    receipt = client.post(API, {"svg": PELICAN}).json()
    client.delete(f"{API}/{receipt['id']}", headers={"X-Entry-Token": receipt["token"]})
    work()
    assert provider.requests == stored(tmp_path) == []


def test_the_raw_file_is_a_download_for_staff(client, admin_client):
    url = f"{ENTRIES}{scored_upload(PELICAN).pk}/file/raw"
    response = admin_client.get(url)
    assert response.text == PELICAN and response["Content-Disposition"].startswith("attachment")
    assert client.get(url).status_code == 302
    client.force_login(User.objects.create_user("no-rights", is_staff=True))
    assert client.get(url).status_code == 403


def test_staff_who_may_only_look_cannot_act(client):
    entry, user = scored_upload(PELICAN), User.objects.create_user("looker", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="view_entry"))
    client.force_login(user)
    act(client, "hide", entry)
    assert statuses(entry) == {200}


def test_staff_retry_judging_and_read_but_cannot_edit_scores(admin_client, provider):
    provider.script.append(error(400))
    entry = scored_upload(PELICAN)
    act(admin_client, "retry", entry)
    work()
    entry.refresh_from_db()
    assert "It wobbles." in admin_client.get(f"{ENTRIES}{entry.pk}/change/").text
    assert admin_client.post(f"/admin/scoring/score/{entry.score_id}/change/", {"value": 100}).status_code == 403
