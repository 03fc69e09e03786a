import pytest

from scoring.browser.policy import POLICY, preview_document, preview_headers
from tests.scoring.browser.support import drawing, page

SCRIPT = """<script>
  localStorage.setItem("a", 1);
  localStorage.b = 2;
  localStorage.c = 3;
  delete localStorage.c;
  document.cookie = "d=4; path=/";
  window.seen = [origin, JSON.stringify(Object.entries(localStorage)), localStorage.getItem("c"), sessionStorage.length,
    document.cookie, document.compatMode, document.querySelectorAll("script").length];
</script>"""


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        ("html", "\ufeff<!-- <!doctype> -->\n" + page(SCRIPT)),
        (
            "svg",
            '<?xml version="1.0"?><!-- <svg> -->' + drawing(SCRIPT).replace("viewBox", 'aria-label="a > b" viewBox'),
        ),
    ],
    ids=["html", "svg"],
)
def test_a_preview_has_no_origin_but_working_storage(bench, kind, source):
    async def open_preview():
        async with await bench.judge.browser.new_context() as context:
            body, headers = preview_document(source, kind), preview_headers(kind)
            await context.route("**", lambda route: route.fulfill(body=body, headers=headers))
            tab = await context.new_page()
            await tab.goto("http://site.localhost/preview", timeout=0)
            return await tab.evaluate("seen")

    assert bench.wait(open_preview()) == ["null", '[["a","1"],["b","2"]]', None, 0, "d=4", "CSS1Compat", 1]


def test_previews_use_the_judges_policy():
    assert preview_headers("html")["Content-Security-Policy"].startswith(POLICY)
