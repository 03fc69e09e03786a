"""Reading pages, and the checks that every page must pass in Chromium."""

from lxml import html

from tests.support.drawings import ROOT

AXE = ROOT / "scoring/browser/vendor/axe.min.js"
# Preloading copies style sheets into inline styles, which the content security policy refuses.
OPTIONS = {"resultTypes": ["violations"], "iframes": False, "preload": False}


def found_in(response, path):
    assert response.status_code == 200
    return html.fromstring(response.text).xpath(path)


def words(response, path="//main"):
    """The text of each element at the XPath."""
    return [" ".join(" ".join(node.itertext()).split()) for node in found_in(response, path)]


def problems_on(page):
    """axe violations in both themes, and overflow at 320 px."""
    page.evaluate(AXE.read_text())
    size, problems = page.viewport_size, []
    for scheme, width in ("dark", 320), ("light", size["width"]):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({**size, "width": width})
        violations = page.evaluate("options => axe.run(options)", OPTIONS)["violations"]
        problems += [f"{scheme}: {rule['id']} at {rule['nodes'][0]['html'][:120]}" for rule in violations]
        if page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth"):
            problems.append(f"wider than {width} px")
    return problems
