from scoring.browser.checks import check, expect, hook, numbers_in, scene
from scoring.browser.sequences import Rules, play_against

CENTS = {"beans": 1250, "filters": 435, "grinder": 5500, "kit": 1900, "gift": 2500}
PERCENT = {"FIVE": 0, "TEN": 10, "STAFF": 25}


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


class Cart(Rules):
    """The brief's rules. The last line is never removed, since an empty cart need not show sums or coupons."""

    def __init__(self):
        self.counts, self.coupons = dict.fromkeys(CENTS, 0) | {"filters": 2}, set()

    def available(self):
        counts = self.counts
        beans, filters = 5 - counts["beans"] - counts["kit"], 8 - counts["filters"] - 2 * counts["kit"]
        others = {"grinder": 2 - counts["grinder"], "gift": 3 - counts["gift"]}
        return {"beans": beans, "filters": filters, "kit": min(beans, filters // 2), **others}

    def lines(self):
        paid = self.counts | {"filters": self.counts["filters"] - self.counts["filters"] // 3}
        return {name: count * CENTS[name] for name, count in paid.items() if count}

    def sums(self):
        subtotal = sum(self.lines().values())
        goods = subtotal - self.lines().get("gift", 0)
        fixed = 500 if "FIVE" in self.coupons and goods >= 3000 else 0
        discount = fixed + ((goods - fixed) * sum(PERCENT[code] for code in self.coupons) + 50) // 100
        missing = max(5000 - goods + discount, 0) if goods else 0
        shipping = 600 if missing else 0
        total = subtotal - discount + shipping
        return {"subtotal": subtotal, "discount": discount, "shipping": shipping, "total": total, "missing": missing}

    def steps(self, random):
        while True:
            yield f"add {random.choice(list(CENTS))}"
            yield f"type {random.choice(list(self.lines()))} {random.choice('00139')}"
            code = random.choice(list(PERCENT))
            yield f"remove {code}" if code in self.coupons else f"apply {code}"

    async def open(self, ui):
        await ui.goto("?cart=filters:2")

    async def take(self, ui, step):
        match step.split():
            case ["add", name]:
                await add(ui, name)
                self.counts[name] += min(self.available()[name], 1)
            case ["type", name, count] if self.counts[name] and (int(count) or len(self.lines()) > 1):
                await set_quantity(ui, name, count)
                self.counts[name] = min(int(count), self.counts[name] + self.available()[name])
            case ["apply", code]:
                await apply(ui, code)
                refused = code in self.coupons or bool(self.coupons and "STAFF" in {code, *self.coupons})
                await ui.text("message").map(bool, "whether a message shows").equals(refused)
                if not refused:
                    self.coupons.add(code)
            case ["remove", code] if code in self.coupons:
                await ui.click(hook("coupon", code=code) / "remove-coupon")
                self.coupons.remove(code)

    async def expect_shown(self, ui):
        products, lines = await ui.attrs("product", "data-id"), await ui.attrs("line", "data-id")
        expect(lines, "lines").same_items(self.lines())
        await ui.numbers("available").equals([self.available()[name] for name in products])
        await ui.values("quantity").equals([str(self.counts[name]) for name in lines])
        await ui.numbers("line-total").equals([self.lines()[name] / 100 for name in lines])
        await ui.attrs("coupon", "data-code").same_items(self.coupons)
        sums = {name: cents / 100 for name, cents in self.sums().items()}
        await ui.text("missing").map(lambda text: (numbers_in(text) or [0])[0]).equals(sums.pop("missing"))
        await amounts(ui, **sums)


@scene(query="?cart=beans:2,filters:3")
async def with_a_coupon(ui):
    await apply(ui, "TEN")


@check(critical=True)
async def adds_up_to_the_stock(ui):
    """Adding merges into one line and stops when the stock is used up."""
    await available(ui, beans=5, filters=8, grinder=2, kit=4, gift=3)
    await ui.count("line").equals(0)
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
    """A quantity waits for Enter. A bad one is put back, a large one is cut to the stock, and zero removes."""
    await ui.fill(quantity("beans"), 1)
    await amounts(ui, subtotal=44)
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
    """FIVE is judged before coupons, visibly rests below $30 and wakes above it."""
    five = hook("coupon", code="FIVE")
    await apply(ui, "FIVE", "TEN")
    await amounts(ui, discount=7.87)
    active = await ui.look(five), await ui.text(five)
    await set_quantity(ui, "filters", 1)
    await ui.attr(five, "data-active").equals("false")
    expect((await ui.look(five), await ui.text(five)), "the look and words of FIVE").differs_from(active)
    await amounts(ui, discount=2.94, total=32.41)
    await add(ui, "beans")
    await ui.attr(five, "data-active").equals("true")


@check(query="?cart=beans:1")
async def codes_are_checked(ui):
    """Unknown, repeated and clashing codes are refused, whichever came first."""
    for refused in ["ten", "constructor", "STAFF"]:
        await apply(ui, "TEN")
        await ui.text("message").equals("")
        await apply(ui, refused)
        await ui.attrs("coupon", "data-code").equals(["TEN"])
        await ui.text("message").is_true()
        await ui.click("remove-coupon")
    await apply(ui, "STAFF")
    await ui.text("message").equals("")
    await apply(ui, "FIVE")
    await ui.attrs("coupon", "data-code").equals(["STAFF"])
    await amounts(ui, discount=3.13)


@check(critical=True)
async def a_long_session_follows_the_rules(ui):
    """Through 18 changes to the lines and coupons, the stock and every amount follow the rules."""
    await play_against(ui, Cart, steps=18, seed=26)
