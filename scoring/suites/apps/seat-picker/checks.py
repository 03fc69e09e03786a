from itertools import pairwise

from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

SECTIONS = [range(1, 4), range(4, 10), range(10, 13)]
SOLD = ["C5", "C11", "B2", "B8", "D1"]


def seat(name):
    return hook("seat", seat=name)


async def seats_are(ui, state, names):
    await ui.attrs(hook("seat", state=state), "data-seat").same_items(names.split())


async def gives(ui, clicked, held):
    await ui.click(seat(clicked))
    await seats_are(ui, "held", held)


class Cinema(Rules):
    """The brief's rules, but for the time limit. Steps are seats, sizes of the party, "best" and "book"."""

    def __init__(self):
        self.sold, self.held, self.party, self.refused = set(SOLD), [], 2, False

    def blocks(self, row):
        """The numbers of each block in a row, from left to right."""
        for section in SECTIONS:
            free = {number for number in section if f"{row}{number}" not in self.sold}
            for first in section:
                last = first + self.party - 1
                strands = any(
                    end + side in free and end + 2 * side not in free for end, side in [(first, -1), (last, 1)]
                )
                if free >= set(range(first, last + 1)) and not strands:
                    yield range(first, last + 1)

    def best_blocks(self):
        for row in "CBDA":
            for block in sorted(self.blocks(row), key=lambda block: abs(block[0] + block[-1] - 13)):
                yield row, block

    def hold_first(self, choices):
        self.refused = not choices
        for row, block in choices[:1]:
            self.held = [f"{row}{number}" for number in block]

    def steps(self, random):
        while True:
            yield random.choice("1233456")
            for _ in range(2):
                yield f"{random.choice('ABCD')}{random.randint(1, 12)}"
            yield from ["best", "book"]

    async def open(self, ui):
        await ui.goto("?sold=" + ",".join(SOLD))

    async def take(self, ui, step):
        await ui.advance(300)
        if step.isdigit():
            await ui.select("party", step)
            if int(step) != self.party:
                self.party, self.held = int(step), []
        elif step == "book":
            if self.held:
                await ui.click("book")
                self.sold, self.held = self.sold | set(self.held), []
        elif step == "best":
            await ui.click("best")
            self.hold_first(list(self.best_blocks()))
        elif step not in self.sold:
            await ui.click(seat(step))
            self.hold_first([(step[0], block) for block in self.blocks(step[0]) if int(step[1:]) in block][::-1])

    async def expect_shown(self, ui):
        await seats_are(ui, "held", " ".join(self.held))
        await seats_are(ui, "sold", " ".join(self.sold))
        await ui.number("price").equals(sum(9 if name[0] == "A" else 12.5 for name in self.held))
        await ui.text("countdown").map(bool, "whether the countdown shows").equals(bool(self.held))
        await ui.text("message").map(bool, "whether the message shows").equals(self.refused)


@scene(query="?sold=A4,A5,B1,B2,B3,B8,B9,D6,D7,D10,D11,D12")
async def best_for_two(ui):
    await ui.click("best")


@check(critical=True)
async def holds_a_block(ui):
    """A click visibly holds the rightmost block that includes the seat, at its row's price."""
    await ui.text("price").equals("$0.00")
    await ui.text("countdown").equals("")
    free = await ui.picture(seat("B7"))
    await gives(ui, "B6", "B6 B7")
    await ui.picture(seat("B7")).differs_from(free)
    await ui.number("price").equals(25)
    await gives(ui, "A4", "A4 A5")
    await ui.number("price").equals(18)


@check(critical=True, query="?sold=D9")
async def slides_to_avoid_stranding(ui):
    """The block slides left if it would strand a seat at an aisle or beside a sold one."""
    await gives(ui, "B5", "B4 B5")
    await gives(ui, "C7", "C6 C7")
    await gives(ui, "D7", "D7 D8")
    await gives(ui, "D6", "D7 D8")
    await ui.text("message").is_true()


@check(critical=True)
async def blocks_stay_between_aisles(ui):
    """The seats are drawn in rows with two aisles. Four do not fit in a side section, and three fill it."""
    await ui.select("party", "4")
    await gives(ui, "B3", "")
    await ui.text("message").is_true()
    await ui.select("party", "3")
    await gives(ui, "B3", "B1 B2 B3")
    await ui.text("message").equals("")
    centers = dict(zip(await ui.attrs("seat", "data-seat"), await ui.centers("seat"), strict=True))
    steps = [right.x - left.x for left, right in pairwise(centers[f"B{number}"] for number in range(1, 13))]
    expect(min(steps), "the shortest step from a seat to the next").above(0)
    aisles = [steps.pop(8), steps.pop(2)]
    expect(min(aisles), "the step across an aisle").above(max(steps) + 4)
    depths = [centers[f"{row}6"].y for row in "ABCD"]
    expect(depths, "places of the rows").one_of(sorted(set(depths)), sorted(set(depths), reverse=True))


@check(query="?sold=B5")
async def old_gaps_do_not_matter(ui):
    """A seat that was already alone blocks nobody, and one person may take it."""
    await gives(ui, "B6", "B6 B7")
    await gives(ui, "B5", "B6 B7")
    await ui.select("party", "1")
    await gives(ui, "B4", "B4")
    await gives(ui, "A2", "B4")


@check
async def own_seats_count_as_free(ui):
    """A new block may overlap the one that it replaces."""
    await ui.select("party", "4")
    await gives(ui, "C4", "C4 C5 C6 C7")
    await gives(ui, "C6", "C6 C7 C8 C9")


@check(query="?sold=C2,C6,C11")
async def best_seats_are_central(ui):
    """Best seats prefers row C, moves to B when it must, strands nothing and breaks a tie to the left."""
    for party, held in [("2", "C4 C5"), ("3", "C7 C8 C9"), ("4", "B4 B5 B6 B7")]:
        await ui.select("party", party)
        await ui.click("best")
        await seats_are(ui, "held", held)


@check(critical=True)
async def moving_does_not_restart_the_hold(ui):
    """The hold ends two minutes after the first choice, and the next one starts afresh."""
    await ui.click(seat("B4"))
    await ui.jump(seconds=54)
    await ui.advance(1500)
    await gives(ui, "C4", "C4 C5")
    await ui.text("countdown").one_of("1:05", "1:06")
    await ui.jump(seconds=63)
    await ui.advance(1200)
    await seats_are(ui, "held", "C4 C5")
    await ui.jump(seconds=2)
    await ui.advance(1100)
    await seats_are(ui, "held", "")
    await ui.text("expired").is_true()
    await ui.click(seat("B4"))
    await ui.text("countdown").equals("2:00")
    await ui.text("expired").equals("")


@check
async def a_new_party_ends_the_hold(ui):
    """Changing the party frees the seats, and the old deadline no longer applies."""
    await ui.click(seat("B4"))
    await ui.jump(seconds=100)
    await ui.select("party", "3")
    await seats_are(ui, "held", "")
    await ui.text("countdown").equals("")
    await ui.click(seat("B4"))
    await ui.jump(seconds=100)
    await seats_are(ui, "held", "B4 B5 B6")


@check
async def booking_sells_the_seats(ui):
    """Booked seats look sold, never expire, and shape the next choice."""
    free = await ui.picture(seat("C6"))
    await ui.click("best")
    held = await ui.picture(seat("C6"))
    await ui.click("book")
    await ui.picture(seat("C6")).satisfies(lambda look: look not in (free, held), "a look unlike a free or held seat")
    await ui.text("countdown").equals("")
    await ui.jump(minutes=3)
    await seats_are(ui, "sold", "C6 C7")
    await ui.text("expired").equals("")
    await ui.click("best")
    await seats_are(ui, "held", "C4 C5")


@check(query="?sold=B3")
async def picks_from_the_keyboard(ui):
    """Arrows stop at the edge and cross sold seats and aisles; Enter holds and keeps the focus."""
    await ui.focus(seat("A1"))
    await ui.press("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "ArrowRight", "ArrowRight", "Enter")
    await seats_are(ui, "held", "B4 B5")
    await ui.advance(1100)
    await ui.focused(seat("B4")).is_true()
    await ui.walk(("ArrowLeft", seat("B3")), ("ArrowDown", seat("C3")), *[("ArrowDown", seat("D3"))] * 2)
    await ui.press("ArrowRight", times=10)
    await ui.focused(seat("D12")).is_true()


@check(critical=True)
async def a_long_session_follows_the_rules(ui):
    """While eight parties choose and book, the held and sold seats, the price and the message follow the rules."""
    await play_against(ui, Cinema, steps=40)
