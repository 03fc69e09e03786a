import random

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission, User

from arena import exclusion
from arena.models import Voter
from arena.refit import refit
from submissions import moderation
from submissions.models import Contestant
from tests.support.arena import cast, contestant_ratings, every_page, make_drawing, replayed, send, take
from tests.support.work import housekeep

pytestmark = pytest.mark.django_db
VOTERS = "/admin/arena/voter/"


def act(client, action, *hashes):
    chosen = [voter.pk for voter in Voter.objects.filter(hash__in=hashes)]
    return client.post(VOTERS, {"action": action, "_selected_action": chosen})


def standings(client):
    return client.get("/api/v1/arena/standings?suite=cats").json()


def assert_replayed(client):
    ratings, games = replayed(every_page(client, "/api/v1/arena/votes"))
    for row in standings(client)["results"]:
        assert (row["elo"], row["games"]) == (pytest.approx(ratings.get(row["id"], 1500)), games.get(row["id"], 0))


@pytest.mark.django_db(transaction=True)
def test_the_scheduled_task_fits_ratings_and_skips_when_nothing_changed(client, pair):
    for choice in ["left"] * 24 + ["right"] * 6 + ["both_bad"] * 2:
        cast(*pair, choice)
    assert "first ratings come within a minute" in client.get("/arena/standings/").text
    housekeep()
    first, second = (contestant_ratings("cats")[entry.contestant_id] for entry in pair)
    assert first.low < first.rating < first.high and first.rating == pytest.approx(3000 - second.rating)
    assert (first.rating, first.provisional, first.rank_low) == (pytest.approx(1608, abs=2), False, 1)
    page = client.get("/arena/standings/").text
    assert f"{first.low:.0f}–{first.high:.0f}" in page and page.index("acme/tabby") < page.index("heron/calico")
    assert not refit()
    cast(*pair)
    assert refit()


def test_uploads_and_hidden_contestants_have_no_place_in_the_fit(client):
    best, second, third, idle = (make_drawing(f"a/model-{n}", "pelican", suite="pelican") for n in range(4))
    upload = make_drawing()
    for _ in range(5):
        cast(best, second), cast(second, third), cast(upload, idle)
    moderation.hide(best)
    refit()
    rows = contestant_ratings("pelican")
    assert [(rows[entry.contestant_id].rank_low, rows[entry.contestant_id].games) for entry in (second, idle)] == [
        (1, 10),
        (None, 5),
    ]
    page = client.get("/arena/standings/?suite=pelican").text
    assert "model-0" not in page and "provisional" in page and upload.public_id in page


def test_excluding_a_voter_replays_the_ratings_and_can_be_undone(client, admin_client, pair):
    third = make_drawing("tern/manx")
    cast(*pair), cast(pair[1], third, voter="rigger"), cast(*pair, "both_bad", "rigger"), cast(third, pair[0], "tie")
    refit()
    before = standings(client)
    act(admin_client, "exclude_votes", "rigger")
    refit()
    after = standings(client)
    assert (after["votes"], after["excluded_votes"], sum(row["both_bad"] for row in after["results"])) == (2, 2, 0)
    assert {row["rating"] for row in after["results"]}.isdisjoint(row["rating"] for row in before["results"])
    assert "2 blind votes counted, and 2 excluded" in client.get("/arena/standings/").text
    assert_replayed(client)
    act(admin_client, "count_votes", "rigger")
    refit()
    assert {**standings(client), "fitted_at": None} == {**before, "fitted_at": None}
    assert LogEntry.objects.count() == 2


def test_an_excluded_voters_later_votes_wait_in_the_log(client, admin_client, pair):
    send(client, take(client)["ballot"])
    act(admin_client, "exclude_votes", Voter.objects.get().hash)
    reveal = send(client, take(client)["ballot"]).json()
    assert (reveal["counted"], reveal["left"]["elo"], standings(client)["excluded_votes"]) == (False, 1500, 2)
    act(admin_client, "count_votes", Voter.objects.get().hash)
    assert [row["games"] for row in standings(client)["results"]] == [2, 2]
    assert_replayed(client)


def test_votes_and_exclusions_that_arrive_during_a_replay_are_kept(client, pair, monkeypatch):
    cast(*pair, voter="first"), cast(*pair, voter="second")
    first, second = Voter.objects.order_by("pk")
    interruptions = [lambda: cast(*pair, "right"), lambda: exclusion.set_excluded({second.pk}, excluded=True)]
    locked = exclusion.locked

    def interrupted(name):
        if interruptions:
            interruptions.pop()()
        return locked(name)

    monkeypatch.setattr(exclusion, "locked", interrupted)
    exclusion.set_excluded({first.pk}, excluded=True)
    assert [(row["model"], row["elo"]) for row in standings(client)["results"]] == [
        ("heron/calico", 1516),
        ("acme/tabby", 1484),
    ]


def test_staff_who_may_only_look_cannot_exclude(client, pair):
    cast(*pair, voter="someone")
    viewer = User.objects.create_user("viewer", is_staff=True)
    viewer.user_permissions.add(Permission.objects.get(codename="view_voter"))
    client.force_login(viewer)
    assert "someone" in client.get(VOTERS).text
    act(client, "exclude_votes", "someone")
    url = f"{VOTERS}{Voter.objects.get().pk}/change/"
    assert client.post(url, {"exclude": ""}).status_code == 403
    assert not Voter.objects.get().excluded

    moderation.hide(pair[1])
    page = client.get(url).text
    assert f'<a href="{pair[0].get_absolute_url()}">acme/tabby' in page and "<td>heron/calico" in page
    assert 'name="exclude"' not in page


def test_a_model_that_never_lost_is_listed_first_and_called_provisional(client, pair):
    unbeaten = make_drawing("tern/manx")
    for number in range(40):
        cast(unbeaten, pair[number % 2]), cast(*pair, "left" if number % 3 else "right")
    refit()
    response = client.get("/arena/standings/")
    rows = [line["standing"] for line in response.context["lines"]]
    assert [(row.contestant.name, row.provisional) for row in rows] == [
        ("tern/manx", True),
        ("acme/tabby", False),
        ("heron/calico", False),
    ]
    assert "has never won or never lost" in response.text


def test_each_kind_of_rigging_is_flagged_and_honest_voters_are_not(admin_client, clock):
    chance, entries = random.Random(2), [make_drawing(f"acme/model-{n}") for n in range(6)]
    Contestant.objects.filter(entries=entries[1]).update(name="<i>{pet}</i>")

    def honest(left, right):
        return "left" if chance.gauss(left - right, 1.5) > 0 else "right"

    voters = {f"honest-{n}": honest for n in range(12)} | {
        "side": lambda left, right: "right",
        "favourite": lambda left, right: "left" if left == 1 else "right" if right == 1 else honest(left, right),
        "dissent": lambda left, right: "left" if left < right else "right",
    }
    for _ in range(45):
        clock(10)
        for name, choose in voters.items():
            left, right = chance.sample(range(6), 2)
            cast(entries[left], entries[right], choose(left, right), name)
    refit()
    flagged = {voter.hash: voter for voter in Voter.objects.filter(signs__gt=0)}
    assert set(flagged) == {"side", "favourite", "dissent"}
    assert all(voter.habits[name]["sign"] for name, voter in flagged.items())
    page = admin_client.get(VOTERS).text
    assert "Sign: right in 45 of 45" in page and "Sign: &lt;i&gt;{pet}&lt;/i&gt; won" in page
    assert page.index(">dissent<") < page.index("honest-")
