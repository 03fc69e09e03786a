from scoring.browser.checks import check, expect, hook, numbers_in, scene, together

# Time moves through the rehearsal clock, and every margin is a quarter of an hour or more.
LIVE = 5  # Seconds for a page that polls about once a second.
JSON = {"Content-Type": "application/json"}


async def offer(ui, start=50, minutes=600, title="Quilt", **more):
    body = {"title": title, "start": start, "minutes": minutes} | more
    return (await ui.client().request("POST", "/api/lots", json=body, status=201)).json["id"]


async def bid(ui, lot, bidder, maximum, status=200):
    body = {"bidder": bidder, "maximum": maximum}
    return await ui.client().request("POST", f"/api/lots/{lot}/bids", json=body, status=status)


async def expect_bid(ui, lot, bidder, maximum, leader, price):
    seen = (await bid(ui, lot, bidder, maximum)).json
    expect((seen["leader"], seen["price"]), f"leader and price after {bidder} bids {maximum}").equals((leader, price))


async def skip(ui, minutes):
    await ui.client().request("POST", "/api/clock", json={"minutes": minutes}, status=200)


async def lots(ui, field):
    return [lot[field] for lot in (await ui.client().request("GET", "/api/lots")).json]


@scene
async def three_lots(ui):
    quilt = await offer(ui, title="Patchwork quilt")
    await bid(ui, quilt, "Ana", 200)
    await bid(ui, quilt, "Ben", 130)
    await offer(ui, 300, 240, "A weekend on a canal boat")
    await bid(ui, await offer(ui, 25, 30, "A year of sourdough"), "Cy", 40)
    await skip(ui, 90)
    await ui.reload()
    await ui.count("lot").equals(3)
    await ui.fill("bidder", "Ben")


@check(critical=True)
async def bids_from_the_page(ui):
    """Enter and the button bid on the right lot, and a low bid gets a message. Names and titles stay text."""
    await offer(ui)
    await offer(ui, 80, title="<b>Vase</b>")
    await ui.reload()
    vase = hook("lot", containing="<b>Vase</b>")
    await ui.fill("bidder", "<i>Ana</i>")
    await ui.fill(vase / "maximum", 200)
    await ui.press("Enter")
    await ui.text(vase / "leader").contains("<i>Ana</i>")
    await ui.numbers("price").equals([50, 80])
    await ui.numbers("minimum").equals([50, 85])
    await ui.fill(hook("lot")[0] / "maximum", 60)
    await ui.click(hook("lot")[0] / "bid")
    await ui.text(hook("lot")[0] / "leader").contains("<i>Ana</i>")
    await ui.fill(vase / "maximum", 150)
    await ui.click(vase / "bid")
    await ui.text("error").is_true()


@check(critical=True)
async def the_higher_maximum_leads(ui):
    """The leader is bid up only as needed, keeps a tie, and never pays more than their maximum."""
    lot = await offer(ui, 20)
    await bid(ui, lot, "Ana", 19, 409)
    await expect_bid(ui, lot, "Ana", 60, "Ana", 20)
    await expect_bid(ui, lot, "Ben", 31, "Ana", 36)
    await expect_bid(ui, lot, "Ben", 60, "Ana", 60)
    await expect_bid(ui, lot, "Cy", 80, "Cy", 65)
    await expect_bid(ui, lot, "Ben", 82, "Ben", 82)


@check
async def steps_follow_the_amount(ui):
    """The step changes at exactly $100 and $500, and comes from the lower maximum."""
    lot = await offer(ui, 99)
    await bid(ui, lot, "Ana", 900)
    await bid(ui, lot, "Ben", 103, 409)
    await expect_bid(ui, lot, "Ben", 104, "Ana", 114)
    await expect_bid(ui, lot, "Ben", 500, "Ana", 525)
    await bid(ui, lot, "Ben", 549, 409)
    for start in (100, 499):
        await bid(ui, await offer(ui, start), "Ana", start)
    expect(await lots(ui, "minimum"), "minimums").equals([550, 110, 509])


@check
async def leaders_do_not_outbid_themselves(ui):
    """Raising one's own maximum, even by a dollar, leaves the price and counts later. Names differ by case."""
    lot = await offer(ui)
    await bid(ui, lot, "Ana", 50)
    await expect_bid(ui, lot, "Ana", 51, "Ana", 50)
    await expect_bid(ui, lot, " Ana ", 90, "Ana", 50)
    for maximum in (90, 70):
        await bid(ui, lot, "Ana", maximum, 409)
    await expect_bid(ui, lot, "Ben", 88, "Ana", 90)
    await expect_bid(ui, lot, "ana", 200, "ana", 95)


@check
async def refuses_bad_lots(ui):
    """A bad title, price, reserve or length gets 400, and the largest of each is accepted."""
    good = {"title": "é" * 80, "start": 10_000_000, "minutes": 100_000, "reserve": 10_000_000}
    bad = {
        "title": ["", "x" * 81, 7, None],
        "start": [0, 10_000_001, 1.5, "lots", None],
        "minutes": [0, 100_001, 1.5, None],
        "reserve": [-1, 10_000_001, 1.5],
    }
    client = ui.client()
    for field, values in bad.items():
        for value in values:
            await client.request("POST", "/api/lots", json=good | {field: value}, status=400)
    for body in ["{", "[]", "{}"]:
        await client.request("POST", "/api/lots", content=body, headers=JSON, status=400)
    lot = (await client.request("POST", "/api/lots", json=good, status=201)).json
    wanted = {"price": 10_000_000, "leader": None, "minimum": 10_000_000, "minutes_left": 100_000, "status": "open"}
    expect({field: lot[field] for field in wanted}, "the new lot").equals(wanted)
    expect(await lots(ui, "title"), "titles").equals([good["title"]])


@check
async def refuses_bad_bids(ui):
    """A bad name, maximum or move of the clock gets 400, and an unknown lot 404. None changes anything."""
    lot = await offer(ui, 1)
    await bid(ui, 999999, "Ana", 60, 404)
    for bidder in [" ", "x" * 21, 7, None]:
        await bid(ui, lot, bidder, 60, 400)
    for maximum in [-5, 10_000_001, 60.5, "lots", None]:
        await bid(ui, lot, "Ana", maximum, 400)
    for path in [f"/api/lots/{lot}/bids", "/api/clock"]:
        for body in ["{", "[]", '{"minutes": "soon"}']:
            await ui.client().request("POST", path, content=body, headers=JSON, status=400)
    await expect_bid(ui, lot, f" {'é' * 20} ", 10_000_000, "é" * 20, 1)


@check
async def reserves_lift_the_price(ui):
    """The price rises to the reserve when a first bid, a challenge or the leader's own raise reaches it."""
    first, second, third = [await offer(ui, reserve=200) for _ in range(3)]
    await expect_bid(ui, first, "Ana", 300, "Ana", 200)
    await expect_bid(ui, first, "Ben", 250, "Ana", 260)
    await expect_bid(ui, second, "Ana", 199, "Ana", 50)
    await expect_bid(ui, second, "Ana", 200, "Ana", 200)
    await bid(ui, third, "Ana", 60)
    await expect_bid(ui, third, "Ben", 400, "Ben", 200)


@check(critical=True)
async def late_bids_extend(ui):
    """Only a late, accepted challenge or first bid moves the end, to an hour after it, and can do so again."""
    lot = await offer(ui, minutes=300)
    expect((await bid(ui, lot, "Ana", 200)).json["minutes_left"], "minutes after an early bid").between(285, 300)
    await skip(ui, 275)
    await bid(ui, lot, "Ben", 51, 409)
    expect((await bid(ui, lot, "Ana", 300)).json["minutes_left"], "minutes after the leader's raise").between(10, 25)
    for maximum in (60, 70):
        expect((await bid(ui, lot, "Ben", maximum)).json["minutes_left"], "minutes after a late bid").between(45, 61)
        await skip(ui, 40)
    await skip(ui, 35)
    expect(await lots(ui, "status"), "the status").equals(["sold"])
    first = await bid(ui, await offer(ui, minutes=20), "Ana", 50)
    expect(first.json["minutes_left"], "minutes after a late first bid").between(45, 61)


@check(critical=True)
async def lots_end(ui):
    """An open page shows lots end, sold only with a bid that reached any reserve. A restart does not reopen them."""
    plain, reserved, _ = await offer(ui), await offer(ui, reserve=200), await offer(ui)
    await bid(ui, plain, "Ana", 60)
    await bid(ui, reserved, "Ana", 199)
    await bid(ui, await offer(ui, reserve=200), "Ana", 200)
    await ui.reload()
    await ui.attrs("lot", "data-status").equals(["open"] * 4)
    await skip(ui, 615)
    await ui.attrs("lot", "data-status").within(LIVE).equals(["sold", "unsold", "unsold", "sold"])
    await ui.enabled("bid").is_false()
    await ui.restart_server()
    await bid(ui, plain, "Ben", 500, 409)
    expect(await lots(ui, "minutes_left"), "minutes left").equals([0] * 4)
    expect(await lots(ui, "leader"), "leaders").equals(["Ana", "Ana", None, "Ana"])


@check
async def updates_leave_typing_alone(ui):
    """A rival's bid and a new lot appear live while a half-typed maximum keeps its text and the focus."""
    lot = await offer(ui)
    await bid(ui, lot, "Ana", 60)
    await ui.reload()
    await ui.fill("maximum", 12)
    await bid(ui, lot, "Cy", 90)
    await ui.number("price").within(LIVE).equals(65)
    await ui.text("leader").contains("Cy")
    await offer(ui, 30)
    await ui.numbers("price").within(LIVE).equals([65, 30])
    await ui.press("0")
    await ui.value("maximum").equals("120")


@check
async def maximums_stay_secret(ui):
    """Neither the list, the page nor any answer to a bid holds the leader's maximum or the reserve."""
    lot = await offer(ui, reserve=8765432)
    bids = [("Ana", 7654321, 200), ("Ben", 60, 200), ("Ben", 61, 409), ("Ana", 100, 409)]
    answers = [await bid(ui, lot, *one) for one in bids]
    for answer in [*answers, await ui.request("GET", "/api/lots"), await ui.request("GET", "/")]:
        expect(numbers_in(answer.text), "numbers in the answer").lacks(7654321, 8765432)
    await ui.reload()
    await ui.number("price").equals(65)
    await ui.text("lot").map(numbers_in).lacks(7654321, 8765432)


@check
async def simultaneous_bids(ui):
    """Of five equal opening bids one is accepted, and five different ones end the same in any order."""
    lot = await offer(ui)
    answers = await together(*(bid(ui, lot, name, 50, None) for name in "ABCDE"))
    expect([answer.status for answer in answers], "statuses").same_items([200, 409, 409, 409, 409])
    await together(*(bid(ui, lot, f"Bidder {rank}", rank * 1000, None) for rank in (3, 5, 1, 4, 2)))
    expect(await lots(ui, "leader") + await lots(ui, "price"), "leader and price").equals(["Bidder 5", 4025])
