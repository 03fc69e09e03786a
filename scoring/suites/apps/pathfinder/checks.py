from heapq import heappop, heappush

from scoring.browser.boards import AROUND, expect_different_looks, expect_laid_out, moved, squares_of, walk_the_edges
from scoring.browser.checks import check, hook, scene
from scoring.browser.sequences import Rules, play_against

ROUTE = hook("cell", route=True)
DEFAULT = squares_of("....x......./.s..x..mm.../....x.mmww../..m.x..www../..mm...wwx.e/.........x../t..xxx.....t")
GROUNDS = {"m": "mud", "w": "water", "x": "wall", "t": "tunnel"}
COSTS = {"road": 1, "mud": 3, "water": 8, "tunnel": 1}


def cell(row, col):
    return hook("cell", row=row, col=col)


async def route(ui, cost, steps):
    await ui.number("cost").equals(cost)
    await ui.number("steps").equals(steps)
    await ui.count(ROUTE).equals(steps + 1)


async def sweep(ui, first, *rest):
    await ui.mouse_down(cell(*first))
    for place in rest:
        await ui.hover(cell(*place), steps=2)
    await ui.hover(cell(*rest[-1]), at=(0.6, 0.6))
    await ui.mouse_up()


class Map(Rules):
    """Steps are "diagonals", and a tool or a marker with a row and a column, such as "mud 2 3" and "end 0 4"."""

    def __init__(self):
        self.ground = {square: GROUNDS.get(letter, "road") for square, letter in DEFAULT.items()}
        self.markers, self.diagonals = {"start": (1, 1), "end": (4, 11)}, False

    def moves_from(self, square):
        for down, across in AROUND:
            passed = [self.ground.get(moved(square, by)) for by in [(down, across), (down, 0), (0, across)]]
            if all(ground in COSTS for ground in passed) and (self.diagonals or not (down and across)):
                yield moved(square, (down, across)), COSTS[passed[0]] * (1.5 if down and across else 1)
        if self.ground[square] == "tunnel":
            yield from ((mouth, 2) for mouth, ground in self.ground.items() if ground == "tunnel")

    def cheapest(self, allowed):
        """The cost, the steps and the squares of a best route over these squares, or None."""
        frontier, left = [(0, 0, [self.markers["start"]])], set(allowed)
        while frontier:
            cost, steps, squares = best = heappop(frontier)
            if squares[-1] not in left:
                continue
            if squares[-1] == self.markers["end"]:
                return best
            left.remove(squares[-1])
            for square, price in self.moves_from(squares[-1]):
                heappush(frontier, (cost + price, steps + 1, [*squares, square]))
        return None

    def steps(self, random):
        """Paint goes on the route, where it matters."""
        while True:
            for tool in random.sample(["wall", "mud", "water", "road"], 3):
                best = self.cheapest(self.ground)
                squares = best[2] if best and tool != "road" else list(self.ground)
                yield "{} {} {}".format(tool, *random.choice(squares))
            yield "diagonals"
            yield "{} {} {}".format(random.choice(list(self.markers)), *random.choice(list(self.ground)))

    async def open(self, ui):
        await ui.goto("/")

    async def take(self, ui, step):
        action, *place = step.split()
        square = tuple(map(int, place))
        if action == "diagonals":
            await ui.click(action)
            self.diagonals = not self.diagonals
            return
        free = square not in self.markers.values() and self.ground[square] != "tunnel"
        if action in self.markers:
            await sweep(ui, self.markers[action], square)
            if free and self.ground[square] != "wall":
                self.markers[action] = square
        else:
            await ui.click(hook("tool", tool=action))
            await ui.click(cell(*square))
            if free:
                self.ground[square] = action

    async def expect_shown(self, ui):
        rows = [" ".join(self.ground[row, col] for col in range(12)) for row in range(7)]
        await ui.grid("cell", 7, 12, "data-ground").equals(rows)
        for marker, square in self.markers.items():
            await ui.places(hook("cell", marker=marker)).equals([square])
        best = self.cheapest(self.ground)
        await ui.text("no-route").map(bool).equals(not best)
        if not best:
            await ui.count(ROUTE).equals(0)
            return
        await route(ui, *best[:2])
        await ui.places(ROUTE).satisfies(lambda shown: self.cheapest(shown)[:2] == best[:2], "a cheapest route")


@scene
async def with_diagonals(ui):
    await ui.click("diagonals")


@check(critical=True, query="?map=swe/.x./.m.")
async def goes_round_when_that_is_cheaper(ui):
    """A detour through mud for 8 beats two steps through water for 9, and each kind of square has its own look."""
    await route(ui, cost=8, steps=6)
    await ui.places(ROUTE).equals([(0, 0), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1), (2, 2)])
    await expect_laid_out(ui, "cell")
    await ui.goto("?map=se.mwxtt")
    await expect_different_looks(
        ui, {name: cell(0, col) for col, name in enumerate(["start", "end", "road", *GROUNDS.values()])}
    )


@check(query="?map=s..m./.xxxe/.xxx./.....")
async def follows_each_change(ui):
    """Painting water across the route sends it the other way, and road brings it back."""
    await route(ui, cost=7, steps=5)
    plain = await ui.picture(cell(3, 2), margin=0)
    await ui.click(hook("tool", tool="water"))
    await ui.click(cell(0, 1))
    await route(ui, cost=9, steps=9)
    await ui.picture(cell(3, 2), margin=0).differs_from(plain)
    await ui.click(hook("tool", tool="road"))
    await ui.click(cell(0, 1))
    await route(ui, cost=7, steps=5)


@check(query="?map=s..mm/.xxxe/.xxx./.....")
async def equal_costs_take_fewer_steps(ui):
    """Of two routes that cost the same, the shorter is shown, wherever its dear squares lie."""
    await route(ui, cost=9, steps=5)
    await ui.goto("?map=smm../.xxxe/....m")
    await route(ui, cost=9, steps=5)


@check(critical=True, query="?map=s.x./...e")
async def says_when_there_is_no_route(ui):
    """Closing the last gap leaves a message and no highlight."""
    await route(ui, cost=4, steps=4)
    await ui.text("no-route").equals("")
    await ui.click(cell(1, 2))
    await ui.text("no-route").is_true()
    await ui.count(ROUTE).equals(0)


@check(query="?map=sww/wmw/wwe")
async def diagonals_cost_half_as_much_again(ui):
    """Diagonal steps onto mud and road cost 4.5 and 1.5."""
    await route(ui, cost=20, steps=4)
    await ui.click("diagonals")
    await route(ui, cost=6, steps=2)


@check(query="?map=sx./.../..e")
async def diagonals_never_cut_corners(ui):
    """A diagonal step may not brush a wall, or squeeze between two."""
    await ui.click("diagonals")
    await route(ui, cost=3.5, steps=3)
    await ui.click(cell(1, 0))
    await ui.text("no-route").is_true()


@check(critical=True, query="?map=t.s.......et")
async def takes_a_tunnel_that_lies_behind(ui):
    """The cheapest route first leads away from the end, and the mouths cannot be painted over."""
    await ui.click(cell(0, 0))
    await route(ui, cost=5, steps=4)
    await ui.places(ROUTE).equals([(0, 0), (0, 1), (0, 2), (0, 10), (0, 11)])


@check(query="?map=....../s....e/......")
async def dragging_paints_but_spares_markers(ui):
    """A drag paints each square that it enters, except a marker's, and stops with the button."""
    await sweep(ui, (0, 4), (0, 5), (1, 5), (2, 5))
    await ui.hover(cell(2, 4))
    await ui.places(hook("cell", ground="wall")).equals([(0, 4), (0, 5), (2, 5)])
    await ui.places(hook("cell", marker="end")).equals([(1, 5)])


@check(query="?map=s.w.ex/xxxxxx")
async def markers_keep_the_ground_under_them(ui):
    """The end dropped on water costs 8 to reach; a marker dropped on a wall, a mouth or the other stays where it was."""
    await sweep(ui, (0, 4), (0, 3), (0, 2))
    await route(ui, cost=9, steps=2)
    await sweep(ui, (0, 2), (0, 3), (0, 5))
    await ui.places(hook("cell", marker="end")).equals([(0, 2)])
    await ui.grid("cell", 2, 6, "data-ground").map(lambda rows: rows[0]).equals("road road water road road wall")
    await ui.goto("?map=s..ett")
    for col in (4, 3):
        await sweep(ui, (0, 0), (0, 1), (0, col))
        await ui.places(hook("cell", marker="start")).equals([(0, 0)])
        await route(ui, cost=3, steps=3)


@check(query="?map=s.../...e")
async def edits_by_keyboard(ui):
    """Arrows move the focus and stop at the edges, Enter paints, and S and E move the markers, but not onto a wall."""
    await ui.tab_to("cell")
    await walk_the_edges(ui, cell, 2, 4)
    await ui.press("Enter", "ArrowRight", "Enter", "s", "ArrowRight", "e")
    await ui.places(hook("cell", ground="wall")).equals([(0, 1)])
    await route(ui, cost=4, steps=4)
    await ui.press("ArrowDown", "s")
    await route(ui, cost=1, steps=1)


@check(critical=True)
async def a_long_run_follows_the_rules(ui):
    """Through 30 edits to the default map, the ground, the markers and the cheapest route follow the rules."""
    await play_against(ui, Map, steps=30)
