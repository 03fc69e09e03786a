import re

import pytest
from playwright.sync_api import expect

from tests.support.drawings import SHARED
from tests.support.pages import problems_on

RUN = SHARED / "data/meowbench/runs/2026-07-04_run-001"
expect.set_options(timeout=60_000)


def ballot_on(page):
    return page.locator("[name=ballot]").input_value()


def last_choice(site):
    return site.http.get("/api/v1/arena/votes").json()["results"][-1]["choice"]


def vote_by_keyboard(page, site):
    page.goto(f"{site.url}/arena/")
    page.evaluate("window.sameDocument = true")
    names = []
    for key, choice in ("ArrowLeft", "left"), ("ArrowRight", "right"), ("t", "tie"), ("b", "both_bad"):
        expect(page.get_by_role("button", name="Both bad")).to_be_enabled()
        unrevealed = page.locator("#ballot").inner_html()
        page.keyboard.press(key)
        expect(page.get_by_role("link", name="Next pair")).to_be_focused()
        expect(page.locator("figcaption")).to_contain_text([re.compile(r"Judges [\d.]+/10.*Elo \d+ [+-]\d", re.S)] * 2)
        names = page.locator(".who a").all_inner_texts()
        assert last_choice(site) == choice and not any(name in unrevealed for name in names)
        page.keyboard.press("Enter")
    expect(page.locator("#tally")).to_contain_text("4 votes so far")
    assert page.evaluate("window.sameDocument")
    return names


def test_voting_by_keyboard(stocked, page):
    page.set_extra_http_headers({"X-Forwarded-For": "192.0.2.1"})
    vote_by_keyboard(page, stocked)
    skipped = ballot_on(page)
    page.keyboard.press("s")
    expect(page.locator("[name=ballot]")).not_to_have_value(skipped)
    assert last_choice(stocked) == "both_bad"


@pytest.mark.slow
@pytest.mark.skipif(not RUN.exists(), reason="the shared meowbench run is absent")
def test_voting_by_keyboard_on_the_imported_run(site, page):
    assert site.run("import_run", RUN).returncode == 0
    names = vote_by_keyboard(page, site.serve())
    standings = site.http.get("/api/v1/arena/standings?suite=cats").json()["results"]
    assert len(standings) == 29 and sum(row["games"] for row in standings) == 8
    assert set(names) <= {row["title"] for row in site.http.get("/api/v1/contestants").json()["results"]}


def test_over_the_limit_the_pair_stays_and_the_wait_is_shown(stocked, page):
    address = {"X-Forwarded-For": "192.0.2.2"}
    page.set_extra_http_headers(address)
    page.goto(f"{stocked.url}/arena/")
    ballot = ballot_on(page)
    for _ in range(10):
        vote = {"ballot": stocked.http.post("/api/v1/arena/ballots").json()["ballot"], "choice": "tie"}
        stocked.http.post("/api/v1/arena/votes", json=vote, headers=address).raise_for_status()
    page.get_by_role("button", name="Tie").click()
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"vote again in \d+ s"))
    assert ballot_on(page) == ballot


def test_voting_on_a_phone_without_javascript(stocked, browser):
    page = browser.new_page(java_script_enabled=False, viewport={"width": 360, "height": 700}, has_touch=True)
    page.goto(f"{stocked.url}/arena/")
    first = ballot_on(page)
    page.get_by_role("button", name="The right drawing").tap()
    expect(page.locator("figcaption").nth(1)).to_contain_text(re.compile(r"Your pick\s+acme/model-\d"))
    assert last_choice(stocked) == "right"
    page.get_by_role("link", name="Next pair").tap()
    assert ballot_on(page) != first


def test_every_page_is_accessible_and_fits_a_phone(stocked, page):
    for path in "/arena/standings/", "/arena/judges/", "/method/arena/", "/arena/?suite=riders", "/arena/":
        assert page.goto(stocked.url + path).ok
        assert problems_on(page) == [], path
    page.get_by_role("button", name="The left drawing").click()
    expect(page.get_by_text("Your pick").first).to_be_visible()
    assert problems_on(page) == []
