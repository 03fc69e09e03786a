import re

from scoring.browser.boards import AROUND, expect_laid_out, moved, walk_the_edges
from scoring.browser.checks import check, hook, scene
from scoring.browser.sequences import Rules, play_against

BLINKER = "?cells=5-4,5-5,5-6"
ACROSS, UPRIGHT = [(5, 4), (5, 5), (5, 6)], [(4, 5), (5, 5), (6, 5)]
SQUARES = [(row, col) for row in range(12) for col in range(16)]
RULES = ["B3/S23", "b36/S23", "B3/s012345678", "B/S23", "B/S", "B2/S", "B3S23", "23/3", "B3/S23x", ""]
PATTERNS = {
    "3o!": {(0, 0), (0, 1), (0, 2)},
    "10$14bo$13b3o!": {(10, 14), (11, 13), (11, 14), (11, 15)},
    "b2o$2o$bo!": {(0, 1), (0, 2), (1, 0), (1, 1), (2, 1)},
}


def cell(row, col):
    return hook("cell", row=row, col=col)


def alive(ui):
    return ui.places(hook("cell", alive=True))


async def step(ui, times=1):
    for _ in range(times):
        await ui.click("step")
        await ui.advance(200)


async def set_rule(ui, rule):
    await ui.fill("rule", rule)
    await ui.press("Tab")


async def load(ui, pattern):
    await ui.fill("pattern", pattern)
    await ui.click("load")


class Bench(Rules):
    """Steps are "step", "back", "wrap", "flip ROW COL", "rule TEXT" and "load PATTERN"."""

    def __init__(self):
        self.boards, self.wraps, self.born, self.survives = [set()], True, "3", "23"

    def next_board(self):
        board = self.boards[-1]

        def lives(square):
            around = [moved(square, by) for by in AROUND]
            count = sum(((row % 12, col % 16) if self.wraps else (row, col)) in board for row, col in around)
            return str(count) in (self.survives if square in board else self.born)

        return set(filter(lives, SQUARES))

    def steps(self, random):
        for rule in random.sample(RULES, len(RULES)):
            if random.random() < 0.5 or not self.boards[-1]:
                yield f"load {random.choice(list(PATTERNS))}"
            else:
                yield f"flip {random.choice([0, 1, 11])} {random.choice([0, 2, 15])}"
            yield from random.sample(["step", "step", "step", "back", "wrap", f"rule {rule}"], 6)

    async def open(self, ui):
        await ui.goto("/")

    async def take(self, ui, step):
        action, _, text = step.partition(" ")
        if action == "rule":
            await set_rule(ui, text)
            good = re.fullmatch(r"b(\d*)/s(\d*)", text.lower())
            await ui.text("rule-error").map(bool).equals(not good)
            if good:
                self.born, self.survives = good.groups()
        elif action == "load":
            await load(ui, text)
            self.boards = [PATTERNS[text]]
        elif action == "flip":
            square = tuple(map(int, text.split()))
            await ui.click(cell(*square))
            self.boards = [self.boards[-1] ^ {square}]
        else:
            await ui.click_if_visible(action)
        if action == "step":
            self.boards.append(self.next_board())
        elif action == "back":
            self.boards = self.boards[:-1] or self.boards
        elif action == "wrap":
            self.wraps = not self.wraps
        await ui.advance(200)

    async def expect_shown(self, ui):
        *past, board = self.boards
        await alive(ui).equals(sorted(board))
        await ui.number("population").equals(len(board))
        await ui.number("generation").equals(len(past))
        period = past[::-1].index(board) + 1 if board in past else 0
        verdict = {0: "Evolving", 1: "Still"}.get(period, f"Period {period}")
        await ui.text("verdict").equals(verdict if board else "Extinct")


@scene(query="?cells=4-7,4-8,5-6,5-7,6-7")
async def grown(ui):
    await ui.click("play")
    await ui.advance(7700)
    await ui.click("play")


@check(critical=True, query="?cells=1-2,2-3,3-1,3-2,3-3")
async def a_glider_glides(ui):
    """After four generations a glider has moved one cell down and right."""
    await step(ui, 4)
    await alive(ui).equals([(2, 3), (3, 4), (4, 2), (4, 3), (4, 4)])
    await ui.number("generation").equals(4)
    await ui.number("population").equals(5)
    await ui.text("verdict").equals("Evolving")
    await ui.places("cell").equals(SQUARES)
    await expect_laid_out(ui, "cell")
    await ui.value("rule").equals("B3/S23")


@check(critical=True, query="?cells=0-0,0-15,11-0")
async def edges_and_corners_wrap(ui):
    """Three corners are neighbours, and give birth to the fourth."""
    await step(ui)
    await alive(ui).equals([(0, 0), (0, 15), (11, 0), (11, 15)])


@check(query="?cells=4-0,5-0,6-0")
async def unwrapped_edges_are_dead(ui):
    """Without wrapping, a blinker on the edge dies out."""
    await ui.click("wrap")
    await step(ui)
    await alive(ui).equals([(5, 0), (5, 1)])
    await step(ui)
    await ui.text("verdict").equals("Extinct")


@check(critical=True, query=BLINKER)
async def plays_at_the_chosen_speed(ui):
    """Two generations a second at first, ten after the slider moves, none in a pause, and one at the slowest, even if extinct."""
    await ui.advance(1000)
    await ui.click("play")
    await ui.advance(400)
    await ui.number("generation").equals(0)
    await ui.advance(1350)
    await ui.number("generation").equals(3)
    await ui.select("speed", 10)
    await ui.advance(600)
    before = await ui.number("generation")
    await ui.advance(2000)
    await ui.click("play")
    await ui.advance(2000)
    await ui.number("generation").near(before + 20, 2)
    await ui.goto("/")
    await ui.reload(clear_storage=True)
    await ui.focus("speed")
    await ui.press("Home")
    await ui.click("play")
    await ui.advance(3500)
    await ui.number("generation").equals(3)


@check(query="?cells=2-3")
async def dragging_paints_one_state(ui):
    """A drag from a dead cell makes cells live, and one from a live cell makes them dead; it ends with the button."""
    await ui.mouse_down(cell(2, 2))
    for col in (3, 4):
        await ui.hover(cell(2, col))
    await ui.mouse_up()
    await ui.hover(cell(2, 5))
    await alive(ui).equals([(2, 2), (2, 3), (2, 4)])
    await ui.click(cell(2, 3))
    await alive(ui).equals([(2, 2), (2, 4)])
    await ui.mouse_down(cell(2, 4))
    for col in (3, 2):
        await ui.hover(cell(2, col))
    await ui.mouse_up()
    await alive(ui).equals([])


@check(query=BLINKER)
async def names_still_lifes_and_periods(ui):
    """A blinker has period 2 however long it runs, a block is still, and a row of ten comes to have period 6 on this board."""
    await step(ui, 4)
    await ui.text("verdict").equals("Period 2")
    await ui.goto("?cells=1-1,1-2,2-1")
    await step(ui)
    await ui.text("verdict").equals("Evolving")
    await step(ui)
    await ui.text("verdict").equals("Still")
    await ui.goto("?cells=" + ",".join(f"5-{col}" for col in range(3, 13)))
    await ui.click("play")
    await ui.advance(7750)
    await ui.text("verdict").equals("Period 6")


@check(query=BLINKER)
async def back_stops_at_the_last_edit(ui):
    """Back restores the previous board and its verdict, and an edit makes a new generation 0."""
    await step(ui, 2)
    await ui.click("back")
    await alive(ui).equals(UPRIGHT)
    await ui.text("verdict").equals("Evolving")
    await ui.click(cell(9, 9))
    await ui.click_if_visible("back")
    await alive(ui).equals([*UPRIGHT, (9, 9)])
    await ui.number("generation").equals(0)


@check(query="?cells=5-5,5-6")
async def follows_another_rule(ui):
    """The rule b2/s has no survivors, and stays in force after a bad rule is refused."""
    await set_rule(ui, "b2/s")
    await ui.text("rule-error").equals("")
    await set_rule(ui, "B39/S23")
    await ui.text("rule-error").is_true()
    await step(ui)
    await alive(ui).equals([(4, 5), (4, 6), (6, 5), (6, 6)])


@check(query=BLINKER)
async def loads_run_length_patterns(ui):
    """Comments, a header, long counts, counted row ends and text after ! are all read properly."""
    await step(ui)
    await load(ui, "#N Two boats!\nx = 16, y = 12\nb2o$14b\n2o 10$o! 3o?")
    await alive(ui).equals([(0, 1), (0, 2), (1, 14), (1, 15), (11, 0)])
    await ui.number("generation").equals(0)


@check(query=BLINKER)
async def bad_patterns_change_nothing(ui):
    """A pattern that is too wide, too tall or misspelt is refused whole; spare dead cells are fine."""
    for pattern in ["15b2o!", "o12$o!", "2oq!"]:
        await load(ui, pattern)
        await ui.text("pattern-error").is_true()
        await alive(ui).equals(ACROSS)
    await load(ui, "o20b!")
    await ui.text("pattern-error").equals("")
    await alive(ui).equals([(0, 0)])


@check
async def draws_by_keyboard(ui):
    """Arrows move the focus and stop at the edges, and Enter flips the focused cell."""
    await ui.tab_to("cell")
    await walk_the_edges(ui, cell, 12, 16)
    await ui.press("Enter", "ArrowDown", "ArrowRight", "Enter")
    await alive(ui).equals([(0, 0), (1, 1)])


@check(critical=True)
async def a_long_run_follows_the_rules(ui):
    """Through 70 steps, edits, rules and patterns, the board, its figures and the verdict follow the rules."""
    await play_against(ui, Bench, steps=70, seed=5)
