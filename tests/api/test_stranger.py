"""One walk over all that a stranger can reach."""

import re
from collections import Counter, deque
from urllib.parse import urldefrag, urljoin, urlsplit

from django.urls import Resolver404, resolve
from lxml import html

from scoring import files
from submissions.models import Entry
from tests.support.endpoints import reads, urls_for
from tests.support.evidence import unzipped

SITE = "http://testserver"
# Sorting and filtering links multiply without showing anything new.
MOST_PER_QUERY_SHAPE = 3
MOST_PER_VIEW = 40


def links_in(response, body):
    if response["Content-Type"].startswith("text/html") and body:
        return html.fromstring(body).xpath("//@href | //@src | //form[not(@method='post')]/@action | //meta/@content")
    text = body.decode() if response["Content-Type"].startswith(("application/json", "text/csv")) else ""
    return [*re.findall(rf'{SITE}[^"\s]*', text), response.get("Location", "")]


def view_of(url):
    try:
        return resolve(urlsplit(url).path).view_name
    except Resolver404:
        return None


def walk(client, starts):
    """Yield each URL with its response and body."""
    waiting, seen, shapes, views = deque(urljoin(SITE, url) for url in starts), set(), Counter(), Counter()
    chosen = set(waiting)
    while waiting:
        url = urldefrag(waiting.popleft()).url
        view = view_of(url) if url.startswith(SITE) and url not in seen else None
        if not view:
            continue
        seen.add(url)
        shapes[shape := (urlsplit(url).path, *sorted(re.findall(r"[?&](\w+)=", url)))] += 1
        views[view] += 1
        if url in chosen or (shapes[shape] <= MOST_PER_QUERY_SHAPE and views[view] <= MOST_PER_VIEW):
            response = client.get(url)
            yield url, response, (body := response.getvalue())
            waiting.extend(urljoin(url, link) for link in links_in(response, body))


def test_a_stranger_finds_nothing_private(world, client, settings):
    settings.PROVIDER_KEY = "sk-or-the-operators-key"
    secrets = [secret.encode() for secret in [*world.secrets, settings.PROVIDER_KEY, settings.SECRET_KEY, "/manage/"]]
    kept = Entry.objects.filter(pk__in=[entry.pk for entry in world.withdrawn]).exclude(render_hash="")
    pictures = {files.get(entry.render_hash) for entry in kept}
    starts = ["/", *(url for path, asked in reads(client).items() for url in urls_for(path, asked, world.examples))]
    ballots = [client.post("/api/v1/arena/ballots").json() for _ in range(6)]
    starts += [ballot[side]["image_url"] for ballot in ballots for side in ("left", "right")]
    answered, everything = set(), b""
    for url, response, body in walk(client, starts):
        assert response.status_code < 429, url
        parts = unzipped(body) if response["Content-Type"] == "application/zip" else {"": body}
        text = b"\n".join([response.serialize_headers(), *map(str.encode, parts), *parts.values()])
        assert [secret for secret in secrets if secret in text] == [], url
        assert not pictures & set(parts.values()), url
        everything += text
        answered |= {view_of(url)} if response.status_code == 200 else set()
    assert answered >= {"entry", "entry-image", "attempt", "gallery", "snapshot", "api:board_bundle"}
    assert answered >= {view_of(path) for path in reads(client) if "{" not in path}
    assert all(entry.public_id.encode() in everything for entry in world.listed) and b"<!-- reply-" in everything


def test_a_link_to_a_hidden_held_or_deleted_entry_shows_nothing(world, client):
    for entry in [world.attempt, *(world.gone[fate] for fate in ("hidden", "held", "deleted"))]:
        examples = {"id": [entry.public_id], "slug": [entry.public_id], "board": []}
        urls = [url for path, asked in reads(client).items() for url in urls_for(path, asked, examples) if "{" in path]
        for url in [*urls, entry.get_absolute_url(), *map(entry.image_url, ["picture", "thumbnail", "share"])]:
            response = client.get(url)
            # A held entry says only that it waits.
            waits = entry == world.gone["held"] and view_of(url) in {"entry", "api:get_submission"}
            assert response.status_code in ({200} if waits else {404, 422}), url
            assert not re.search(r"-words|-author|\.png", response.text), url
