"""A stranger tries every route, with every id of a private suite, and follows every link that comes back."""

import re
from io import BytesIO
from itertools import count, product
from urllib.parse import urljoin, urlsplit
from zipfile import ZipFile

import lxml.html
import pytest
from django.contrib.admindocs.views import extract_views_from_urlpatterns, simplify_regex
from django.test import Client
from django.urls import get_resolver
from PIL import Image

from leaderboard.evidence.models import Snapshot
from scoring.models import Engine
from scoring.suite import suites
from scoring.suite_file import FaultySuite, read_suite
from submissions.models import Board, Contestant, Entry
from tests.support.arena import cast
from tests.support.provider import is_judging, valid_verdict
from tests.support.runs import command, start, worked
from tests.support.work import housekeep, work

pytestmark = pytest.mark.django_db(transaction=True)

MAGENTA = (255, 0, 255)
SUITE = """
title = "Towers"
version = "towers-v1"
method = "panel"
attempts = 2
system = "hush-system"
{flag}

[[axes]]
id = "height"
looks_for = "hush-rubric"

[[tasks]]
id = "first"
title = "hush-title"
prompt = "hush-prompt"
"""
TAKE_NO_FILTERS = ("/entries/", "/method/", "/apps/", "/api/v1/apps/", "/api/v1/openapi", "/api/v1/submissions")
SECRETS = {"system", "rubric", "title", "prompt", "reply", "refusal", "comment", "picture"}


@pytest.fixture
def configure(settings, tmp_path):
    """Write the suite's file, or with None remove it, and start a command as an operator would."""

    def configure(flag):
        path = tmp_path / "suites/towers/suite.toml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(SUITE.format(flag=flag))
        settings.SUITE_FOLDERS = [] if flag is None else [tmp_path / "suites"]
        suites.cache_clear()
        command("runs")

    yield configure
    suites.cache_clear()


def run_towers(provider):
    numbers = count()

    def answer(request):
        if is_judging(request):
            return valid_verdict(request) | {"comment": "hush-comment"}
        if not (number := next(numbers)):
            return "No, hush-refusal."
        shapes = f'<path d="M0 0H99V99H0z" fill="#f0f"/><circle cx="50" cy="50" r="{9 + number}" id="hush-reply"/>'
        return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 99 99">{shapes}</svg>'

    provider.default = answer
    worked(start("towers", "acme/small,acme/large"))
    work()


def addresses():
    """Every route but the admin's, with each parameter set to whatever could fit it, and then with each filter."""
    board, entries = Board.objects.get(), list(Entry.objects.values_list("public_id", flat=True))
    models = list(Contestant.objects.values_list("slug", flat=True))
    snapshot, run = Snapshot.objects.values_list("public_id", "run").get()
    values = {
        "slug": [board.slug, "towers", "towers-v1-runs", *models],
        "public_id": [*entries, snapshot],
        "id": [*entries, snapshot, run, "towers"],
        "hash": Engine.objects.values_list("hash", flat=True),
        "image": ["picture", "thumbnail", "animation", "share"],
    }
    on_board = f"board={board.slug}"
    filters = [on_board, "suite=towers", "task=first", f"run={run}", f"contestant={models[0]}"]
    filters += [f"model={models[0]}&model={models[1]}", f"sort=best&{on_board}", f"sort=worst&{on_board}"]
    for _, pattern, *_ in extract_views_from_urlpatterns(get_resolver().url_patterns):
        route = simplify_regex(pattern).replace("\\", "")
        if route.startswith("/admin/"):
            continue
        names = re.findall(r"<(?:\w+:)?(\w+)>", route)
        for chosen in product(*(values.get(name, ["first"]) for name in names)):
            path = re.sub(r"<[^>]+>", "{}", route).format(*chosen)
            yield path
            if not route.startswith(TAKE_NO_FILTERS):
                yield from (f"{path}?{query}" for query in filters)


def secrets_in(content):
    if content.startswith(b"PK"):
        with ZipFile(BytesIO(content)) as archive:
            return {secret for name in archive.namelist() for secret in secrets_in(archive.read(name))}
    if content.startswith(b"\x89PNG"):
        picture = Image.open(BytesIO(content)).convert("RGB")
        colours = {colour for _, colour in picture.getcolors(picture.width * picture.height)}
        return {"picture"} if MAGENTA in colours else set()
    return set(re.findall(r"hush-([a-z]+)", content.decode()))


def walk():
    """Where each secret was first found, and the links that lead nowhere."""
    found, dead, seen, client = {}, [], set(), Client()
    waiting = [(url, None) for url in addresses()]
    while waiting:
        url, page = waiting.pop()
        if url in seen or url.startswith(("/static/", "/admin/")) or (page and "/arena/ballots/" in page):
            continue
        seen.add(url)
        # Each from an address of its own, or rate limits would answer in place of the views.
        response = client.get(url, REMOTE_ADDR=f"10.0.{len(seen) // 256}.{len(seen) % 256}")
        assert response.status_code not in {429, 500}, url
        content = response.getvalue()
        for secret in secrets_in(content):
            found.setdefault(secret, url)
        if page and response.status_code == 404:
            dead.append((page, url))
        if "Location" in response:
            waiting.append((response["Location"], page))
        elif response.status_code == 200 and "html" in response["Content-Type"]:
            for link in lxml.html.fromstring(content).xpath("//a/@href | //img/@src | //meta/@content"):
                parts = urlsplit(urljoin(url, link))
                if link.startswith(("/", "?", "http://testserver")):
                    waiting.append((f"{parts.path}?{parts.query}".rstrip("?"), url))
    return found, dead


def has_ballots():
    return Client().post("/api/v1/arena/ballots").status_code == 200


def test_a_private_suite_publishes_ranks_and_nothing_else(configure, provider, client):
    configure("private = true")
    run_towers(provider)
    housekeep()

    assert walk() == ({}, []) and not has_ballots()
    rows = client.get("/api/v1/boards/towers").json()["rows"]
    assert [(row["rank"], row["score"]) for row in rows] == [(1, 70), (2, 35)]
    assert "This suite is private" in client.get("/boards/towers/", follow=True).text


@pytest.mark.slow
def test_a_suite_that_turns_private_leaves_every_cache_and_stays_so_without_its_file(configure, provider):
    configure("")
    run_towers(provider)
    drawings = Entry.objects.filter(outcome="valid").order_by("contestant")
    cast(drawings.first(), drawings.last())
    housekeep()
    picture = Client().post("/api/v1/arena/ballots").json()["left"]["image_url"]
    assert walk()[0].keys() == SECRETS

    for flag in "private = true", None:
        configure(flag)
        assert walk() == ({}, []) and not has_ballots()
        assert Client().get(picture).status_code in {404, 410}


def test_only_saying_so_publishes_it(configure, provider, client):
    configure("private = true")
    run_towers(provider)
    url = Entry.objects.earliest("pk").get_absolute_url()
    configure("")
    assert client.get(url).status_code == client.get("/api/v1/suites/towers").status_code == 404
    configure("private = false")
    assert "hush-prompt" in client.get(url).text and has_ballots()


def test_staff_see_all(configure, provider, admin_client, client):
    configure("private = true")
    run_towers(provider)
    entry = Entry.objects.filter(outcome="valid").earliest("pk")
    page = admin_client.get(entry.get_absolute_url())
    assert secrets_in(page.content) >= {"system", "prompt", "reply", "comment"} and "private" in page["Cache-Control"]
    assert secrets_in(admin_client.get(entry.image_url()).content) == {"picture"}
    assert client.get(entry.get_absolute_url()).status_code == client.get(entry.image_url()).status_code == 404


def test_its_bundle_has_the_cited_fingerprint_with_or_without_the_evidence(configure, provider, tmp_path):
    configure("private = true")
    run_towers(provider)
    snapshot, path = Snapshot.objects.get(), tmp_path / "bundle.zip"

    command("export_board", snapshot.public_id, path)
    assert "The suite is private" in command("verify", path, "--fingerprint", snapshot.fingerprint)
    assert not secrets_in(path.read_bytes())
    command("export_board", snapshot.public_id, path, "--include-private")
    assert "Scores recomputed: 3." in command("verify", path, "--fingerprint", snapshot.fingerprint)
    assert secrets_in(path.read_bytes()) == SECRETS - {"title"}


def test_a_bundled_suite_cannot_be_private(tmp_path):
    (tmp_path / "cats").mkdir()
    (tmp_path / "cats/suite.toml").write_text(SUITE.format(flag="private = true"))
    with pytest.raises(FaultySuite, match="another name"):
        read_suite(tmp_path / "cats/suite.toml")
