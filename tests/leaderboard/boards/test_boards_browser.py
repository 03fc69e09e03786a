import pytest

from tests.support.boards import write_sample
from tests.support.pages import problems_on

SEED = """
from tests.support.boards import *
riders = make_board("riders")
for model, cost in ("acme/large", 0.2), ("acme/small", 0.001):
    add_attempts(riders, model, [3, 7, 9.5, "invalid"], cost=cost)
Contestant.objects.filter(model="acme/large").update(released="2026-03-01")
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
    paths = ["", "boards/", "boards/riders-v1/", "boards/pelican-v1/", "boards/pelican-v1/?group=model", "models/"]
    for path in [*paths, "gallery/", "gallery/shame/", "method/cats/"]:
        page.goto(f"{site.url}/{path}")
        assert problems_on(page) == [], path

    page.goto(f"{site.url}/boards/meowbench-run/")
    assert problems_on(page) == []
    page.get_by_label("Compare acme/large").check()
    page.get_by_role("link", name="Model", exact=True).click()
    page.wait_for_url("**sort=name*")
    page.get_by_label("Find a model").fill("small")
    page.keyboard.press("Enter")
    page.wait_for_url("**q=small*")
    page.get_by_label("Compare acme/small").check()
    for _ in range(2):
        page.get_by_role("button", name="Compare ticked models").click()
        page.get_by_text("The difference is 60.0 points").wait_for()
        page.go_back()
    page.go_forward()
    page.reload()
    assert "q=" not in page.url and problems_on(page) == []
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the share image").click()
    assert download.value.suggested_filename == "pelicat-comparison.png"
    page.get_by_role("link", name="acme/large", exact=True).click()
    page.get_by_role("heading", name="Pelican gap").wait_for()
    assert problems_on(page) == []
    page.locator(".plate a").first.click()
    assert page.locator("#score").inner_text() == "9"
    page.set_viewport_size({"width": 320, "height": 640})
    marks = [mark.bounding_box() for mark in page.locator("[data-judge]").all()]
    assert len(marks) == 12 and all(box["x"] + box["width"] <= 320 for box in marks)
    assert page.locator("#reply").inner_text().startswith("Here you are:\n```svg\n<svg")
    assert problems_on(page) == []
