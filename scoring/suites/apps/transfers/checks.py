from itertools import count

from scoring.browser.checks import check, expect, hook, scene, together

KEYS = count()
JSON = {"Content-Type": "application/json"}


async def post(ui, path, body, status, key=None):
    headers = {"Idempotency-Key": key or f"key-{next(KEYS)}"}
    return await ui.client().request("POST", f"/api/transfers{path}", json=body, headers=headers, status=status)


async def pay(ui, payer, payee, cents, status=201, key=None):
    return await post(ui, "", {"from": payer, "to": payee, "cents": cents}, status, key)


async def refund(ui, transfer, cents, status=201, key=None):
    return await post(ui, f"/{transfer.json['id']}/refunds", {"cents": cents}, status, key)


async def expect_balances(ui, general, events, travel):
    balances = (await ui.client().request("GET", "/api/balances")).json
    expect(balances, "the balances").equals({"general": general, "events": events, "travel": travel})


async def enter(ui, payer, payee, amount):
    await ui.advance(1000)  # A page may take a quicker payment for part of a double click.
    await ui.select("from", payer)
    await ui.select("to", payee)
    await ui.fill("amount", amount)


@scene
async def a_few_transfers(ui):
    await refund(ui, await pay(ui, "general", "travel", 18000), 3525)
    await pay(ui, "events", "general", 4200)
    await ui.reload()
    await ui.count("transfer").equals(3)


@check(critical=True)
async def pays_from_the_page(ui):
    """Enter moves the exact amount and empties the field. An overdraft gets a message, and a third decimal pays nothing."""
    await expect_balances(ui, 50000, 12050, 0)
    await enter(ui, "events", "travel", "19.99")
    await ui.press("Enter")
    await ui.numbers("balance").equals([500, 100.51, 19.99])
    await ui.value("amount").equals("")
    await enter(ui, "events", "travel", "100.52")
    await ui.click("pay")
    await ui.text("error").is_true()
    await expect_balances(ui, 50000, 10051, 1999)
    await enter(ui, "general", "travel", "1.005")
    await ui.click("pay")
    await enter(ui, "general", "travel", "4.5")
    await ui.click("pay")
    await ui.numbers("transfer-amount").equals([4.5, 19.99])


@check(critical=True)
async def a_double_click_pays_once(ui):
    """A double click makes one payment, and typing it again makes a second."""
    await expect_balances(ui, 50000, 12050, 0)
    await enter(ui, "general", "travel", "25")
    await ui.double_click("pay")
    await ui.value("amount").equals("")
    await ui.numbers("transfer-amount").equals([25])
    await enter(ui, "general", "travel", "25")
    await ui.click("pay")
    await ui.value("amount").equals("")
    await ui.numbers("transfer-amount").equals([25, 25])
    await expect_balances(ui, 45000, 12050, 5000)


@check(critical=True)
async def never_overdraws(ui):
    """A fund can be emptied to the cent and no further, and invalid transfers get 400."""
    await pay(ui, "events", "travel", 12051, 409)
    for payee, cents in [
        ("travel", 0),
        ("travel", -5),
        ("travel", 1.5),
        ("events", 5),
        ("party", 5),
        ("travel", "lots"),
    ]:
        await pay(ui, "events", payee, cents, 400)
    await pay(ui, "party", "events", 5, 400)
    for body in ["{", "[]", "{}"]:
        await ui.request("POST", "/api/transfers", content=body, headers=JSON | {"Idempotency-Key": "k"}, status=400)
    await ui.request("POST", "/api/transfers", json={"from": "events", "to": "travel", "cents": 5}, status=400)
    paid = (await pay(ui, "events", "travel", 12050, key="k")).json
    wanted = {"from": "events", "to": "travel", "cents": 12050, "refund_of": None}
    expect({name: paid[name] for name in wanted}, "the transfer").equals(wanted)
    await expect_balances(ui, 50000, 0, 12050)


@check(critical=True)
async def a_retry_moves_nothing(ui):
    """A retry gets the original transfer, after a restart or a refund, from an empty fund and laid out differently."""
    first = await pay(ui, "events", "travel", 12050, key="once")
    await ui.restart_server()
    body, headers = '{ "cents" : 12050,\n "to": "travel", "from": "events" }', JSON | {"Idempotency-Key": "once"}
    again = await ui.request("POST", "/api/transfers", content=body, headers=headers, status=200)
    expect(again.json["id"], "id of the retried transfer").equals(first.json["id"])
    await expect_balances(ui, 50000, 0, 12050)
    refunds = [await refund(ui, first, 12050, status, "back") for status in (201, 200)]
    expect(refunds[1].json["id"], "id of the retried refund").equals(refunds[0].json["id"])
    await pay(ui, "events", "travel", 12050, 200, "once")
    await expect_balances(ui, 50000, 12050, 0)


@check
async def a_key_belongs_to_one_request(ui):
    """A refusal leaves its key free, and a used key is refused for another amount, fund or path."""
    await pay(ui, "travel", "events", 100, 409, "a")
    first = await pay(ui, "general", "travel", 500)
    second = await pay(ui, "travel", "events", 100, 201, "a")
    await pay(ui, "travel", "events", 101, 422, "a")
    await pay(ui, "travel", "general", 100, 422, "a")
    await refund(ui, first, 100, 422, "a")
    await refund(ui, first, 50, 201, "b")
    await refund(ui, first, 50, 200, "b")
    await refund(ui, second, 50, 422, "b")
    await expect_balances(ui, 49550, 12150, 350)


@check
async def simultaneous_retries_pay_once(ui):
    """Five copies of one request at the same instant all get the one transfer."""
    for key in "abc":
        answers = await together(*(pay(ui, "general", "travel", 1000, None, key) for _ in range(5)))
        expect([answer.status for answer in answers], "statuses").same_items([201, 200, 200, 200, 200])
        expect(len({answer.json["id"] for answer in answers}), "number of different ids").equals(1)
    await expect_balances(ui, 47000, 12050, 3000)


@check(critical=True)
async def simultaneous_payments_cannot_overdraw(ui):
    """Of five payments, or five refunds, at the same instant, only those that fit go through."""
    payments = await together(*(pay(ui, "general", "events", 30000, None) for _ in range(5)))
    expect([answer.status for answer in payments], "statuses of payments").same_items([201, 409, 409, 409, 409])
    paid = next(answer for answer in payments if answer.ok)
    refunds = await together(*(refund(ui, paid, 10001, None) for _ in range(5)))
    expect([answer.status for answer in refunds], "statuses of refunds").same_items([201, 201, 409, 409, 409])
    await expect_balances(ui, 40002, 22048, 0)


@check
async def refunds_stop_at_the_amount(ui):
    """Refunds cannot pass the amount, overdraw the fund that pays them, or be refunded. Bad ones get 400 or 404."""
    paid = await pay(ui, "general", "events", 1000)
    part = await refund(ui, paid, 600)
    wanted = {"from": "events", "to": "general", "cents": 600, "refund_of": paid.json["id"]}
    expect({name: part.json[name] for name in wanted}, "the refund").equals(wanted)
    await refund(ui, paid, 401, 409)
    await refund(ui, part, 100, 409)
    for cents in [-1, 0, 1.5, None]:
        await refund(ui, paid, cents, 400)
    await ui.request("POST", f"/api/transfers/{paid.json['id']}/refunds", json={"cents": 1}, status=400)
    await post(ui, "/999999/refunds", {"cents": 1}, 404)
    await pay(ui, "events", "travel", 12400)
    await refund(ui, paid, 400, 409)
    await ui.reload()
    await ui.numbers("transfer-amount").equals([124, 6, 10])
    await ui.click(hook("transfer")[2] / "refund")
    await expect_balances(ui, 49600, 50, 12400)


@check
async def the_page_refunds_what_is_left(ui):
    """The button, pressed by keyboard, refunds the rest of a partly refunded transfer, and is then spent."""
    await refund(ui, await pay(ui, "general", "events", 5000), 1250)
    await ui.reload()
    await ui.focus(hook("transfer")[1] / "refund")
    await ui.press("Enter")
    await ui.numbers("transfer-amount").equals([37.5, 12.5, 50])
    await ui.numbers("balance").equals([500, 120.5, 0])
    for index in range(3):
        await ui.enabled(hook("transfer")[index] / "refund").is_false()


@check
async def statements_keep_a_running_balance(ui):
    """A statement has only its fund's transfers, signed, with the balance after each."""
    paid = await pay(ui, "general", "events", 1000)
    await pay(ui, "general", "travel", 700)
    await pay(ui, "events", "travel", 99999, 409)
    spent = await pay(ui, "events", "travel", 50)
    refunded = await refund(ui, paid, 300)
    statement = (await ui.request("GET", "/api/funds/events/statement")).json
    lines = [(line["change"], line["balance"]) for line in statement]
    expect(lines, "changes and balances").equals([(1000, 13050), (-50, 13000), (-300, 12700)])
    expect([line["id"] for line in statement], "ids").equals([one.json["id"] for one in (paid, spent, refunded)])
