import re
from urllib.parse import parse_qs, urljoin, urlsplit

import lxml.html
from django.urls import Resolver404, resolve

DOWNLOADS = (".csv", ".zip", ".json")


def kind_of(url):
    """Pages of one kind differ only in ids. Boards differ by suite and origin, so their slugs count."""
    parts = urlsplit(url)
    try:
        match = resolve(parts.path)
    except Resolver404:
        return None
    board = re.search(r"(cats|pelican)-v1-[a-z]+", parts.path)
    query = "&".join(f"{k}={v[0]}" if k == "sort" else k for k, v in sorted(parse_qs(parts.query).items()))
    route = re.sub(r"\(\?P<(\w+)>[^)]*\)", r"<\1>", match.route).strip("^$").replace("\\", "")
    variant = match.kwargs.get("image") or match.kwargs.get("suite")
    return " ".join(filter(None, [f"/{route}", query and f"?{query}", variant, board and board[0]]))


def crawl(site):
    """The URL of one page or image of each kind that links lead to."""
    found, queue = {}, ["/", "/gallery/?sort=best", "/gallery/?sort=worst"]
    while queue:
        url = queue.pop(0)
        kind = kind_of(url)
        if not kind or kind in found or url.startswith(("/admin/", "/api/")) or urlsplit(url).path.endswith(DOWNLOADS):
            continue
        response = site.http.get(url)
        if response.is_redirect:
            queue.append(response.headers["Location"])
            continue
        found[kind] = url
        if "html" in response.headers["Content-Type"]:
            links = (urljoin(url, link) for link in lxml.html.fromstring(response.text).xpath("//a/@href|//img/@src"))
            queue += [link.partition("#")[0] for link in links if link.startswith("/")]
    return found
