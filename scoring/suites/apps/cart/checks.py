from scoring.browser.checks import check, hook, scene


def product(name):
    return hook("product", id=name)


def quantity(name):
    return hook("line", id=name) / "quantity"


async def add(ui, *names):
    for name in names:
        await ui.click_if_visible(product(name) / "add")


async def set_quantity(ui, name, value, key="Enter"):
    await ui.fill(quantity(name), value)
    await ui.press(key)


async def apply(ui, *codes):
    for code in codes:
        await ui.fill("code", code)
        await ui.press("Enter")


async def amounts(ui, **wanted):
    for name, amount in wanted.items():
        await ui.number(name).equals(amount)


async def available(ui, **wanted):
    for name, count in wanted.items():
        await ui.number(product(name) / "available").equals(count)


@scene(query="?cart=beans:2,filters:3")
async def with_a_coupon(ui):
    await apply(ui, "TEN")


@check(critical=True)
async def adds_up_to_the_stock(ui):
    """Adding merges into one line and stops when the stock is used up."""
    await add(ui, "grinder", "beans", "grinder", "grinder")
    await ui.count("line").equals(2)
    await available(ui, grinder=0, beans=4)
    await amounts(ui, subtotal=122.5, shipping=0, total=122.5)


@check(critical=True, query="?cart=filters:3")
async def kits_share_the_stock(ui):
    """Kits and their parts limit each other."""
    await available(ui, kit=2)
    await add(ui, "kit", "kit", "kit", "beans")
    await available(ui, kit=0, beans=2, filters=1)
    await set_quantity(ui, "beans", 9)
    await ui.value(quantity("beans")).equals("3")


@check(query="?cart=beans:2,kit:1")
async def typed_quantities(ui):
    """A bad quantity is put back, a large one is cut to the stock, and zero removes the line."""
    for wrong in ["1.5", "-1", ""]:
        await set_quantity(ui, "beans", wrong)
        await ui.value(quantity("beans")).equals("2")
    await set_quantity(ui, "kit", 7, key="Tab")
    await ui.value(quantity("kit")).equals("3")
    await set_quantity(ui, "beans", 0)
    await ui.attrs("line", "data-id").equals(["kit"])


@check(query="?cart=filters:5,kit:1")
async def every_third_pack_is_free(ui):
    """Five packs and six both cost as much as four; those in kits do not count."""
    price = hook("line", id="filters") / "line-total"
    await ui.number(price).equals(17.4)
    await add(ui, "filters")
    await ui.value(quantity("filters")).equals("6")
    await amounts(ui, subtotal=36.4, total=42.4)


@check(critical=True, query="?cart=grinder:2")
async def fixed_comes_off_first(ui):
    """The percentage is of what the five dollars leave, even if it was entered first."""
    await apply(ui, " ten ", "Five")
    await amounts(ui, discount=15.5, total=94.5)
    await ui.click(hook("coupon", code="FIVE") / "remove-coupon")
    await amounts(ui, discount=11)


@check(query="?cart=beans:4")
async def threshold_counts_after_coupons(ui):
    """Exactly $50 ships free, until a coupon takes it below."""
    await amounts(ui, shipping=0)
    await apply(ui, "TEN")
    await amounts(ui, shipping=6, missing=5, total=51)


@check(query="?cart=gift:2")
async def gift_cards_are_not_goods(ui):
    """Gift cards need no shipping, get no discount and help to reach no threshold."""
    await apply(ui, "TEN", "FIVE")
    await amounts(ui, discount=0, shipping=0, total=50)
    await add(ui, "beans")
    await amounts(ui, discount=1.25, missing=38.75, total=67.25)


@check(query="?cart=beans:2,filters:2")
async def a_coupon_waits_for_its_minimum(ui):
    """FIVE is judged before coupons, rests below $30 and wakes above it."""
    five = hook("coupon", code="FIVE")
    await apply(ui, "FIVE", "TEN")
    await amounts(ui, discount=7.87)
    await set_quantity(ui, "filters", 1)
    await ui.attr(five, "data-active").equals("false")
    await amounts(ui, discount=2.94, total=32.41)
    await add(ui, "beans")
    await ui.attr(five, "data-active").equals("true")


@check(query="?cart=beans:1")
async def codes_are_checked(ui):
    """Unknown, repeated and clashing codes are refused, whichever came first."""
    await apply(ui, "TEN", "ten", "constructor", "STAFF")
    await ui.attrs("coupon", "data-code").equals(["TEN"])
    await ui.text("message").is_true()
    await ui.click("remove-coupon")
    await apply(ui, "STAFF")
    await ui.text("message").equals("")
    await apply(ui, "FIVE")
    await ui.attrs("coupon", "data-code").equals(["STAFF"])
    await amounts(ui, discount=3.13)
