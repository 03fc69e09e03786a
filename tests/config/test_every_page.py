import pytest

from tests.support.crawl import crawl
from tests.support.pages import problems_on
from tests.support.site import Site, wait_for

pytestmark = pytest.mark.slow


def problems_everywhere(site, page):
    pages = [url for url in crawl(site).values() if "html" in site.http.get(url).headers["Content-Type"]]
    found = {}
    for url in [*(url for url in pages if "preview" not in url), "/nowhere/"]:
        assert page.goto(site.url + url).status == (404 if url == "/nowhere/" else 200), url
        found[url] = problems_on(page)
    assert len(found) > 15
    return {url: problems for url, problems in found.items() if problems}


def test_an_empty_site_passes_axe_and_fits_a_phone(tmp_path, page):
    with Site(tmp_path) as site:
        assert problems_everywhere(site.serve(), page) == {}


def test_a_first_start_loads_a_demo_that_passes_axe_and_fits_a_phone(tmp_path, page):
    with Site(tmp_path) as site:
        site.serve(demo=True)
        wait_for(lambda: len(site.http.get("/api/v1/boards").json()["results"]) >= 4, seconds=600, pause=1)
        wait_for(lambda: "Sample Mutant" in site.http.get("/apps/").text, seconds=600, pause=1)
        assert "Sample Master" in site.http.get("/").text
        assert problems_everywhere(site, page) == {}
