import time

import pytest
from django.core.cache import cache
from django.core.management import call_command

from arena import schemas
from arena.ballots import LIFETIME_SECONDS, Ballot
from arena.models import Vote
from arena.standings import upload_ratings
from leaderboard.boards.report_cards import refresh_cards
from submissions import moderation
from submissions.models import Result
from submissions.privacy import set_private
from tests.support.arena import cast, contestant_ratings, every_page, make_drawing, send, take

pytestmark = pytest.mark.django_db


def token(left, right):
    return Ballot(left.pk, right.pk).token


def statuses(client, pair, count, **extra):
    return [send(client, token(*pair), **extra).status_code for _ in range(count)]


def test_a_vote_reveals_names_scores_and_the_change(client, pair):
    reveal = schemas.Reveal.model_validate(send(client, token(*pair), "right").json())
    assert (reveal.left.model, reveal.left.score, reveal.left.elo, reveal.left.change) == ("acme/tabby", 8, 1484, -16)
    assert (reveal.right.entry, reveal.right.elo, reveal.right.change) == (pair[1].public_id, 1516, 16)
    assert send(client, token(*pair), "left").json()["left"]["change"] == pytest.approx(17.4695, abs=1e-4)


def test_ties_and_both_bad_are_half_a_win_and_both_bad_is_counted(pair):
    cast(*pair)
    assert [cast(*pair, "tie"), cast(*pair, "both_bad")] == pytest.approx([-1.4695, -1.3352], abs=1e-4)
    assert [(row.games, row.both_bad) for row in contestant_ratings("cats").values()] == [(3, 1), (3, 1)]


def test_a_typed_name_never_moves_the_real_model_and_suites_are_apart(pair):
    make_drawing("acme/tabby", "pelican", suite="pelican")
    fake, other = make_drawing(claimed_model="acme/tabby"), make_drawing(claimed_model="acme/tabby")
    cast(fake, other), cast(*pair)
    assert [(row.elo, row.games) for row in contestant_ratings("pelican").values()] == [(1500, 0)]
    assert {pk: row.elo for pk, row in upload_ratings([fake.pk, other.pk]).items()} == {fake.pk: 1516, other.pk: 1484}


def test_a_ballot_counts_once_whoever_sends_it(client, pair):
    ballot = take(client)["ballot"]
    assert send(client, ballot).status_code == 200
    assert send(client, ballot, "right").status_code == send(client, ballot, REMOTE_ADDR="10.1.1.1").status_code == 409
    moderation.hide(pair[0])
    assert send(client, ballot).status_code == 409
    assert Vote.objects.get().voter.votes == 1


def test_ballots_that_are_no_good_are_refused_with_the_reason(client, pair, settings, monkeypatch):
    ballot = take(client)["ballot"]
    altered = ballot[:60] + ("A" if ballot[60] != "A" else "B") + ballot[61:]
    assert {send(client, bad).status_code for bad in ("", "é", "\0", ballot[:-3], altered, f"{ballot}/x")} == {400}
    assert send(client, ballot, "best").status_code == 422
    assert send(client, ballot, headers={"Origin": "https://elsewhere.example"}).status_code == 403
    with monkeypatch.context() as patch:
        later = time.time() + LIFETIME_SECONDS + 2
        patch.setattr(time, "time", lambda: later)
        assert "expired" in send(client, ballot).json()["detail"]
    key, settings.SECRET_KEY = settings.SECRET_KEY, "another key"
    assert send(client, ballot).status_code == 400
    settings.SECRET_KEY = key
    moderation.hide(pair[1])
    assert send(client, ballot).status_code == 410
    assert not Vote.objects.exists()


def test_the_limit_slides_and_a_refused_ballot_stays_good(client, pair, clock):
    assert statuses(client, pair, 4) == [200] * 4
    clock(45)
    assert statuses(client, pair, 6) == [200] * 6
    ballot = token(*pair)
    refused = send(client, ballot)
    assert (refused.status_code, refused["Retry-After"]) == (429, "15")
    clock(14.5)
    assert send(client, ballot)["Retry-After"] == "1"
    clock(0.5)
    assert send(client, ballot).status_code == 200
    assert statuses(client, pair, 4) == [200, 200, 200, 429]
    assert {row.games for row in contestant_ratings("cats").values()} == {14}


def test_forged_headers_and_neighbouring_ipv6_addresses_buy_nothing(client, pair, clock, caplog, capsys):
    forged = [
        send(client, token(*pair), REMOTE_ADDR=f"2001:db8:1:2::{n}", headers={"X-Forwarded-For": f"203.0.113.{n}"})
        for n in range(12)
    ]
    assert [response.status_code for response in forged] == [200] * 10 + [429] * 2
    assert statuses(client, pair, 1, REMOTE_ADDR="2001:db8:1:3::1") == [200]
    call_command("dumpdata")
    kept = capsys.readouterr().out + caplog.text + str(cache._cache)
    assert "arena.voter" in kept and "2001:db8" not in kept and "203.0.113" not in kept


def test_votes_outlive_a_deleted_entry_which_is_named_nowhere(client):
    gone, stays = make_drawing(claimed_model="Secret Name"), make_drawing(claimed_model="<b>Stays</b>")
    ballot = token(gone, stays)
    send(client, ballot)
    moderation.set_listing(gone, False)
    urls = [f"/arena/ballots/{ballot}/", "/arena/standings/", "/api/v1/arena/votes", "/api/v1/arena/standings"]
    for _ in "unlisted", "deleted":
        shown = [client.get(url).text for url in urls]
        assert not any(gone.public_id in text or "Secret Name" in text for text in shown)
        moderation.delete(gone)
    assert "withdrawn" in shown[0] and "&lt;b&gt;Stays" in shown[0]
    [vote] = schemas.LoggedVotes.model_validate_json(shown[2]).results
    assert (vote.left.entry, vote.right.entry, upload_ratings([stays.pk])[stays.pk].elo) == (
        None,
        stays.public_id,
        1484,
    )
    assert Vote.objects.get().voter.hash not in shown[2]


def test_the_log_and_the_standings_are_paged_without_gaps(client, pair):
    entries = [make_drawing() for _ in range(5)] + [
        make_drawing(f"a/{n}", "pelican", suite="pelican") for n in range(4)
    ]
    for left, right in (0, 5), (1, 6), (0, 6):
        cast(entries[left], entries[right]), cast(*pair, "both_bad")
    assert [vote["suite"] for vote in every_page(client, "/api/v1/arena/votes?page_size=2")] == ["pelican", "cats"] * 3
    assert [vote["choice"] for vote in every_page(client, "/api/v1/arena/votes?suite=cats")] == ["both_bad"] * 3
    whole = client.get("/api/v1/arena/standings?suite=pelican").json()
    elos = [row.elo for row in schemas.CrowdStandings.model_validate(whole).results]
    assert len(elos) == 9 and elos == sorted(elos, reverse=True)
    assert every_page(client, "/api/v1/arena/standings?suite=pelican&page_size=2") == whole["results"]


@pytest.mark.parametrize(
    "query",
    ["suite=%00", "suite=nope", "demo=x", "cursor=x", f"cursor={10**30}", "page_size=0", "page=-1", "board=%00"],
)
def test_bad_parameters_are_never_a_server_error(client, pair, query):
    for path in "/arena/", "/arena/standings/", "/arena/judges/", "/api/v1/arena/votes", "/api/v1/arena/standings":
        assert client.get(f"{path}?{query}").status_code in {200, 404, 422}


def test_the_form_votes_reveals_and_keeps_the_pair_over_the_limit(client, pair, clock):
    def post(ballot, choice="left"):
        return client.post("/arena/votes/?suite=cats", {"ballot": ballot, "choice": choice}, follow=True)

    ballot = token(*pair)
    reveal = post(ballot).text
    assert all(text in reveal for text in ("acme/tabby", "+16.0", "The judges agree with you", "/arena/?suite=cats"))
    assert post(ballot).text == reveal and Vote.objects.count() == 1
    assert (post(ballot, "tie").status_code, post("x").status_code, post(token(*pair), "").status_code) == (
        409,
        400,
        422,
    )
    statuses(client, pair, 9)
    refused = post(ballot := token(*pair))
    assert (refused.status_code, refused["Retry-After"]) == (429, "60")
    assert f'value="{ballot}"' in refused.text and "tabby" not in refused.text
    clock(60)
    assert "The judges preferred the other" in post(ballot, "right").text


def test_a_revealed_score_names_its_board_and_only_like_is_compared(client, pair):
    def reveal(left, right):
        return client.post("/arena/votes/", {"ballot": token(left, right), "choice": "left"}, follow=True).text

    other = make_drawing("tern/manx", marks={"tern/critic": 1})
    first, second = (entry.results.get().board for entry in (pair[0], other))
    assert f'Both scores are from <a href="{first.get_absolute_url()}">{first.name}</a>' in reveal(*pair)
    page = reveal(pair[0], other)
    assert first.name in page and second.name in page and "The judges agree" not in page
    sides = send(client, token(pair[0], other)).json()
    assert (sides["left"]["board"], sides["right"]["board"]) == (first.slug, second.slug)


def test_a_drawing_on_two_boards_is_revealed_on_the_one_that_its_rival_shares(client, pair):
    newer = make_drawing("tern/manx", marks={"tern/critic": 1}).results.get()
    Result.objects.create(entry=pair[0], board=newer.board, score=newer.score, value=1)
    sides = send(client, token(*pair)).json()
    assert (sides["left"]["score"], sides["left"]["board"]) == (8, sides["right"]["board"])


def test_a_suite_that_turns_private_leaves_every_part_of_the_arena(client, pair):
    ballot, unspent = token(*pair), token(*pair)
    send(client, ballot)
    board = pair[0].results.get().board
    refresh_cards()
    set_private("cats", True)
    assert client.post("/api/v1/arena/ballots").status_code == 404
    assert send(client, unspent).status_code == 410
    paths = ["", "standings/", "judges/", f"ballots/{ballot}/", f"ballots/{ballot}/left-picture.png"]
    urls = [*(f"/arena/{path}" for path in paths), "/api/v1/arena/votes", "/api/v1/arena/standings"]
    for url in [*urls, *(f"{url}?suite=cats" for url in urls), f"/arena/judges/?board={board.slug}"]:
        text = client.get(url).text
        assert not any(word in text for word in ("minimal", "tabby", pair[0].public_id, board.slug)), url
    set_private("cats", False)
    assert len(client.get("/api/v1/arena/votes").json()["results"]) == 1 and take(client)
