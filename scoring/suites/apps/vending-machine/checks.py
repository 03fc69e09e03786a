from collections import Counter
from itertools import product

from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

TOKENS = [5, 10, 20, 25, 100]
PRICES = {"water": 60, "crisps": 70, "juice": 85, "chocolate": 135}


async def insert(ui, *values):
    for value in values:
        await ui.click(hook("coin", value=value))


async def choose(ui, name):
    await ui.click(hook("product", name=name))


async def tray(ui, products, tokens):
    await ui.attrs("tray-product", "data-name").same_items(products)
    await ui.attrs("tray-coin", "data-value").map(lambda values: list(map(int, values))).same_items(tokens)


async def tubes(ui, *counts):
    seen = [await ui.number(hook("tube", value=value)) for value in TOKENS]
    expect(seen, "the tubes from 5 to 100").equals(list(counts))


async def shows(ui, message, credit):
    await ui.text("display").equals(message)
    await ui.number("credit").equals(credit)


class Machine(Rules):
    """Steps are a token's worth, a product's name, "cancel", "Escape" and "take"."""

    def __init__(self):
        self.tubes, self.stock = Counter(TOKENS * 2), dict.fromkeys(PRICES, 2)
        self.inserted, self.chosen, self.message = [], None, "Ready"
        self.products, self.tokens = [], []

    def change(self, amount):
        held = self.tubes + Counter(self.inserted)
        counts = product(*[range(min(held[token], amount // token) + 1) for token in TOKENS])
        ways = [sorted(Counter(dict(zip(TOKENS, each, strict=True))).elements(), reverse=True) for each in counts]
        return max((way for way in ways if sum(way) == amount), key=lambda way: (-len(way), way), default=None)

    def choose(self, name):
        self.chosen, over = None, sum(self.inserted) - PRICES[name]
        if not self.stock[name]:
            self.message = "Sold out"
        elif over < 0:
            self.chosen, self.message = name, f"Insert {-over}"
        elif (change := self.change(over)) is None:
            self.message = "No change"
        else:
            self.tubes = self.tubes + Counter(self.inserted) - Counter(change)
            self.stock[name] -= 1
            self.products.append(name)
            self.tokens += change
            self.inserted, self.message = [], "Thank you"

    def steps(self, random):
        while True:
            tokens = random.choices(TOKENS, [1, 1, 2, 2, 5], k=random.randint(1, 3))
            steps = [
                *map(str, tokens),
                random.choice(list(PRICES)),
                random.choice(["take", "take", "cancel", "Escape"]),
            ]
            yield from random.sample(steps, len(steps))

    async def open(self, ui):
        await ui.goto("/")

    async def take(self, ui, step):
        if step in PRICES:
            await choose(ui, step)
            self.choose(step)
        elif step == "take":
            await ui.click(step)
            self.products, self.tokens = [], []
        elif step in ("cancel", "Escape"):
            await (ui.click(step) if step == "cancel" else ui.press(step))
            self.tokens += self.inserted
            self.inserted, self.chosen, self.message = [], None, "Ready"
        else:
            await insert(ui, step)
            if sum(self.inserted) + int(step) > 200:
                self.tokens.append(int(step))
                self.message = None  # The brief does not say what the display then shows.
                return
            self.inserted.append(int(step))
            self.message = "Ready"
            if self.chosen:
                self.choose(self.chosen)

    async def expect_shown(self, ui):
        await shows(ui, self.message or await ui.text("display"), sum(self.inserted))
        await tray(ui, self.products, self.tokens)
        await tubes(ui, *[self.tubes[token] for token in TOKENS])
        for name, left in self.stock.items():
            await ui.number(hook("product", name=name) / "stock").equals(left)


@scene
async def second_purchase(ui):
    await insert(ui, 100)
    await choose(ui, "crisps")
    await insert(ui, 25)
    await choose(ui, "juice")


@check(critical=True)
async def a_sale_gives_product_and_change(ui):
    """Change of 30 is 25 and 5, not 20 and 10, and the tubes and stock follow."""
    await insert(ui, 100)
    await choose(ui, "crisps")
    await tray(ui, ["crisps"], [25, 5])
    await shows(ui, "Thank you", 0)
    await tubes(ui, 1, 2, 2, 1, 3)
    await ui.number(hook("product", name="crisps") / "stock").equals(1)


@check(critical=True)
async def change_uses_the_fewest_tokens(ui):
    """Change of 40 is two 20s, not 25, 10 and 5; with the 20s gone, it is those three."""
    await insert(ui, 100)
    await choose(ui, "water")
    await tray(ui, ["water"], [20, 20])
    await insert(ui, 100)
    await choose(ui, "water")
    await tray(ui, ["water", "water"], [20, 20, 25, 10, 5])


@check(critical=True, query="?tubes=0,3,0,4,0")
async def finds_change_without_the_largest_token(ui):
    """With no 5s, change of 30 is three 10s, although a 25 fits."""
    await insert(ui, 100)
    await choose(ui, "crisps")
    await tray(ui, ["crisps"], [10, 10, 10])


@check(query="?tubes=0,0,0,0,0")
async def inserted_tokens_can_be_change(ui):
    """With empty tubes, change comes from what was just inserted."""
    await insert(ui, 20, 20, 20, 25)
    await tubes(ui, 0, 0, 0, 0, 0)
    await choose(ui, "water")
    await tray(ui, ["water"], [25])
    await tubes(ui, 0, 0, 3, 0, 0)


@check(query="?tubes=0,1,0,1,0")
async def no_change_means_no_sale(ui):
    """Without exact change nothing moves, and the choice is dropped, so a further token sells nothing."""
    await choose(ui, "crisps")
    await insert(ui, 100)
    await shows(ui, "No change", 100)
    await tubes(ui, 0, 1, 0, 1, 0)
    await insert(ui, 5)
    await shows(ui, "Ready", 105)
    await choose(ui, "crisps")
    await tray(ui, ["crisps"], [25, 10])


@check
async def a_choice_waits_for_credit(ui):
    """The latest choice shows what is missing, and is sold as soon as there is enough."""
    await choose(ui, "water")
    await insert(ui, 25)
    await shows(ui, "Insert 35", 25)
    await choose(ui, "chocolate")
    await insert(ui, 100)
    await shows(ui, "Insert 10", 125)
    await insert(ui, 20)
    await tray(ui, ["chocolate"], [10])


@check
async def cancel_returns_the_same_tokens(ui):
    """Cancel gives back 10, 10 and 5, not a 25, and forgets the choice."""
    await choose(ui, "water")
    await insert(ui, 10, 10, 5)
    await ui.click("cancel")
    await insert(ui, 100)
    await tray(ui, [], [10, 10, 5])
    await shows(ui, "Ready", 100)


@check
async def sold_out_replaces_the_choice(ui):
    """A third juice is sold out, and choosing it drops the choice that was waiting."""
    for _ in range(2):
        await insert(ui, 100)
        await choose(ui, "juice")
    await choose(ui, "water")
    await choose(ui, "juice")
    await shows(ui, "Sold out", 0)
    await insert(ui, 100)
    await shows(ui, "Ready", 100)


@check
async def credit_stops_at_200(ui):
    """A token beyond 200 falls through, and Take empties the tray without touching the credit."""
    await insert(ui, 100, 100, 5)
    await tray(ui, [], [5])
    await ui.click("take")
    await tray(ui, [], [])
    await ui.number("credit").equals(200)


@check
async def works_by_keyboard(ui):
    """Every kind of button works by Enter, a token's keeps the focus for a second one, and Escape cancels."""
    await ui.focus(hook("coin", value=20))
    await ui.press("Enter", "Enter")
    await ui.number("credit").equals(40)
    await ui.press("Escape")
    await tray(ui, [], [20, 20])
    for button in [hook("coin", value=100), hook("product", name="juice"), hook("coin", value=25), "cancel"]:
        await ui.focus(button)
        await ui.press("Enter")
    await tray(ui, ["juice"], [20, 20, 10, 5, 25])
    await ui.focus("take")
    await ui.press("Enter")
    await tray(ui, [], [])


@check(critical=True)
async def a_long_run_follows_the_rules(ui):
    """Through 60 tokens, choices and refunds, the display, credit, tray, tubes and stock follow the rules."""
    await play_against(ui, Machine, steps=60)
