import itertools
import random
from base64 import urlsafe_b64decode
from collections import Counter
from io import BytesIO

import pytest
from django.db import connection
from django.test import Client
from PIL import Image

from arena import pools, schemas
from arena.ballots import read_ballot
from arena.dealing import deal
from arena.models import PoolEntry, Standing
from submissions import moderation
from submissions.listing import changing
from submissions.models import Entry
from submissions.storage import attach
from tests.support.arena import cast, make_drawing, png, send, take
from tests.support.drawings import drawing
from tests.support.work import scored_upload

pytestmark = pytest.mark.django_db
BALLOTS = "/api/v1/arena/ballots"


def dealt(times, **where):
    random.seed(5)
    return [(ballot.left, ballot.right) for ballot, _, _ in (deal(**where) for _ in range(times))]


def pixels(response):
    return Image.open(BytesIO(response.content)).tobytes()


def test_a_pair_is_one_task_by_two_contestants_on_shuffled_sides():
    entries = [make_drawing(model, task) for model in ("a/1", "b/2", "c/3") for task in ("minimal", "minimal", "style")]
    by_id = {entry.pk: entry for entry in entries}
    make_drawing("a/1", "action")
    pairs = dealt(300)
    assert {pk for pair in pairs for pk in pair} == set(by_id)
    assert all(by_id[a].task == by_id[b].task and by_id[a].contestant_id != by_id[b].contestant_id for a, b in pairs)
    assert 120 < sum(left < right for left, right in pairs) < 180


def test_few_votes_and_close_ratings_are_favoured():
    entries = [make_drawing(f"acme/{number}") for number in range(20)]
    Standing.objects.update(games=400)
    Standing.objects.filter(pool_entries__entry__in=entries[10:]).update(elo=1900)
    Standing.objects.filter(pool_entries__entry=entries[0]).update(games=0)
    pairs, strong = dealt(400), {entry.pk for entry in entries[10:]}
    seen = Counter(pk for pair in pairs for pk in pair)
    assert seen[entries[0].pk] > 3 * max(seen[entry.pk] for entry in entries[1:]) and len(seen) == 20
    assert sum((left in strong) == (right in strong) for left, right in pairs) > 320


def test_uploads_meet_each_other_and_models():
    upload, model = make_drawing(), make_drawing("acme/one", "pelican", suite="pelican")
    assert {frozenset(pair) for pair in dealt(10)} == {frozenset({upload.pk, model.pk})}
    other = make_drawing()
    assert {upload.pk, other.pk} in [set(pair) for pair in dealt(60)]


def test_only_listed_drawings_with_something_on_them_are_dealt(pair):
    (
        make_drawing("x/blank", blank=True),
        make_drawing("x/invalid", outcome="invalid"),
        make_drawing("x/held", visibility="held"),
    )
    make_drawing(wants_listing=False), make_drawing()
    moderation.hide(make_drawing("x/hidden"))
    moderation.delete(make_drawing("x/deleted"))
    with changing(make_drawing("x/blanked-by-a-rescore").pk) as entry:
        entry.blank = True
    assert {pk for both in dealt(40) for pk in both} == {entry.pk for entry in pair}


@pytest.mark.django_db(transaction=True)
def test_scored_uploads_join_the_pool_and_a_repeat_does_not(client, provider):
    first, _ = scored_upload(drawing(1)), scored_upload(drawing(1))
    assert client.post(BALLOTS).status_code == 404
    second = scored_upload(drawing(2))
    assert {pk for both in dealt(10) for pk in both} == {first.pk, second.pk}


def test_hiding_closes_a_pool_and_approving_reopens_it(client, pair):
    moderation.hide(pair[0])
    assert client.post(BALLOTS).status_code == 404
    assert b"Nothing to compare yet" in client.get("/arena/").content
    moderation.approve(pair[0])
    assert client.post(BALLOTS).status_code == 200


def test_reconciling_finds_entries_changed_in_bulk(pair):
    Entry.objects.filter(pk=pair[0].pk).update(shown=False)
    late = Entry.objects.create(
        suite="cats", task="minimal", contestant=pair[0].contestant, shown=True, render_hash="a"
    )
    pools.reconcile()
    assert set(PoolEntry.objects.values_list("pk", flat=True)) == {pair[1].pk, late.pk}


def test_more_than_a_thousand_uploads_can_leave_at_once():
    upload = {"suite": "pelican", "task": "pelican", "origin": "upload", "shown": True, "render_hash": "a"}
    Entry.objects.bulk_create(Entry(**upload) for _ in range(1100))
    pools.reconcile()
    assert PoolEntry.objects.count() == 1100
    Entry.objects.update(shown=False)
    pools.reconcile()
    assert not PoolEntry.objects.exists()


def test_samples_are_dealt_until_the_first_real_attempt(client):
    cast(make_drawing("demo/1", sample=True), make_drawing("demo/2", sample=True))
    assert take(client, demo="true")["suite"] == "cats"
    make_drawing("a/1")
    assert client.post(BALLOTS).status_code == 404
    assert [row["contestant"] for row in client.get("/api/v1/arena/standings?suite=cats").json()["results"]] == ["a/1"]


def test_a_suite_may_be_named_in_any_usual_way(client, pair):
    make_drawing(), make_drawing()
    for _ in range(5):
        assert take(client, suite="cats")["suite"] == "cats"
        assert client.post(BALLOTS, {"suite": "pelican"}).json()["suite"] == "pelican"
        assert client.post(BALLOTS, {"suite": "cats"}, "application/json").json()["suite"] == "cats"
    schemas.DealtBallot.model_validate(client.generic("POST", BALLOTS).json())
    assert client.post(BALLOTS, {"suite": "riders"}).status_code == 404
    for body in "{", '{"suite": 5}', '{"suite": "\\u0000"}':
        assert client.post(BALLOTS, body, "application/json").status_code == 422


def test_nothing_before_the_vote_names_a_drawing(client, pair):
    ballot = take(client)
    images = [client.get(ballot[side]["image_url"]) for side in ("left", "right")]
    responses = [client.post(BALLOTS), client.get("/arena/"), *images]
    seen = "".join(f"{response.headers}{response.content}" for response in responses)
    for entry in pair:
        for secret in entry.public_id, entry.render_hash[:12], entry.contestant.slug, *entry.name.split("/"):
            assert secret not in seen
        assert entry.pk.to_bytes(8, "big") not in urlsafe_b64decode(ballot["ballot"] + "==")[9:]
    assert client.get(f"/arena/ballots/{ballot['ballot']}/").status_code == 404

    public = client.get(Entry.objects.get(pk=read_ballot(ballot["ballot"]).left).image_url())
    assert pixels(images[0]) == pixels(public) != pixels(images[1])
    assert len(images[0].content) == len(images[1].content) != len(public.content)
    assert images[0].content != client.get(ballot["left"]["image_url"]).content
    assert not {"ETag", "Last-Modified"} & set(images[0].headers)


def test_a_picture_goes_as_soon_as_its_entry_is_hidden(client, pair):
    ballot = take(client)
    moderation.hide(Entry.objects.get(pk=read_ballot(ballot["ballot"]).left))
    assert [client.get(ballot[side]["image_url"]).status_code for side in ("left", "right")] == [404, 200]
    assert client.get("/arena/ballots/nonsense/left-picture.png").status_code == 404


def test_an_animation_plays_once_both_drawings_have_been_checked(client):
    moving, still = make_drawing("a/1", "animation"), make_drawing("b/2", "animation")
    Entry.objects.filter(pk=moving.pk).update(moves=True, animation_hash=attach(moving, png(0)))
    ballot = take(client)
    side = ballot["left" if read_ballot(ballot["ballot"]).left == moving.pk else "right"]
    assert pixels(client.get(side["animation_url"])) == pixels(client.get(side["image_url"]))
    Entry.objects.filter(pk=still.pk).update(moves=False)
    assert pixels(client.get(side["animation_url"])) == Image.open(BytesIO(png(0))).tobytes()


@pytest.mark.skipif(connection.vendor != "sqlite", reason="it counts SQLite's own steps")
def test_dealing_voting_and_paging_do_not_walk_a_pool_of_equal_ratings(client):
    def steps_with(more):
        upload = {"suite": "pelican", "task": "pelican", "origin": "upload", "shown": True, "render_hash": "a"}
        Entry.objects.bulk_create(Entry(**upload) for _ in range(more))
        pools.reconcile()
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 10)
        for number in range(10):
            send(client, take(client)["ballot"], REMOTE_ADDR=f"10.0.{number}.{more % 251}")
        assert len(client.get("/api/v1/arena/standings?cursor=1500.0_9&page_size=5").json()["results"]) == 5
        connection.connection.set_progress_handler(None, 0)
        return len(steps)

    small, large = steps_with(200), steps_with(1800)
    assert large < 1.5 * small


def drawings_on(page):
    ballot = read_ballot(page.context["ballot"].token)
    return [ballot.left, ballot.right]


def test_a_visitor_is_dealt_nothing_twice_until_nothing_else_is_left(client):
    for number, task in itertools.product(range(4), ("minimal", "style", "action")):
        make_drawing(f"acme/{number}", task)
    make_drawing(), make_drawing()
    skipped = [drawings_on(client.get("/arena/")) for _ in range(8)]
    assert len({pk for both in skipped[:7] for pk in both}) == 14
    assert not set(skipped[7]) & {pk for both in skipped[4:7] for pk in both}

    # With no cookies, as in the API, the votes from an address say what it has seen.
    revealed = [send(Client(), take(Client())["ballot"]).json() for _ in range(7)]
    assert len({sides[side]["entry"] for sides in revealed for side in ("left", "right")}) == 14


def test_a_damaged_cookie_is_ignored_and_a_cookie_is_no_ballot(client, pair):
    client.get("/arena/")
    assert send(client, client.cookies["pelicat_seen"].value.rstrip("=")).status_code == 400
    for value in "", "nonsense", "é":
        client.cookies["pelicat_seen"] = value
        assert len(drawings_on(client.get("/arena/"))) == 2
