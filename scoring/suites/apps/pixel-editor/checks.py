from scoring.browser.checks import check, hook, scene


def pixel(row, col):
    return hook("pixel", row=row, col=col)


def painted(ui, color="k"):
    return ui.places(hook("pixel", color=color))


async def choose(ui, **choices):
    for name, value in choices.items():
        await ui.click(hook(name, **{name: value}))


@scene(query="?art=w,wwrrwwrr,wrrrrrrrrw,wrwrrrrrrw,wrrrrrrrrw,wwrrrrrr,wwwrrrr,wwwwrr,w,gggggggggg")
async def a_heart(ui):
    await choose(ui, color="b")
    await ui.click(pixel(0, 0))


@check(critical=True)
async def pencil_paints_in_colour(ui):
    """A click paints one pixel, visibly, in the chosen colour."""
    await choose(ui, color="r")
    await ui.click(pixel(2, 7))
    await ui.hover(pixel(4, 4))
    await painted(ui, "r").equals([(2, 7)])
    await ui.color(pixel(2, 7)).satisfies(lambda c: c.red > max(c.green, c.blue) + 50, "a red")


@check(critical=True)
async def fast_strokes_have_no_gaps(ui):
    """Two jumps of the pointer paint a whole diagonal and a whole row."""
    await ui.mouse_down(pixel(0, 0))
    await ui.hover(pixel(5, 5))
    await ui.hover(pixel(5, 1))
    await ui.mouse_up()
    await painted(ui).same_items([(n, n) for n in range(5)] + [(5, col) for col in range(1, 6)])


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
    """Escape takes back the stroke, and the rest of that drag paints nothing."""
    await ui.click(pixel(9, 9))
    await ui.mouse_down(pixel(1, 1))
    await ui.hover(pixel(1, 4))
    await ui.press("Escape")
    await ui.hover(pixel(3, 4))
    await ui.mouse_up()
    await painted(ui).equals([(9, 9)])
    await ui.press("Control+z")
    await painted(ui).equals([])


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
    """Arrows stop at the edges and Space paints."""
    await ui.focus(pixel(0, 0))
    await ui.press("ArrowDown", "ArrowLeft", "Space", "ArrowUp", "ArrowUp", "ArrowRight", "Space")
    await painted(ui).equals([(0, 1), (1, 0)])
