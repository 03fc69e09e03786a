import pytest

from tests.support.boards import write_sample
from tests.support.pages import problems_on

SEED = """
from tests.support.boards import *
riders = make_board("riders")
for model, cost in ("acme/large", 0.2), ("acme/small", 0.001):
    add_attempts(riders, model, [3, 7, 9.5, "invalid"], cost=cost)
add_upload(make_board("pelican", "upload"), 71, claimed_model="w" * 80, author="Someone")
"""


@pytest.mark.slow
def test_a_visitor_goes_from_the_board_to_the_raw_reply(site, page, tmp_path):
    for model, points in ("acme/large", 9), ("acme/small", 4):
        for task in "minimal", "constraint":
            write_sample(tmp_path / "run", model, task, 1, [(points,) * 4] * 3)
            write_sample(tmp_path / "run", model, task, 2, [(7,) * 4] * 3 if points > 5 else None)
    assert site.run("import_run", tmp_path / "run").returncode == 0
    site.shell(SEED)
    site.serve()
    for path in "boards", "boards/riders-v1", "boards/pelican-v1", "gallery", "gallery/shame", "method/cats":
        page.goto(f"{site.url}/{path}/")
        assert problems_on(page) == [], path

    page.goto(f"{site.url}/boards/meowbench-run/")
    assert problems_on(page) == []
    for model in "acme/large", "acme/small":
        page.get_by_label(f"Compare {model}").check()
    page.get_by_role("button", name="Compare ticked models").click()
    page.get_by_role("heading", name="Side by side").wait_for()
    assert problems_on(page) == []
    page.get_by_role("link", name="acme/large", exact=True).click()
    page.get_by_role("heading", name="Pelican gap").wait_for()
    assert problems_on(page) == []
    page.locator(".plate a").first.click()
    assert page.locator("#score").inner_text() == "9"
    assert page.locator("#reply").inner_text().startswith("Here you are:\n```svg\n<svg")
    assert problems_on(page) == []
