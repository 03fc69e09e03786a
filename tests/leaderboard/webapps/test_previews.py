"""The pages in Chromium, on a real server."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import problems_on

SEED = """
from tests.support.apps import *
add_artifact("acme/large", "combobox")
add_result("acme/small", "combobox", checks=8)
add_result("acme/small", "todo-server", source="import os")
"""
LATER = """
from tests.support.apps import *
record_result(Artifact.objects.get(entry__contestant__model="acme/large"), checks=9)
add_result("acme/large", "combobox", checks=3)
add_result("other/medium", "combobox")
"""
REACH = """async () => {
  const attempt = async (act) => { try { return await act(); } catch (error) { return error.name; } };
  return {
    origin,
    cookie: await attempt(() => document.cookie),
    parent: await attempt(() => parent.document.title),
    admin: await attempt(() => fetch("/admin/", { credentials: "include" }).then((reply) => reply.status)),
    top: await attempt(() => { top.location = "/admin/"; }),
    popup: await attempt(() => open("/admin/")),
  };
}"""


@pytest.fixture
def served(site):
    site.shell(f"from jobs.commands import migrate\nmigrate()\n{SEED}")
    return site.serve()


def play(page, model):
    page.get_by_role("link", name=f"Load preview of {model}").click()
    return page.frame_locator(f"iframe[title$='{model}']")


def test_a_preview_keeps_its_state_and_cannot_reach_the_site(served, browser):
    expect.set_options(timeout=60_000)
    page = browser.new_page()
    page.set_default_timeout(60_000)
    page.context.add_cookies([{"name": "sessionid", "value": "secret", "url": served.url}])
    requests, errors = [], []
    page.on("response", lambda response: requests.append(response.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.clock.install()
    page.goto(f"{served.url}/apps/tasks/?task=combobox")
    assert not any("/previews/" in url for url in requests)
    preview, panel = play(page, "acme/large"), page.locator(".panel", has_text="acme/large")
    preview.get_by_test_id("add").click(click_count=2)
    expect(panel).to_contain_text("Not judged yet")
    page.get_by_label("Task").first.select_option("kanban")
    address = page.url

    served.shell(LATER)
    page.clock.fast_forward(30_000)
    expect(panel).to_contain_text("0.90")
    expect(page.locator("#standings")).to_contain_text("other/medium")
    assert page.url == address and page.get_by_label("Task").first.input_value() == "kanban"
    preview.get_by_test_id("add").click()
    expect(preview.get_by_test_id("count")).to_have_text("3")

    page.get_by_role("button", name="Add").click()
    expect(page.locator(".panel")).to_have_count(3)
    page.get_by_role("link", name="Remove acme/small").click()
    expect(page.locator(".panel")).to_have_count(2)
    page.get_by_role("link", name="Phone").click()
    page.wait_for_url("**size=phone*")
    page.get_by_role("link", name="Focus on acme/large").click()
    expect(page.locator(".panel:visible")).to_have_count(1)
    page.go_back()
    expect(page.locator(".panel:visible")).to_have_count(2)
    expect(preview.get_by_test_id("count")).to_have_text("3")
    frame = page.frames[1]
    assert frame.evaluate("innerWidth") == 375
    assert sum("/previews/" in url for url in requests) == 1 and errors == []

    address, source = page.url, frame.url
    blocked = {"parent": "SecurityError", "admin": "TypeError", "top": "SecurityError", "popup": None}
    assert frame.evaluate(REACH) == {"origin": "null", "cookie": "", **blocked}
    with page.expect_console_message(lambda message: "frame-src" in message.text):
        frame.evaluate("setTimeout(() => { location = '/admin/login/'; })")
    assert page.url == address and not any("/admin/" in url for url in requests)
    page.goto(source)
    assert page.evaluate("[origin, document.cookie]") == ["null", ""]


@pytest.mark.parametrize("width", [360, 1280])
def test_a_preview_takes_the_keyboard_at_a_readable_size(served, browser, width):
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.set_default_timeout(60_000)
    page.goto(f"{served.url}/apps/tasks/?task=combobox")
    preview = play(page, "acme/large")
    expect(preview.get_by_test_id("count")).to_have_text("0", timeout=60_000)
    page.frames[1].wait_for_function("document.hasFocus()")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(preview.get_by_test_id("count")).to_have_text("1", timeout=60_000)
    page.wait_for_function("""() => {
      const frame = document.querySelector("iframe");
      return frame.getBoundingClientRect().width / frame.offsetWidth >= 0.7;
    }""")


@pytest.mark.slow
def test_the_pages_are_accessible_and_the_results_refresh(served, page):
    expect.set_options(timeout=60_000)
    for path in "method/apps/", "apps/tasks/?task=todo-server", "apps/tasks/?task=kanban", "apps/tasks/?task=combobox":
        page.goto(f"{served.url}/{path}")
        assert problems_on(page) == [], path
    for link in "All the evidence for acme/small", "acme/small", "Results":
        page.get_by_role("link", name=link, exact=True).first.click()
        page.wait_for_load_state()
        assert problems_on(page) == [], link

    page.clock.install()
    page.reload()
    page.get_by_label("Compare acme/small").check()
    served.shell(LATER)
    page.clock.fast_forward(30_000)
    page.get_by_label("Compare other/medium").check()
    page.get_by_role("button", name="Compare ticked models").click()
    expect(page.locator("#shared tbody th")).to_have_text(["other/medium", "acme/small"])
    assert page.url.count("model=") == 2
