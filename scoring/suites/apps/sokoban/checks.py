from scoring.browser.checks import check, hook, scene


def level(ui, rows, cols):
    return ui.grid("cell", rows, cols, "data-state").map(lambda lines: "/".join(lines).replace(" ", ""))


async def shows(ui, wanted, moves, pushes):
    rows = wanted.split("/")
    await level(ui, len(rows), len(rows[0])).equals(wanted)
    await ui.number("moves").equals(moves)
    await ui.number("pushes").equals(pushes)


def cell(row, col):
    return hook("cell", row=row, col=col)


@scene
async def first_push(ui):
    await ui.press("ArrowLeft", "ArrowUp")


@check(critical=True)
async def pushes_and_never_pulls(ui):
    """In the default level the keeper pushes a crate, visibly, and leaves it behind when stepping back."""
    before = await ui.pixel_in(cell(1, 2))
    await ui.press("ArrowLeft", "ArrowUp", "ArrowDown")
    await shows(ui, "wwwwwww/w-cg--w/w--wc-w/w-k---w/w-gC--w/w-----w/wwwwwww", moves=3, pushes=1)
    await ui.pixel_in(cell(1, 2)).differs_from(before)


@check(critical=True, query="?level=-w---/-c--g/-kcc-/-w-gg")
async def blocked_pushes_do_not_count(ui):
    """A wall, a crate against a wall and two crates in a line all stop the keeper."""
    await ui.press("ArrowDown", "ArrowUp", "ArrowRight", "ArrowLeft")
    await shows(ui, "-w---/-c--g/k-cc-/-w-gg", moves=1, pushes=0)


@check(query="?level=---g/-kc-/----")
async def the_edge_is_a_wall(ui):
    """Neither a crate nor the keeper leaves an unwalled level or wraps around it."""
    await ui.press("ArrowRight", "ArrowRight", "ArrowDown", "ArrowDown")
    await shows(ui, "---g/---c/--k-", moves=2, pushes=1)


@check(query="?level=KC--/--c-/----")
async def goals_survive_being_covered(ui):
    """Goals reappear when the keeper or a crate moves off them."""
    await ui.press("ArrowRight")
    await shows(ui, "gKc-/--c-/----", moves=1, pushes=1)
    await ui.press("ArrowDown")
    await shows(ui, "ggc-/-kc-/----", moves=2, pushes=1)


@check(critical=True, query="?level=-kc--g-")
async def undo_restores_crates_and_counts(ui):
    """Undo takes back pushes and moves one by one, and passes over a blocked attempt."""
    await ui.press("ArrowRight", "ArrowLeft", "ArrowUp", "z")
    await shows(ui, "--kc-g-", moves=1, pushes=1)
    await ui.click("undo")
    await ui.press("z")
    await shows(ui, "-kc--g-", moves=0, pushes=0)


@check(query="?level=-kc--g-")
async def redo_lasts_until_a_new_move(ui):
    """Redo survives a blocked attempt, but not a new move."""
    await ui.press("ArrowRight", "ArrowRight", "z", "z", "ArrowUp")
    await ui.click("redo")
    await shows(ui, "--kc-g-", moves=1, pushes=1)
    await ui.press("ArrowLeft", "y")
    await shows(ui, "-k-c-g-", moves=2, pushes=1)


@check(query="?level=kc--/-w-g/----")
async def a_click_walks_around_crates(ui):
    """A click takes the shortest way round, counts its steps, and is undone as one."""
    await ui.click(cell(0, 2))
    await shows(ui, "-ck-/-w-g/----", moves=6, pushes=0)
    await ui.press("z")
    await shows(ui, "kc--/-w-g/----", moves=0, pushes=0)


@check(query="?level=-kc-g/wwwww")
async def impossible_walks_do_nothing(ui):
    """Clicks beyond a crate, on a crate, on a wall and on the keeper leave nothing to undo."""
    await ui.click(cell(0, 0))
    for place in [(0, 3), (0, 2), (1, 0), (0, 0)]:
        await ui.click(cell(*place))
    await shows(ui, "k-c-g/wwwww", moves=1, pushes=0)
    await ui.press("z")
    await shows(ui, "-kc-g/wwwww", moves=0, pushes=0)


@check(query="?level=C--w-/kc--w/g----")
async def cornered_crates_are_stuck(ui):
    """A crate in a corner is stuck unless on a goal; the keeper moves on, and Undo frees it."""
    await ui.press("ArrowRight")
    await ui.text("status").equals("Playing")
    await ui.press("ArrowRight", "ArrowDown")
    await ui.text("status").equals("Stuck")
    await ui.places(hook("cell", stuck=True)).equals([(1, 3)])
    await ui.number("moves").equals(3)
    await ui.press("z", "z")
    await ui.text("status").equals("Playing")


@check(query="?level=gkcg-")
async def solving_stops_the_keeper(ui):
    """With every crate on a goal the keeper stops, until Restart, which forgets the history."""
    await ui.press("ArrowRight", "ArrowRight")
    await ui.click(cell(0, 0))
    await ui.text("status").equals("Solved")
    await shows(ui, "g-kC-", moves=1, pushes=1)
    await ui.click("restart")
    await ui.press("z", "y", "ArrowLeft")
    await shows(ui, "K-cg-", moves=1, pushes=0)
