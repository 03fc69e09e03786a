"""Voting in Chromium when the network, the fingers or the moderators get in the way."""

import itertools
import re

import pytest
from playwright.sync_api import expect

from tests.support.pages import problems_on

PHONE = {"width": 360, "height": 700}
addresses = (f"198.51.100.{number}" for number in itertools.count(1))
expect.set_options(timeout=60_000)


@pytest.fixture
def voter(stocked, page):
    """A page with an address of its own, on a pair of cats."""
    page.set_extra_http_headers({"X-Forwarded-For": next(addresses)})
    page.goto(f"{stocked.url}/arena/?suite=cats")
    return page


def votes(site):
    return site.http.get("/api/v1/arena/standings?suite=cats").json()["votes"]


def choose(page, name="The left drawing"):
    page.get_by_role("button", name=name).click()
    expect(page.get_by_role("link", name="Next pair")).to_be_visible()
    return page.locator(".who a").all_inner_texts()


def go_on(page):
    page.get_by_role("link", name="Next pair").click()
    expect(page.get_by_role("button", name="Tie")).to_be_enabled()


def test_back_and_reload_keep_the_reveal_and_the_tabs_keep_the_suite(voter):
    names = choose(voter)
    expect(voter.locator(".sources a")).to_have_text(re.compile("models, judged by"))
    voter.locator(".who a").first.click()
    voter.wait_for_url("**/attempts/*/?board=*")
    voter.go_back()
    expect(voter.locator(".who a")).to_have_text(names)
    voter.reload()
    go_on(voter)
    voter.go_back()
    expect(voter.locator(".who a")).to_have_text(names)
    voter.go_forward()
    choose(voter, "Tie")
    expect(voter.locator("#tally")).to_contain_text("2 votes so far")
    for tab, path in ("Standings", "standings/"), ("The judges", "judges/"), ("Vote", ""):
        voter.get_by_label("Arena", exact=True).get_by_role("link", name=tab).click()
        voter.wait_for_url(f"**/arena/{path}?suite=cats")


def test_a_preloaded_pair_is_dropped_once_a_drawing_is_hidden(stocked, voter):
    choose(voter)
    token = voter.evaluate("nextPair.then(pair => pair.querySelector('[name=ballot]').value)")
    entry = f"Entry.objects.get(pk=read_ballot('{token}').left)"
    imports = "from arena.ballots import read_ballot; from submissions import moderation"
    stocked.shell(f"{imports}; moderation.hide({entry})")
    go_on(voter)
    assert voter.locator("[name=ballot]").input_value() != token


def test_a_pair_with_a_missing_picture_takes_no_vote(stocked, voter):
    before = votes(stocked)
    voter.route("**/right-picture.png", lambda route: route.abort())
    for arrive in voter.reload, voter.get_by_role("link", name="Skip", exact=True).click:
        first = voter.locator("[name=ballot]").input_value()
        arrive()
        expect(voter.locator("[name=ballot]")).not_to_have_value(first)
        expect(voter.get_by_role("alert")).to_contain_text("did not load")
        expect(voter.locator("#ballot button:enabled")).to_have_count(0)
        voter.keyboard.press("ArrowLeft")
    voter.unroute("**/right-picture.png")
    voter.keyboard.press("s")
    choose(voter)
    assert votes(stocked) == before + 1


def test_a_vote_whose_reply_is_lost_is_revealed_and_counted_once(stocked, voter):
    before = votes(stocked)
    voter.route("**/arena/votes/**", lambda route: (route.fetch(), route.abort()), times=1)
    choose(voter)
    expect(voter.locator(".verdict")).to_contain_text("The judges")
    expect(voter.locator("#tally")).to_contain_text("1 vote so far")
    assert votes(stocked) == before + 1


def test_a_stalled_request_says_so_and_voting_goes_on(stocked, voter):
    before = votes(stocked)
    voter.evaluate("const timeout = AbortSignal.timeout; AbortSignal.timeout = () => timeout.call(AbortSignal, 1500)")
    voter.route("**/arena/votes/**", lambda route: None)
    voter.get_by_role("button", name="Tie").click()
    expect(voter.get_by_role("alert")).to_contain_text("Waiting for the site")
    expect(voter.get_by_role("alert")).to_contain_text("may or may not have arrived")
    voter.evaluate("AbortSignal.timeout = () => undefined")
    voter.unroute_all(behavior="ignoreErrors")
    choose(voter, "Tie")
    voter.context.set_offline(True)
    voter.get_by_role("link", name="Next pair").click()
    expect(voter.get_by_role("alert")).to_contain_text("did not answer")
    voter.context.set_offline(False)
    go_on(voter)
    assert votes(stocked) == before + 1


def overlap(first, second):
    def along(start, size):
        return first[start] + 1 < second[start] + second[size] and second[start] + 1 < first[start] + first[size]

    return along("x", "width") and along("y", "height")


def test_on_a_phone_nothing_covers_a_picture_and_next_pair_is_not_under_a_vote(voter):
    def boxes(selector):
        voter.wait_for_function("() => !document.getAnimations().length")
        return [one.bounding_box() for one in voter.locator(selector).all()]

    def covered():
        pairs = itertools.product(boxes("#ballot img"), boxes(".label, .your-pick, .controls"))
        return any(overlap(*pair) for pair in pairs)

    voter.set_viewport_size(PHONE)
    voter.goto(f"{voter.url}&phone")
    buttons = boxes("#ballot button")
    assert not covered()
    choose(voter)
    assert not covered()
    assert not any(overlap(button, boxes(".primary")[0]) for button in buttons)


def test_a_new_state_ignores_the_second_half_of_a_double_press(voter):
    # Paused at its start, the state is as a press finds it just after it appears.
    is_pressable = """() => {
      for (const animation of document.getAnimations()) animation.pause();
      const link = document.querySelector("[data-next]"), box = link.getBoundingClientRect();
      return link.contains(document.elementFromPoint(box.x + 5, box.y + 5));
    }"""
    voter.evaluate(f"""new MutationObserver(() => window.pressable ??= ({is_pressable})())
      .observe(document.querySelector("main"), {{childList: true}})""")
    choose(voter)
    assert voter.evaluate("pressable") is False


def test_staff_exclude_a_voter_on_their_page_and_undo_it(stocked, page):
    stocked.shell("from django.contrib.auth.models import User; User.objects.create_superuser('staff', '', 'secret')")
    before = votes(stocked)
    page.goto(f"{stocked.url}/admin/arena/voter/")
    page.get_by_label("Username").fill("staff")
    page.get_by_label("Password").fill("secret")
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url("**/voter/")
    assert problems_on(page) == []
    page.get_by_role("link", name=re.compile("^voter-")).first.click()
    page.get_by_role("button", name="Exclude this voter").click()
    expect(page.get_by_text("Excluded: 1 voter, with 1 vote.")).to_be_visible()
    assert votes(stocked) == before - 1
    assert problems_on(page) == []
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Counted again: 1 voter")).to_be_visible()
    assert votes(stocked) == before
    page.get_by_role("link", name="acme/model-").first.click()
    page.wait_for_url("**/submissions/entry/**")
