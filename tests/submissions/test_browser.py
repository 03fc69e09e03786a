"""Uploading and moderating in Chromium, on one served site."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.drawings import drawing
from tests.support.pages import problems_on
from tests.support.provider import FakeProvider, error, pelican_verdict
from tests.support.site import Site

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)

PHONE = {"width": 375, "height": 667}
# The rights that docs/moderation.md gives.
MODERATOR = """
from django.contrib.auth.models import Permission, User
user = User.objects.create_user("moderator", password="a long password", is_staff=True)
user.user_permissions.set(Permission.objects.filter(codename__regex="^(view|change)_(entry|reviewentry|artifact|voter)$"))
"""
MOVING = '<circle r="9" cy="20"><animate attributeName="cx" values="0;100" dur="1s" repeatCount="indefinite"/></circle>'


@pytest.fixture(scope="module")
def judge():
    with FakeProvider() as server:
        yield server


@pytest.fixture(scope="module")
def served(tmp_path_factory, judge):
    with Site(tmp_path_factory.mktemp("portal"), judge.url, PELICAT_UPLOAD_RATE="1000/h") as site:
        site.serve("--processes", "1").shell(MODERATOR)
        yield site


def fill(page, site, svg, model, path="/upload/"):
    page.goto(site.url + path)
    page.fill("[name=svg]", svg)
    page.fill("[name=model]", model)


def score(page):
    page.get_by_role("button", name="Score it").click()
    expect(page.locator("#score")).to_be_visible()
    return page.url


def choose_file(page, svg):
    page.set_input_files("[name=file]", {"name": "old.svg", "mimeType": "image/svg+xml", "buffer": svg.encode()})


def picture_at(site, url):
    return site.http.get(f"{url}picture.png").content


@pytest.mark.parametrize("javascript", [True, False])
def test_a_second_press_after_a_lost_reply_makes_no_second_entry(browser, served, javascript):
    page = browser.new_page(java_script_enabled=javascript, viewport=PHONE)
    model = f"pressed-twice-{javascript}"

    def lose_the_reply(route):
        # Sent apart from the browser, which so gets no cookie. A 204 leaves it on the form.
        headers = {"Content-Type": route.request.headers["content-type"]}
        assert served.http.post("/upload/", content=route.request.post_data_buffer, headers=headers).is_redirect
        served.http.cookies.clear()
        route.fulfill(status=204)

    fill(page, served, drawing(1 + javascript), model, "/")
    page.route("**/upload/", lose_the_reply, times=1)
    with page.expect_response("**/upload/"):
        page.locator("form.upload .primary").click()
    page.locator("form.upload .primary").click()
    expect(page.locator("#score")).to_be_visible()
    page.locator("#private-link").click()
    page.get_by_label("cannot be undone").check()
    page.get_by_role("button", name="Delete it").dblclick()
    expect(page.get_by_role("heading", name="Deleted")).to_be_visible()
    count = f"from submissions.models import Entry; print(Entry.objects.filter(claimed_model='{model}').count())"
    assert served.shell(count) == "0"


def test_the_form_sends_what_it_says_even_after_back(page, served):
    page.goto(f"{served.url}/upload/")
    choose_file(page, drawing(3))
    expect(page.get_by_role("status")).to_contain_text("the file old.svg")
    from_file = score(page)
    page.go_back()
    page.fill("[name=svg]", drawing(4))
    expect(page.get_by_role("status")).to_contain_text("sent: the pasted text")
    pasted = score(page)
    assert picture_at(served, pasted) != picture_at(served, from_file)

    page.go_back()
    choose_file(page, drawing(3))
    expect(page.get_by_role("status")).to_contain_text("not the pasted text")
    assert problems_on(page) == []
    page.get_by_role("button", name="Remove").click()
    page.get_by_role("button", name="Try an example").click()
    expect(page.get_by_role("heading", name="An example")).to_be_visible()
    page.go_back()
    expect(page.locator("[name=svg]")).to_have_value(drawing(4))
    assert score(page) == pasted

    page.go_back()
    choose_file(page, drawing(3))
    assert score(page) == from_file


def test_the_result_arrives_through_a_failing_judge_and_network(page, served, judge):
    judge.script.append(error(503, headers={"Retry-After": 12}))
    fill(page, served, drawing(5, MOVING + '<image href="file:///private.png"/>'), "patient")
    page.context.set_offline(True)
    page.get_by_role("button", name="Score it").click()
    expect(page.get_by_text("You are offline")).to_be_visible()
    page.context.set_offline(False)
    page.get_by_role("button", name="Score it").click()
    expect(page.get_by_text("The judge is not answering")).to_be_visible()
    page.context.set_offline(True)
    expect(page.get_by_text("The site is not answering")).to_be_visible()
    page.context.set_offline(False)
    expect(page.locator("#score")).to_be_visible()
    expect(page.get_by_text("The site is not answering")).to_be_hidden()

    expect(page.get_by_alt_text("in motion")).to_be_visible()
    page.get_by_text("Show the still").click()
    expect(page.get_by_alt_text("as the judge sees it")).to_be_visible()
    page.emulate_media(reduced_motion="reduce")
    page.goto(page.url)
    expect(page.get_by_alt_text("in motion")).to_be_hidden()
    assert problems_on(page) == []


def test_a_phone_joins_the_list_of_uploads(page, browser, served):
    fill(page, served, drawing(6), "from-the-desk")
    page.fill("[name=author]", "A tester")
    score(page)
    page.get_by_role("link", name="All your uploads").click()
    link = page.locator("#device-link").inner_text()
    assert problems_on(page) == []
    phone = browser.new_page(viewport=PHONE)
    phone.goto(link)
    assert problems_on(phone) == []
    phone.get_by_role("button", name="Yes").dblclick()
    expect(phone.locator(".mine")).to_contain_text("from-the-desk")
    phone.goto(served.url)
    expect(phone.locator("[name=author]")).to_have_value("A tester")


def test_a_moderator_decides_on_the_entrys_own_page(page, served, judge):
    judge.script.append(pelican_verdict(unsafe=True))
    held = served.upload(drawing(7), model="doubtful", author="rude").json()
    served.finished(held["id"])
    page.goto(f"{served.url}/admin/")
    page.fill("[name=username]", "moderator")
    page.fill("[name=password]", "a long password")
    page.get_by_role("button", name="Log in").click()

    def check_page():
        page.wait_for_load_state()
        assert problems_on(page) == []
        for link in set(page.locator("#content a[href^='/']").evaluate_all("links => links.map(link => link.href)")):
            assert page.request.get(link).ok, link

    def press(button, says):
        page.get_by_role("button", name=button, exact=True).click()
        expect(page.locator("#content-start")).to_contain_text(re.compile(says))
        check_page()

    expect(page.get_by_role("button", name="Log out")).to_be_visible()
    check_page()
    page.get_by_role("link", name="Review queue").first.click()
    expect(page.locator("#result_list")).to_contain_text("unsafe")
    check_page()
    page.get_by_role("link", name=held["id"], exact=True).click()
    assert page.get_by_alt_text("as the judge sees it").bounding_box()["width"] > 400
    press("Block picture", "It affects 1 entry")
    press("Yes, go on", "Picture blocked, for 1 entry")
    press("Unblock picture", "Still hidden or held")
    press("Clear author name", "cannot be undone")
    press("Yes, go on", "Author name cleared")
    assert served.http.get(f"{held['url']}picture.png").status_code == 404
    press("Approve", "Public and listed")
    assert "rude" not in served.http.get(held["url"]).raise_for_status().text
    page.get_by_role("link", name="History").click()
    expect(page.locator("#change-history tbody tr")).to_have_count(4)
    check_page()
