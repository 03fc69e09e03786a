from scoring.browser.checks import check, expect, hook, scene, together

JSON = {"Content-Type": "application/json"}


def product(name):
    return hook("product", id=name)


async def order(client, status=201, **items):
    return await client.request("POST", "/api/orders", json={"items": items}, status=status)


async def cancel(client, placed, status=200):
    return await client.request("POST", f"/api/orders/{placed.json['id']}/cancel", json={}, status=status)


async def expect_stock(ui, mug, tea, teapot, sets):
    stock = (await ui.client().request("GET", "/api/stock")).json
    expect(stock, "what is available").equals({"mug": mug, "tea": tea, "teapot": teapot, "set": sets})


async def add(ui, name, quantity=1):
    """Add one, which brings its line to this quantity."""
    await ui.click(product(name) / "add")
    await ui.number(hook("line", id=name) / "quantity").equals(quantity)


@scene
async def a_second_order(ui):
    await order(ui, tea=1)
    await ui.reload()
    await add(ui, "teapot")
    await add(ui, "mug")


@check(critical=True)
async def buys_from_the_page(ui):
    """Checking out by keyboard takes the stock, empties the basket and lists the order."""
    await expect_stock(ui, 5, 4, 1, 2)
    await ui.attrs("product", "data-id").equals(["mug", "tea", "teapot", "set"])
    await add(ui, "teapot")
    await add(ui, "tea")
    await ui.number("total").equals(45.85)
    await ui.focus("checkout")
    await ui.press("Enter")
    await ui.numbers("order-total").equals([45.85])
    await ui.count("line").equals(0)
    await ui.attrs("order", "data-status").equals(["placed"])
    await ui.number("total").equals(0)
    await ui.numbers("available").equals([5, 3, 0, 2])
    await ui.enabled(product("teapot") / "add").is_false()


@check
async def the_basket_reserves_nothing(ui):
    """The basket survives a reload and holds no stock, and its total follows a removal."""
    await expect_stock(ui, 5, 4, 1, 2)
    await add(ui, "mug")
    await add(ui, "mug", 2)
    await add(ui, "set")
    await ui.reload()
    await ui.number("total").equals(54)
    await ui.numbers("available").equals([5, 4, 1, 2])
    await ui.click(hook("line", id="mug") / "remove")
    await ui.number("total").equals(33.95)
    await ui.click(hook("line", id="set") / "remove")
    await ui.number("total").equals(0)


@check(critical=True)
async def sets_share_the_stock(ui):
    """Sets and loose items draw on the same stock, also within one order."""
    await order(ui, 409, mug=2, set=2)
    await order(ui, 409, set=1, tea=4)
    await order(ui, set=1, tea=3)
    await expect_stock(ui, 3, 0, 1, 0)
    await order(ui, 409, set=1)
    await ui.reload()
    await ui.numbers("available").equals([3, 0, 1, 0])
    await ui.enabled(product("set") / "add").is_false()


@check(critical=True)
async def orders_are_all_or_nothing(ui):
    """A short or invalid line refuses the whole order, and takes nothing."""
    await order(ui, 409, mug=1, teapot=2, tea=1)
    for items in [{}, {"mug": 0}, {"mug": 1, "tea": -1}, {"mug": 1.5}, {"mug": "two"}, {"mug": 1, "vase": 1}]:
        await order(ui, 400, **items)
    for body in ["{", "[]", "{}", '{"items": ["mug"]}']:
        await ui.request("POST", "/api/orders", content=body, headers=JSON, status=400)
    await expect_stock(ui, 5, 4, 1, 2)


@check
async def totals_include_postage(ui):
    """Postage is free from exactly $50.00, in the basket and in an order. Orders are listed newest first."""
    await expect_stock(ui, 5, 4, 1, 2)
    for quantity in range(1, 5):
        await add(ui, "mug", quantity)
    await ui.number("total").equals(50)
    expect((await order(ui, mug=4)).json["total"], "total of four mugs").equals(5000)
    expect((await order(ui, teapot=1, mug=1)).json["total"], "total of a teapot and a mug").equals(5145)
    await ui.reload()
    await ui.numbers("order-total").equals([51.45, 50])


@check(critical=True)
async def the_last_item_sells_once(ui):
    """Five shoppers at the same instant get only what there is."""
    for name, winners in [("teapot", 1), ("set", 2), ("tea", 2), ("mug", 1)]:
        answers = await together(*(order(ui.client(), None, **{name: 1}) for _ in range(5)))
        expect([answer.status for answer in answers], "statuses").same_items([201] * winners + [409] * (5 - winners))
    await expect_stock(ui, 0, 0, 0, 0)


@check
async def someone_else_got_there_first(ui):
    """When stock goes while it is in the basket, checking out explains, keeps the basket and updates the shelf."""
    await expect_stock(ui, 5, 4, 1, 2)
    await add(ui, "mug")
    await add(ui, "teapot")
    await order(ui.client(), teapot=1)
    await ui.click("checkout")
    await ui.text("error").is_true()
    await ui.numbers("available").equals([5, 4, 0, 2])
    await ui.attrs("line", "data-id").same_items(["mug", "teapot"])
    await ui.count("order").equals(0)


@check
async def cancelling_restocks_once(ui):
    """Only its shopper can cancel an order, and five cancellations at once restock it once."""
    shopper, other = ui.client(), ui.client()
    placed = await order(shopper, set=1, teapot=1)
    await order(other, mug=1)
    await cancel(other, placed, 404)
    await cancel(ui.client(), placed, 404)
    await shopper.request("POST", "/api/orders/999999/cancel", json={}, status=404)
    answers = await together(*(cancel(shopper, placed, None) for _ in range(5)))
    expect([answer.status for answer in answers], "statuses").same_items([200, 409, 409, 409, 409])
    cancelled = next(answer for answer in answers if answer.ok)
    for answer, status in [(placed, "placed"), (cancelled, "cancelled")]:
        expect((answer.json["status"], answer.json["total"]), "status and total of the order").equals((status, 6300))
    await expect_stock(ui, 4, 4, 1, 2)


@check
async def stock_survives_a_restart(ui):
    """After a restart, what was sold is still sold, and its shopper can cancel it on the page."""
    await order(ui, teapot=1, set=2)
    await ui.restart_server()
    await ui.reload()
    await ui.numbers("available").equals([1, 2, 0, 0])
    await ui.click("cancel")
    await ui.attrs("order", "data-status").equals(["cancelled"])
    await ui.enabled("cancel").is_false()
    await ui.numbers("available").equals([5, 4, 1, 2])
    await expect_stock(ui, 5, 4, 1, 2)
