"""Files as people save them give the same outcome through the page, the API and the command."""

import io
import json

import pytest
from django.core.management import CommandError, call_command
from PIL import Image, ImageColor

from tests.support.drawings import ROOT
from tests.support.work import work

CASES = ROOT / "tests/cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())
EXPECTED_PAGES = json.loads((CASES / "pages/expected.json").read_text())


def through_page(client, path, tmp_path):
    with path.open("rb") as file:
        response = client.post("/upload/", {"file": file, "mode": "check"})
    work()
    if response.status_code == 422:
        return response.context["error"]
    return client.get(f"{response.url}picture.png").content


def through_api(client, path, tmp_path):
    with path.open("rb") as file:
        reply = client.post("/api/v1/submissions", {"file": file, "judge": "false"}).json()
    work()
    return (
        reply.get("detail") or client.get(client.get(f"/api/v1/submissions/{reply['id']}").json()["image_url"]).content
    )


def through_command(client, path, tmp_path):
    output = io.StringIO()
    try:
        call_command("score", path, "--json", "--no-judge", "--png", tmp_path, stdout=output)
    except CommandError:
        return json.loads(output.getvalue())["error"]
    return (tmp_path / f"{path.stem}.png").read_bytes()


@pytest.mark.django_db
@pytest.mark.parametrize("name", EXPECTED)
def test_case(client, tmp_path, name):
    (outcome,) = {send(client, CASES / name, tmp_path) for send in (through_page, through_api, through_command)}
    if EXPECTED[name]["outcome"] == "refused":
        assert isinstance(outcome, str)
        assert "line " in outcome or "line" not in EXPECTED[name]["message_says"]
        return
    picture = Image.open(io.BytesIO(outcome)).convert("RGB")
    for x, y, colour in EXPECTED[name]["pixels"]:
        assert picture.getpixel((x, y)) == pytest.approx(ImageColor.getrgb(colour), abs=4)


@pytest.mark.django_db
@pytest.mark.parametrize("name", EXPECTED_PAGES)
def test_page_case(client, tmp_path, name):
    path, expected = CASES / "pages" / name, EXPECTED_PAGES[name]
    (outcome,) = {send(client, path, tmp_path) for send in (through_page, through_api, through_command)}
    if expected["outcome"] == "refused":
        assert expected["says"] in outcome
        return
    picture = Image.open(io.BytesIO(outcome)).convert("RGB")
    for x, y, colour in expected.get("pixels", []):
        assert picture.getpixel((x, y)) == pytest.approx(ImageColor.getrgb(colour), abs=4)


@pytest.mark.django_db
def test_a_value_that_hides_a_shape_is_named_to_the_sender(client):
    path = CASES / "pages/unfilled-template.svg"
    with path.open("rb") as file:
        result = client.post("/upload/", {"file": file, "mode": "check"}).url
        file.seek(0)
        reply = client.post("/api/v1/submissions", {"file": file, "judge": "false"}).json()
    work()
    output = io.StringIO()
    call_command("score", path, "--no-judge", stdout=output)
    owned = client.get(f"/api/v1/submissions/{reply['id']}", headers={"X-Entry-Token": reply["token"]})
    for told in (client.get(result).text, owned.text, output.getvalue()):
        assert "{radius}" in told
