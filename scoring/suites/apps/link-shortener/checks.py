from scoring.browser.checks import check, expect, hook, scene, together

URL = "https://example.com/spring"
JSON = {"Content-Type": "application/json"}


async def shorten(ui, url=URL, status=201, **more):
    return await ui.client().request("POST", "/api/links", json={"url": url} | more, status=status)


async def visit(ui, code, status, method="GET"):
    """Ask for a short address. The redirect is not followed."""
    return await ui.client().request(method, f"/s/{code}", status=status)


async def visits(ui):
    return [(link["code"], link["visits"]) for link in (await ui.client().request("GET", "/api/links")).json]


@scene
async def a_campaign(ui):
    await shorten(ui, "https://example.com/guides/getting-started", alias="guide")
    await shorten(ui, "https://example.org/tickets?offer=early-bird", alias="early-bird", limit=50)
    await shorten(ui, alias="spring")
    for code in ["guide", "guide", "guide", "early-bird"]:
        await visit(ui, code, 302)
    await ui.reload()
    await ui.count("link").equals(3)


@check(critical=True)
async def shortens_from_the_page(ui):
    """The button and Enter both make a link, at the top of the list, and empty the form."""
    expect(await visits(ui), "the empty list").equals([])
    await ui.fill("url", URL)
    await ui.click("shorten")
    await ui.attr("short", "href").matches(r"s/[a-z0-9]{6}$")
    await ui.value("url").equals("")
    await ui.fill("url", "https://example.org/b")
    await ui.fill("limit", 1)
    await ui.fill("alias", "Once")
    await ui.press("Enter")
    await ui.texts("destination").equals(["https://example.org/b", URL])
    await ui.text("short").contains("Once")
    for field in ("url", "alias", "limit"):
        await ui.value(field).equals("")
    await visit(ui, "Once", 302)
    await visit(ui, "Once", 410)


@check(critical=True)
async def keeps_the_destination_exactly(ui):
    """Case, escapes, the query and the fragment reach the redirect and the page unchanged."""
    url = "https://Example.com:8443/A%2Fb/?q=a+b%20c&lt;=1&copy=2&x='y'#Top"
    code = (await shorten(ui, f"  {url} ")).json["code"]
    expect((await visit(ui, code, 302)).headers.get("location"), "the redirect").equals(url)
    await ui.reload()
    await ui.texts("destination").equals([url])


@check
async def refuses_bad_input(ui):
    """Other schemes, missing hosts, white space, and bad aliases and limits get 400. The largest of each is kept."""
    for url in ["example.com", "ftp://example.com", "https://", "http:///a", "http://:80/", "http://[", 7]:
        await shorten(ui, url, 400)
    for tail in [" sale", "\nsale", "é", "x" * (2001 - len(URL))]:
        await shorten(ui, URL + tail, 400)
    for alias in ["ab", "x" * 21, "a/b", "café"]:
        await shorten(ui, status=400, alias=alias)
    for limit in [0, -1, 1.5, 1_000_001, "many"]:
        await shorten(ui, status=400, limit=limit)
    for body in ["{", "[]", "{}"]:
        await ui.request("POST", "/api/links", content=body, headers=JSON, status=400)
    expect(await visits(ui), "the list").equals([])
    url, alias = "http://example.com/".ljust(2000, "x"), "A_b-9" * 4
    link = (await shorten(ui, url, alias=alias, limit=1_000_000)).json
    expect([link[name] for name in ("code", "url", "visits", "limit")], "the link").equals([alias, url, 0, 1_000_000])


@check(critical=True)
async def aliases_clash_in_any_case(ui):
    """A taken code is refused in any case, with a message that keeps the form, and still leads where it did."""
    await shorten(ui, alias="Sale")
    await shorten(ui, "https://example.org/", 409, alias="sALE")
    await ui.fill("url", "https://example.org/")
    await ui.fill("alias", "sale")
    await ui.click("shorten")
    await ui.text("error").is_true()
    await ui.value("url").equals("https://example.org/")
    await ui.value("alias").equals("sale")
    expect((await visit(ui, "SALE", 302)).headers.get("location"), "the redirect").equals(URL)
    made = (await shorten(ui)).json["code"].swapcase()
    await shorten(ui, status=409, alias=made)
    await visit(ui, made, 302)


@check
async def counts_only_real_visits(ui):
    """GET counts, HEAD and unknown codes do not, and counts survive a restart."""
    await shorten(ui, alias="a-b")
    await shorten(ui, alias="other")
    for code, status, method in [("a-b", 302, "GET"), ("A-B", 302, "GET"), ("a-b", 302, "HEAD"), ("a_b", 404, "GET")]:
        await visit(ui, code, status, method)
    await visit(ui, "a_b", 404, "HEAD")
    expect((await visit(ui, "other", 302, "HEAD")).headers.get("location"), "the redirect for HEAD").equals(URL)
    expect(await visits(ui), "visits").equals([("other", 0), ("a-b", 2)])
    await ui.restart_server()
    await ui.reload()
    await ui.numbers("visits").equals([0, 2])


@check
async def reuses_only_plain_links(ui):
    """A destination gets its existing link only when neither has an alias or a limit."""
    await shorten(ui, alias="abc123")
    await shorten(ui, limit=5)
    plain = (await shorten(ui)).json
    code = plain["code"]
    expect(plain["limit"], "the limit of a plain link").equals(None)
    await shorten(ui, alias="again")
    expect((await shorten(ui, f" {URL}", 200)).json["code"], "the repeated code").equals(code)
    await shorten(ui, limit=5)
    await shorten(ui, "https://example.com/SPRING")
    await ui.request("DELETE", f"/api/links/{code}", status=200)
    expect((await shorten(ui)).json["code"], "the code after deleting").differs_from(code)


@check
async def deleted_codes_stay_retired(ui):
    """A deleted link answers 410, and its alias cannot be taken again, even after a restart."""
    await shorten(ui, alias="keep")
    await shorten(ui, alias="gone")
    await ui.reload()
    await ui.focus(hook("link", containing="gone") / "delete")
    await ui.press("Enter")
    await ui.count("link").equals(1)
    await ui.restart_server()
    await visit(ui, "gone", 410, "HEAD")
    await visit(ui, "gone", 410)
    await shorten(ui, status=409, alias="GONE")
    await ui.request("DELETE", "/api/links/gone", status=404)
    await ui.request("DELETE", "/api/links/never", status=404)
    await ui.request("DELETE", "/api/links/KEEP", status=200)
    expect(await visits(ui), "the list").equals([])


@check(critical=True)
async def a_limit_holds_in_a_rush(ui):
    """Five visitors at the same instant use up exactly the limit, and no visit is lost."""
    for code, limit in [("one", 1), ("three", 3), ("five", 5)]:
        await shorten(ui, alias=code, limit=limit)
        answers = await together(*(visit(ui, code, None) for _ in range(5)))
        expect([answer.status for answer in answers], "statuses").same_items([302] * limit + [410] * (5 - limit))
        await visit(ui, code, 410, "HEAD")
    expect(await visits(ui), "visits").equals([("five", 5), ("three", 3), ("one", 1)])


@check
async def simultaneous_requests_make_one_link(ui):
    """Five requests for one alias, or for one plain destination, make one link."""
    for more, others in [({"alias": "launch"}, 409), ({}, 200)]:
        answers = await together(*(shorten(ui, status=None, **more) for _ in range(5)))
        expect([answer.status for answer in answers], "statuses").same_items([201] + [others] * 4)
    expect(len(await visits(ui)), "number of links").equals(2)
