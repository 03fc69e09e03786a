from scoring.browser.checks import check, expect, hook, scene


def sharer(item, seat):
    return hook("item")[item] / hook("sharer", seat=seat)


async def pays(ui, *amounts):
    shares = dict(zip(await ui.attrs("share", "data-seat"), await ui.numbers("share"), strict=True))
    expect(shares, "shares").equals(dict(zip("ABCD", amounts, strict=True)))


async def add(ui, price):
    await ui.fill("price", price)
    await ui.press("Enter")


@scene(query="?items=18.50:A,24:BC,16.90:D,31:ABCD")
async def dinner(ui):
    await ui.fill("tip", 12.5)


@check(critical=True)
async def adds_exact_prices(ui):
    """Prices that floats hold badly are added exactly and shared by all, and amounts have commas and cents."""
    for name in ["voucher", "tip"]:
        await ui.value(name).map(float).equals(0)
    await ui.text("total").equals("$0.00")
    await add(ui, "19.99")
    await ui.value("price").equals("")
    await ui.fill("price", "1200.1")
    await ui.click("add")
    await ui.text("total").equals("$1,220.09")
    await pays(ui, 305.03, 305.02, 305.02, 305.02)
    await add(ui, "4000")
    await ui.fill("tip", "20.25")
    for name, amount in {"subtotal": "$5,220.09", "tip-amount": "$1,057.07", "total": "$6,277.16"}.items():
        await ui.text(name).equals(amount)
    await ui.texts("share").equals(["$1,569.29"] * 4)


@check
async def refuses_bad_prices(ui):
    """Zero, negatives, three decimals and trailing letters stay in the field, with an error until an item is added."""
    for price in ["0.00", "-4", "1.005", "12abc", "1e2"]:
        await add(ui, price)
        await ui.count("item").equals(0)
        await ui.value("price").equals(price)
        await ui.text("error").is_true()
    await ui.fill("price", "5")
    await ui.text("error").is_true()
    await add(ui, "4")
    await ui.count("item").equals(1)
    await ui.text("error").equals("")


@check(critical=True, query="?items=20:DCB")
async def ties_go_to_the_earlier_seat(ui):
    """Two spare cents go to the first two sharers, and none to a seat that had nothing."""
    await pays(ui, 0, 6.67, 6.67, 6.66)


@check(query="?items=10:ABC,10:ABC,10:ABC,0.01:CD,0.01:CD")
async def items_are_not_rounded(ui):
    """Fractions of a cent add up across items before anything is rounded."""
    await pays(ui, 10, 10, 10.01, 0.01)


@check(critical=True, query="?items=10:A,20:B,40:C")
async def spare_cents_follow_the_fractions(ui):
    """Of 1.428…, 2.857… and 5.714…, the first two round up; of a tenth of that, only the second."""
    await ui.fill("voucher", 60)
    await pays(ui, 1.43, 2.86, 5.71, 0)
    await ui.fill("voucher", 69)
    await pays(ui, 0.14, 0.29, 0.57, 0)


@check(query="?items=1:A,10:ABD,1000:D")
async def unequal_shares_can_tie(ui):
    """Three different shares each lose exactly a third of a cent, so the first gets the spare one."""
    await pays(ui, 4.34, 3.33, 0, 1003.33)


@check(query="?items=8.04:AB")
async def half_a_cent_goes_up(ui):
    """12.5% of $8.04 is $1.005, which becomes $1.01."""
    await ui.fill("tip", "12.5")
    await ui.number("tip-amount").equals(1.01)
    await pays(ui, 4.53, 4.52, 0, 0)
    await ui.fill("tip", "")
    await ui.number("total").equals(8.04)


@check(query="?items=30:A,10:B")
async def voucher_comes_before_the_tip(ui):
    """The tip is on what the voucher leaves, which is never below zero."""
    await ui.fill("tip", 10)
    await ui.fill("voucher", 20)
    await ui.number("subtotal").equals(40)
    await pays(ui, 16.5, 5.5, 0, 0)
    await ui.fill("voucher", 55)
    await ui.text("total").equals("$0.00")
    await pays(ui, 0, 0, 0, 0)
    await ui.fill("voucher", "0.29")
    await ui.number("total").equals(43.68)
    await ui.fill("voucher", "")
    await ui.number("total").equals(44)


@check(query="?items=9:A,6:BC")
async def unshared_items_are_left_out(ui):
    """Unticking the last sharer by keyboard drops the item with a warning, and ticking brings it back."""
    await ui.focus(sharer(0, "A"))
    await ui.press("Space")
    await ui.text("warning").is_true()
    await ui.number("subtotal").equals(6)
    await ui.number("total").equals(6)
    await pays(ui, 0, 3, 3, 0)
    await ui.press("Space")
    await ui.text("warning").equals("")
    await pays(ui, 9, 3, 3, 0)
    await ui.press("Space")
    await ui.click(hook("item")[0] / "remove")
    await ui.text("warning").equals("")


@check(query="?items=5:A,5:B,5:C")
async def removes_the_right_item(ui):
    """Of items with one price, the chosen one goes, the rest can still be changed, and a new one comes last."""
    await ui.click(hook("item")[1] / "remove")
    await ui.click(sharer(1, "D"))
    await pays(ui, 5, 0, 2.5, 2.5)
    await add(ui, "8")
    for item, sharers in enumerate(["A", "CD", "ABCD"]):
        ticked = [seat for seat in "ABCD" if await ui.checked(sharer(item, seat))]
        expect("".join(ticked), f"seats ticked on item {item + 1}").equals(sharers)
