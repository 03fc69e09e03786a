from scoring.browser.checks import check, expect, hook, scene, together

JSON = {"Content-Type": "application/json"}


async def call(ui, user, method, path, status, body=None):
    return await ui.client().request(method, f"/api/claims{path}", headers={"X-User": user}, json=body, status=status)


async def submit(ui, user, cents, description="Train fare"):
    return (await call(ui, user, "POST", "", 201, {"description": description, "cents": cents})).json["id"]


async def decide(ui, user, claim, version, status=200, action="approve", **more):
    return await call(ui, user, "POST", f"/{claim}/{action}", status, {"version": version} | more)


async def amend(ui, user, claim, cents, status=200):
    return await call(ui, user, "PUT", f"/{claim}", status, {"description": "Amended", "cents": cents})


async def listed(ui, user, field):
    return [claim[field] for claim in (await call(ui, user, "GET", "", 200)).json]


def statuses(ui):
    return ui.attrs("claim", "data-status")


@scene(query="?as=mia")
async def a_managers_queue(ui):
    await decide(ui, "mia", await submit(ui, "ana", 4280), 1)
    await decide(ui, "mia", await submit(ui, "ana", 89000, "Conference ticket"), 1)
    await decide(ui, "mia", await submit(ui, "fay", 1850, "Taxi"), 1, action="reject", reason="No receipt")
    await submit(ui, "ana", 12999, "Monitor stand")
    await ui.reload()
    await ui.count("claim").equals(4)


@check(critical=True, query="?as=ben")
async def submits_from_the_page(ui):
    """Enter and the button submit the exact amount as the person on the page, or else Ana. A refusal shows."""
    expect(await listed(ui, "ben", "cents"), "Ben's claims").equals([])
    await ui.fill("description", "<b>Maps</b> & pens")
    await ui.fill("amount", "19.99")
    await ui.press("Enter")
    await statuses(ui).equals(["manager"])
    await ui.text("claim").contains("<b>Maps</b> & pens")
    await ui.enabled("approve").is_false()
    expect(await listed(ui, "ben", "cents"), "Ben's claims").equals([1999])
    await ui.goto("/")
    await ui.fill("description", "Tea")
    await ui.fill("amount", "4.5")
    await ui.click("submit")
    await ui.numbers("claim-amount").equals([4.5])
    expect(await listed(ui, "ana", "cents"), "Ana's claims").equals([450])
    await ui.fill("description", "  ")
    await ui.fill("amount", "5")
    await ui.click("submit")
    await ui.text("error").is_true()


@check(critical=True, query="?as=mia")
async def large_claims_go_to_finance(ui):
    """The manager's approval settles $500.00, and passes $500.01 on to finance."""
    await submit(ui, "ana", 50000)
    large = await submit(ui, "ana", 50001)
    await decide(ui, "gus", large, 1, 403)
    await ui.reload()
    await ui.click(hook("claim")[0] / "approve")
    await statuses(ui).equals(["finance", "manager"])
    await ui.focus(hook("claim")[1] / "approve")
    await ui.press("Enter")
    await statuses(ui).equals(["finance", "approved"])
    await decide(ui, "mia", large, 2, 403)
    expect((await decide(ui, "gus", large, 2)).json["status"], "the status").equals("approved")


@check(critical=True)
async def nobody_approves_their_own_claim(ui):
    """Neither a manager nor someone in finance can decide their own claim, at either step."""
    await decide(ui, "mia", await submit(ui, "mia", 100), 1, 403)
    claim = await submit(ui, "fay", 90000)
    await decide(ui, "fay", claim, 1, 403)
    await decide(ui, "mia", claim, 1)
    await decide(ui, "fay", claim, 2, 403)
    await decide(ui, "fay", claim, 2, 403, "reject", reason="Mine")
    await decide(ui, "gus", claim, 2)


@check(query="?as=fay")
async def two_approvals_need_two_people(ui):
    """A manager who is in finance cannot give the second approval too, and is not offered it."""
    claim = await submit(ui, "ben", 90000)
    await decide(ui, "fay", claim, 1)
    await decide(ui, "fay", claim, 2, 403)
    await decide(ui, "mia", await submit(ui, "ana", 90000), 1)
    await ui.reload()
    await statuses(ui).equals(["finance", "finance"])
    await ui.enabled(hook("claim")[0] / "approve").is_true()
    await ui.enabled(hook("claim")[1] / "approve").is_false()
    await decide(ui, "gus", claim, 2)
    for claimant, manager in [("mia", "gus"), ("gus", "mia")]:
        claim = await submit(ui, claimant, 90000)
        await decide(ui, manager, claim, 1)
        await decide(ui, "gus", claim, 2, 403)
        rejected = await decide(ui, "fay", claim, 2, action="reject", reason="Over budget")
        expect(rejected.json["status"], "the status after finance rejects").equals("rejected")


@check
async def people_see_only_their_part(ui):
    """After a restart, people see their own and their direct reports' claims, and finance sees all."""
    claims = {user: await submit(ui, user, 100) for user in ["ana", "ben", "mia", "fay"]}
    await ui.restart_server()
    for user, seen in [
        ("ana", "ana"),
        ("ben", "ben"),
        ("fay", "fay mia ben ana"),
        ("mia", "fay mia ana"),
        ("gus", "fay mia ben ana"),
    ]:
        expect(await listed(ui, user, "claimant"), f"claimants that {user} sees").equals(seen.split())
    await decide(ui, "mia", claims["ben"], 1, 404)
    await amend(ui, "ana", claims["ben"], 5, 404)
    await call(ui, "zed", "GET", "", 401)


@check(query="?as=mia")
async def rejecting_needs_a_reason(ui):
    """A rejection without a reason is refused. With one it shows, and cannot be overturned."""
    claim = await submit(ui, "ana", 2500)
    for reason in ["  ", "x" * 201, None]:
        await decide(ui, "mia", claim, 1, 400, "reject", reason=reason)
    await ui.reload()
    await ui.fill("reason", "No <i>receipt</i>")
    await ui.click("reject")
    await statuses(ui).equals(["rejected"])
    await ui.text("claim").contains("No <i>receipt</i>")
    await decide(ui, "mia", claim, 2, 409)
    longest = await decide(ui, "mia", await submit(ui, "ana", 100), 1, action="reject", reason=f" {'é' * 200} ")
    expect(longest.json["reason"], "the longest reason").equals("é" * 200)


@check(critical=True)
async def amending_starts_again(ui):
    """An amendment drops an approval or a rejection. Only the claimant can amend, and not once approved."""
    claim = await submit(ui, "ana", 60000)
    await decide(ui, "mia", claim, 1)
    await amend(ui, "mia", claim, 100, 403)
    expect((await amend(ui, "ana", claim, 70000)).json["status"], "the status").equals("manager")
    await decide(ui, "mia", claim, 3, action="reject", reason="Too much")
    amended = (await amend(ui, "ana", claim, 40000)).json
    wanted = {"description": "Amended", "cents": 40000, "status": "manager", "reason": None, "version": 5}
    expect({name: amended[name] for name in wanted}, "the claim").equals(wanted)
    expect((await decide(ui, "mia", claim, 5)).json["status"], "the status").equals("approved")
    await amend(ui, "ana", claim, 49000, 409)


@check(query="?as=mia")
async def a_stale_page_cannot_approve(ui):
    """The page does not update itself. Approving a claim that was raised shows a message and the new amount."""
    claim = await submit(ui, "ana", 4000)
    await ui.reload()
    await ui.number("claim-amount").equals(40)
    await amend(ui, "ana", claim, 40000)
    await ui.advance(2500)  # Long enough for a page that polls to give itself away.
    await ui.number("claim-amount").equals(40)
    await ui.click("approve")
    await ui.number("claim-amount").equals(400)
    await statuses(ui).equals(["manager"])
    await ui.text("error").is_true()
    await ui.advance(1000)  # Sooner, a page may take it for a double click.
    await ui.click("approve")
    await statuses(ui).equals(["approved"])


@check
async def refuses_bad_claims(ui):
    """Amounts out of range or not in whole cents, and bad descriptions, get 400. Those at the limits are accepted."""
    for description, cents in [("Taxi", 0), ("Taxi", -5), ("Taxi", 1000001), ("Taxi", 9.5), (" ", 5), ("x" * 81, 5)]:
        await call(ui, "ana", "POST", "", 400, {"description": description, "cents": cents})
    for body in ["{", "[]", "{}"]:
        await ui.request("POST", "/api/claims", content=body, headers=JSON | {"X-User": "ana"}, status=400)
    await amend(ui, "ana", await submit(ui, "ana", 1000000), 0, 400)
    expect(await listed(ui, "ana", "cents"), "Ana's claims").equals([1000000])
    claim = (await call(ui, "ana", "POST", "", 201, {"description": f" {'é' * 80} ", "cents": 1})).json
    wanted = {"claimant": "ana", "description": "é" * 80, "cents": 1, "status": "manager", "reason": None, "version": 1}
    expect({name: claim[name] for name in wanted}, "the new claim").equals(wanted)


@check
async def the_first_refusal_is_given(ui):
    """Where several refusals apply, their order is 401, 404, 409, 403 and 400."""
    claim = await submit(ui, "ana", 100)
    await ui.request("GET", "/api/claims", status=401)
    await call(ui, "zed", "POST", "", 401, {})
    await decide(ui, "zed", 999999, 1, 401)
    await decide(ui, "gus", 999999, 1, 404)
    for user, version, status in [("ben", 2, 404), ("gus", 2, 409), ("mia", 2, 409), ("gus", 1, 403)]:
        await decide(ui, user, claim, version, status, "reject", reason="")
    await amend(ui, "mia", claim, 0, 403)
    await decide(ui, "mia", claim, 1)
    await decide(ui, "ana", claim, 2, 409)
    await amend(ui, "mia", claim, 0, 409)


@check
async def simultaneous_decisions(ui):
    """Of approvals and rejections at the same instant, exactly one holds."""
    for _ in range(3):
        claim = await submit(ui, "ana", 100)
        actions = ["approve", "reject"] * 2
        answers = await together(*(decide(ui, "mia", claim, 1, None, action, reason="No") for action in actions))
        expect([answer.status for answer in answers], "statuses").same_items([200, 409, 409, 409])
        outcome = next(answer.json["status"] for answer in answers if answer.ok)
        expect((await listed(ui, "ana", "status"))[0], "the stored status").equals(outcome)
