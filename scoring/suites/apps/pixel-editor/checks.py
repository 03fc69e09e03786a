from scoring.browser.boards import ARROWS, expect_laid_out, moved
from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

SQUARES = [(row, col) for row in range(10) for col in range(10)]


def pixel(row, col):
    return hook("pixel", row=row, col=col)


def painted(ui, color="k"):
    return ui.places(hook("pixel", color=color))


async def choose(ui, **choices):
    for name, value in choices.items():
        await ui.click(hook(name, **{name: value}))


class Picture(Rules):
    """The brief's rules. A drawing step is a tool and two pixels, each a row and a column: "pencil 12 17"."""

    def __init__(self):
        self.colors, self.past, self.future = dict.fromkeys(SQUARES, "w"), [], []
        self.tool, self.color, self.mirrored = "pencil", "k", False

    def region(self, start):
        region = [start]
        for square in region:
            for beside in (moved(square, arrow) for arrow in ARROWS.values()):
                if beside not in region and self.colors.get(beside) == self.colors[start]:
                    region.append(beside)
        return region

    def outline(self, start, end):
        """Of a rectangle, or of a stroke along a row or a column."""
        (top, bottom), (left, right) = map(sorted, zip(start, end, strict=True))
        inside = [(row, col) for row, col in SQUARES if top <= row <= bottom and left <= col <= right]
        edge = [(row, col) for row, col in inside if row in (top, bottom) or col in (left, right)]
        return edge + [(row, 9 - col) for row, col in edge if self.mirrored]

    def steps(self, random):
        while True:
            top, left, bottom, right = random.choices(range(10), k=4)
            yield f"rectangle {top}{left} {bottom}{right}"
            yield f"color {random.choice('wkrgb')}"
            yield random.choice([f"pencil {left}{top} {left}{bottom}", f"pencil {left}{top} {right}{top}"])
            yield f"color {random.choice('wkrgb')}"
            yield f"fill {right}{top} {right}{top}"
            yield from ["undo"] * random.randint(0, 3) + ["redo"] * random.randint(0, 2)
            yield "mirror"

    async def open(self, ui):
        await ui.goto("/")

    async def take(self, ui, step):
        match step.split():
            case ["mirror"]:
                self.mirrored = not self.mirrored
                await ui.click("mirror")
            case ["color", color]:
                self.color = color
                await choose(ui, color=color)
            case ["undo" | "redo"]:
                source, other = (self.past, self.future) if step == "undo" else (self.future, self.past)
                if source:
                    other.append(self.colors)
                    self.colors = source.pop()
                await ui.click(step)
            case [tool, start, end]:
                await self.draw(ui, tool, divmod(int(start), 10), divmod(int(end), 10))

    async def draw(self, ui, tool, start, end):
        if tool != self.tool:
            self.tool = tool
            await choose(ui, tool=tool)
        await (ui.click(pixel(*start)) if start == end else ui.drag(pixel(*start), pixel(*end), steps=1))
        squares = self.region(start) if tool == "fill" else self.outline(start, end)
        colors = self.colors | dict.fromkeys(squares, self.color)
        if colors != self.colors:
            self.past.append(self.colors)
            self.colors, self.future = colors, []

    async def expect_shown(self, ui):
        rows = [" ".join(self.colors[row, col] for col in range(10)) for row in range(10)]
        await ui.grid("pixel", 10, 10, "data-color").equals(rows)


@scene(query="?art=w,wwrrwwrr,wrrrrrrrrw,wrwrrrrrrw,wrrrrrrrrw,wwrrrrrr,wwwrrrr,wwwwrr,w,gggggggggg")
async def a_heart(ui):
    await choose(ui, color="b")
    await ui.click(pixel(0, 0))


@check(critical=True, query="?art=wk,gb")
async def pencil_paints_in_colour(ui):
    """A click paints one pixel in the chosen colour, and each pixel shows its colour in its place."""
    await choose(ui, color="r")
    await ui.click(pixel(2, 7))
    await ui.hover(pixel(4, 4))
    await painted(ui, "r").equals([(2, 7)])
    await ui.color(pixel(2, 7)).satisfies(lambda c: c.red > max(c.green, c.blue) + 50, "a red")
    await ui.color(pixel(0, 0)).satisfies(lambda c: c.lightness > 0.85, "white")
    await ui.color(pixel(0, 1)).satisfies(lambda c: c.lightness < 0.25, "black")
    await ui.color(pixel(1, 0)).satisfies(lambda c: c.green > max(c.red, c.blue) + 20, "a green")
    await ui.color(pixel(1, 1)).satisfies(lambda c: c.blue > max(c.red, c.green) + 20, "a blue")
    await expect_laid_out(ui, "pixel")


@check(critical=True)
async def fast_strokes_have_no_gaps(ui):
    """Jumps of the pointer paint a whole diagonal, a whole row, and a shallow slope without gaps."""
    await ui.mouse_down(pixel(0, 0))
    await ui.hover(pixel(5, 5))
    await painted(ui).equals([(n, n) for n in range(6)])
    await ui.hover(pixel(5, 1))
    await ui.mouse_up()
    await painted(ui).same_items([(n, n) for n in range(5)] + [(5, col) for col in range(1, 6)])
    await choose(ui, color="r")
    await ui.drag(pixel(9, 0), pixel(6, 9), steps=1)
    slope = await painted(ui, "r")
    expect({col for _, col in slope}, "columns of the slope").same_items(range(10))
    expect(max(abs(row - 9 + col / 3) for row, col in slope), "rows by which the slope strays").at_most(1)


@check
async def release_outside_ends_the_stroke(ui):
    """After a release beside the grid the pointer paints no more, and the stroke can be undone."""
    await ui.scroll_to(pixel(3, 9))
    box = await ui.box(pixel(3, 9))
    await ui.drag(pixel(3, 9), (box.right + 30, box.center.y))
    await ui.hover(pixel(7, 2), steps=2)
    await painted(ui).equals([(3, 9)])
    await ui.click("undo")
    await painted(ui).equals([])


@check(critical=True, query="?art=wwk,wk,k")
async def fill_stops_at_corners(ui):
    """A diagonal wall holds a fill, and is not itself one region."""
    await choose(ui, tool="fill", color="g")
    await ui.click(pixel(0, 0))
    await painted(ui, "g").equals([(0, 0), (0, 1), (1, 0)])
    await ui.click(pixel(1, 1))
    await painted(ui).equals([(0, 2), (2, 0)])


@check(query="?art=" + ",".join(["wwwwwk"] * 10))
async def fill_does_not_wrap_round(ui):
    """A fill stays on its side of a wall, and does not run off one edge onto the other."""
    await choose(ui, tool="fill", color="b")
    await ui.click(pixel(4, 9))
    await painted(ui, "b").equals([(row, col) for row in range(10) for col in range(6, 10)])


@check(query="?art=r")
async def rectangle_previews_without_a_trail(ui):
    """A rectangle dragged up and left shows live, and gives back what it covered when it shrinks."""
    await choose(ui, tool="rectangle")
    await ui.mouse_down(pixel(4, 4))
    await ui.hover(pixel(0, 0))
    await painted(ui).map(len).equals(16)
    await ui.hover(pixel(2, 2))
    await ui.mouse_up()
    await painted(ui).equals([(2, 2), (2, 3), (2, 4), (3, 2), (3, 4), (4, 2), (4, 3), (4, 4)])
    await painted(ui, "r").equals([(0, 0)])


@check
async def escape_cancels_a_drag(ui):
    """Escape takes back a stroke or rectangle, the rest of that drag paints nothing, and Redo is not spoilt."""
    await ui.click(pixel(9, 9))
    await ui.mouse_down(pixel(1, 1))
    await ui.hover(pixel(1, 4))
    await ui.press("Escape")
    await ui.hover(pixel(3, 4))
    await ui.mouse_up()
    await painted(ui).equals([(9, 9)])
    await ui.press("Control+z")
    await painted(ui).equals([])
    await choose(ui, tool="rectangle")
    await ui.mouse_down(pixel(1, 1))
    await ui.hover(pixel(3, 4))
    await ui.press("Escape")
    await ui.mouse_up()
    await painted(ui).equals([])
    await ui.click("redo")
    await painted(ui).equals([(9, 9)])


@check(query="?art=" + ",".join(["wwwwggwwww"] * 10))
async def mirror_doubles_strokes_but_not_fills(ui):
    """Mirror copies the pencil to the other side and leaves Fill alone."""
    await ui.click("mirror")
    await ui.drag(pixel(2, 0), pixel(2, 1))
    await painted(ui).equals([(2, 0), (2, 1), (2, 8), (2, 9)])
    await choose(ui, tool="fill", color="r")
    await ui.click(pixel(2, 0))
    await painted(ui, "r").equals([(2, 0), (2, 1)])


@check(critical=True, query="?art=k")
async def undo_and_redo_whole_actions(ui):
    """A stroke is one step, undoing stops at the loaded picture, and a new action ends Redo."""
    await ui.drag(pixel(1, 1), pixel(1, 3))
    await ui.click(pixel(5, 5))
    await ui.press("Control+z", times=3)
    await painted(ui).equals([(0, 0)])
    await ui.press("Control+Shift+Z")
    await ui.click(pixel(8, 8))
    await ui.click("redo")
    await painted(ui).equals([(0, 0), (1, 1), (1, 2), (1, 3), (8, 8)])


@check
async def non_changes_are_not_steps(ui):
    """Painting or filling black with black neither adds a step nor spoils Redo."""
    await ui.click(pixel(0, 0))
    await ui.click(pixel(5, 5))
    await ui.click("undo")
    await ui.click(pixel(0, 0))
    await choose(ui, tool="fill")
    await ui.click(pixel(0, 0))
    await ui.click("redo")
    await painted(ui).equals([(0, 0), (5, 5)])
    await ui.press("Control+z", times=2)
    await painted(ui).equals([])


@check
async def draws_from_the_keyboard(ui):
    """Arrows stop at the edges, and Space fills or paints."""
    await choose(ui, tool="fill", color="g")
    await ui.focus(pixel(0, 0))
    await ui.press("Space")
    await painted(ui, "g").map(len).equals(100)
    await choose(ui, tool="pencil", color="k")
    await ui.focus(pixel(0, 0))
    await ui.press("ArrowDown", "ArrowLeft", "Space", "ArrowUp", "ArrowUp", "ArrowRight", "Space")
    await painted(ui).equals([(0, 1), (1, 0)])
    await ui.press("ArrowRight", "ArrowDown", times=10)
    await ui.focused(pixel(9, 9)).is_true()


@check(critical=True)
async def a_long_session_follows_the_rules(ui):
    """Through 30 steps with every tool, Mirror, Undo and Redo, the picture follows the rules."""
    await play_against(ui, Picture, steps=30)
