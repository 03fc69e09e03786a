"""Finding one URL of each kind on a seeded site: by links, from the OpenAPI schema, and from the admin's lists."""

import json
import re
from urllib.parse import urlsplit

import lxml.html
from django.urls import URLResolver, get_resolver, resolve

from tests.support.crawl import DOWNLOADS, crawl, kind_of
from tests.support.site import wait_for

LOGIN, SECRET = "bench", "s" * 32
# Other benchmarks time these writes: `uploads` and `arena`. A report is limited to 20 an hour.
WRITES = {"entry-report", "arena-vote", "create_submission", "create_ballot"}
FILTERS = [
    *[
        "/gallery/?source=attempts",
        "/gallery/?source=uploads",
        "/gallery/?suite=riders",
        "/gallery/shame/?outcome=invalid",
    ],
    *["/models/?q=model-1", "/models/?sort=released"],
]
API_FILTERS = ["suite=cats", "origin=run", "outcome=invalid", "task=style", "since=2099-01-01", "model=x-ai/model-1"]
API_FILTERS += ["demo=true", "run=1"]
ADMIN_FILTERS = ["/admin/submissions/entry/?origin__exact=run", "/admin/leaderboard/artifact/?q=kanban"]


def print_unlinked():
    """In the site's own process: the pages and endpoints that no link leads to, or whose ids no list gives."""
    from arena.models import Standing
    from leaderboard.evidence.models import Snapshot
    from leaderboard.paging import Cursor
    from leaderboard.webapps.models import Artifact
    from scoring.audit.drawings import DRAWINGS
    from submissions.models import Board, Contestant, Entry

    uploads, cats = Board.objects.get(origin="upload"), Board.objects.get(suite="cats")
    last = uploads.results.order_by("value", "-entry")[120]
    cursor, listed = Cursor(last.value, last.entry_id), uploads.get_absolute_url()
    upload = Entry.objects.filter(origin="upload").order_by("pk")[0]
    slugs = list(Contestant.objects.order_by("pk").values_list("slug", flat=True)[:4])
    compared = f"{cats.get_absolute_url()}compare/?model={'&model='.join(slugs)}"
    artifact = Artifact.objects.filter(kind="html", entry__shown=True).exclude(screenshots={}).order_by("pk")[0]
    # The ties of those who have never played are the longest run of one rating.
    standing = Standing.objects.filter(pool__suite="pelican").order_by("games", "pk")[0]
    urls = {
        "uploads, last pages": f"{listed}?after={cursor}",
        "uploads, a common name": f"{listed}?q=model",
        "uploads, a rare name": f"{listed}?q=Author 1999",
        "uploads, no match": f"{listed}?q=nobody",
        "uploads, grouped": f"{listed}?group=model",
        "uploads, grouped, a common name": f"{listed}?group=model&q=model",
        "uploads of one model": f"{listed}?model=Model 17",
        "an upload's private page": f"{upload.get_absolute_url()}manage/{SECRET}/",
        "gallery, last pages": f"/gallery/?after={Entry.objects.order_by('pk')[20].pk}",
        "gallery of one model": f"/gallery/?model={slugs[1]}",
        "four models compared": compared,
        "four models compared at one task": f"{compared}&task=style",
        "a comparison's share image": compared.replace("/?", "/share.png?"),
        "an app's attempt": artifact.get_absolute_url(),
        "an app's preview": artifact.preview_url,
        "an app's screenshot": f"/apps/screenshots/{artifact.entry.public_id}/{min(artifact.screenshots)}.jpg",
        "an audit's picture": f"/arena/judges/audit/{min(DRAWINGS)}.png",
        "/api/ uploads, last pages": f"/api/v1/boards/{uploads.slug}?cursor={cursor}",
        "/api/ an upload": f"/api/v1/submissions/{upload.public_id}",
        "/api/ an app": f"/api/v1/apps/artifacts/{artifact.entry.public_id}",
        "/api/ an engine": f"/api/v1/engines/{upload.score.engine.hash}",
        "/api/ crowd, among ties": f"/api/v1/arena/standings?suite=pelican&cursor={standing.elo:.20f}_{standing.pk}",
    }
    for snapshot in Snapshot.objects.all():
        name = f"snapshot of {snapshot.board.suite}, {snapshot.board.origin}"
        urls |= {name: snapshot.get_absolute_url(), f"/api/ {name}": f"/api/v1/snapshots/{snapshot.public_id}"}
    print(json.dumps(urls))


def unlinked(site, *, api):
    urls = json.loads(site.shell("from tests.benchmarks.site_urls import print_unlinked; print_unlinked()"))
    return {name: url for name, url in urls.items() if url.startswith("/api/") == api}


def parts_of(site, url, xpath):
    return lxml.html.fromstring(site.http.get(url).text).xpath(xpath)


def reveal(site):
    """The URL of the page after a vote, if the vote was taken."""
    [ballot] = set(parts_of(site, "/arena/", "//input[@name='ballot']/@value"))
    return site.http.post("/arena/votes/", data={"ballot": ballot, "choice": "left"}).headers.get("Location")


def pages(site):
    site.http.cookies.set("pelicat_uploader", SECRET)
    found = crawl(site) | unlinked(site, api=False) | {url: url for url in [*FILTERS, "/healthz"]}
    for url in list(found.values()):
        if "?" not in url and "html" in site.http.get(url).headers["Content-Type"]:
            for image in parts_of(site, url, "//meta[@property='og:image']/@content"):
                found[kind_of(image)] = image
    return found | {"joining an uploader": f"/mine/{SECRET}/", "a vote's reveal": wait_for(lambda: reveal(site))}


def endpoints(site):
    """An endpoint for one thing takes its id from the first row of the list above it."""
    paths, urls = site.http.get("/api/v1/openapi.json").json()["paths"], []
    for path in sorted(path for path in paths if "get" in paths[path] and not path.endswith(DOWNLOADS)):
        if not (parameter := re.search(r"/\{(\w+)\}", path)):
            urls.append(path)
        elif (above := path[: parameter.start()]) in paths and "get" in paths[above]:
            rows = site.http.get(above).json()["results"]
            for row in rows if above.endswith("/boards") else rows[:1]:
                urls.append(f"{above}/{row.get(parameter[1]) or row.get('id') or row['slug']}")
    scores = "/api/v1/scores?board=cats-v1"
    urls.remove("/api/v1/scores")
    urls += [scores, site.http.get(scores).json()["next"], *(f"/api/v1/entries?{query}" for query in API_FILTERS)]
    urls += ["/api/v1/", "/api/v1/docs", "/api/v1/openapi.json", "/api/v1/apps/results?suite=apps-hard"]
    return {kind_of(url): url for url in urls} | unlinked(site, api=True)


def downloads(site):
    """Those of the cats and the apps. `exports` has those of the uploads."""
    board = site.http.get("/api/v1/boards/cats-v1").json()["slug"]
    [snapshot] = [row["id"] for row in site.http.get("/api/v1/snapshots").json()["results"] if row["board"] == board]
    stems = f"/api/v1/boards/{board}", f"/api/v1/snapshots/{snapshot}"
    urls = [stem + ending for stem in stems for ending in (".csv", "/evidence.zip")]
    return {kind_of(url): url for url in [*urls, "/api/v1/apps/results.csv"]}


def admin_pages(site):
    """Each list, and the page of its first row."""
    form = {"username": LOGIN, "password": LOGIN, "next": "/admin/"}
    form["csrfmiddlewaretoken"] = site.http.get("/admin/login/").cookies["csrftoken"]
    front = site.http.post("/admin/login/", data=form, follow_redirects=True).text
    found = {url: url for url in ["/admin/", *ADMIN_FILTERS]}
    for url in sorted(set(re.findall(r'href="(/admin/\w+/\w+/)"', front))):
        found[url] = url
        if rows := parts_of(site, url, "//*[@id='result_list']//th/a[contains(@href, '/change/')]/@href"):
            found[f"{url}<id>/"] = rows[0]
    return found


def routes_in(patterns, above=""):
    for pattern in patterns:
        route = above + str(pattern.pattern).removeprefix("^" if above else "")
        if isinstance(pattern, URLResolver):
            yield from routes_in(pattern.url_patterns, route)
        elif pattern.name not in WRITES:
            yield route


def routes_missing_from(urls):
    """The routes outside the admin that none of these URLs takes, so that a new one cannot go unnoticed."""
    taken = {resolve(urlsplit(url).path).route for url in urls}
    routes = dict.fromkeys(routes_in(get_resolver().url_patterns))
    return [route for route in routes if route not in taken and not route.startswith("admin/")]
