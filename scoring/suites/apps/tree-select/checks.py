from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

TOP = ["Documents", "Photos", "System"]
FOLDERS = {
    "Documents": ["Taxes", "Letter.txt"],
    "Taxes": ["Return.pdf", "Receipts.zip"],
    "Photos": ["Holiday", "Portrait.jpg"],
    "Holiday": ["Beach.jpg", "Harbour.jpg"],
    "System": ["Fonts.zip", "Swap.bin"],
}
SIZES = {
    "Return.pdf": 4,
    "Receipts.zip": 30,
    "Letter.txt": 1,
    "Beach.jpg": 8,
    "Harbour.jpg": 12,
    "Portrait.jpg": 6,
    "Fonts.zip": 50,
}


def row(name):
    return hook("row", name=name)


async def expand(ui, *names):
    for name in names:
        await ui.click(row(name) / "arrow")


async def toggle(ui, *names):
    for name in names:
        await ui.click(row(name) / "box")


async def states(ui, **wanted):
    for name, state in wanted.items():
        await ui.attr(row(name), "aria-checked").equals(state)


async def box_of(ui, name):
    """How a tick box looks, once the pointer and the focus are elsewhere."""
    await ui.click("filter")
    return await ui.picture(row(name) / "box")


async def rows_are(ui, *names):
    await ui.attrs("row", "data-name").equals(list(names))


def files_in(name):
    return [file for child in FOLDERS[name] for file in files_in(child)] if name in FOLDERS else [name]


class Tree(Rules):
    """The brief's rules. The brief does not say what an arrow does under a filter, so that step is left out."""

    def __init__(self):
        self.ticked, self.expanded, self.filter = set(), set(), ""

    def matches(self, name):
        return {file for file in files_in(name) if self.filter.lower() in file.lower()}

    def rows(self, names=TOP):
        for name in filter(self.matches, names):
            yield name
            if self.filter or name in self.expanded:
                yield from self.rows(FOLDERS.get(name, []))

    def state(self, name):
        files = SIZES.keys() & files_in(name)
        if not files & self.ticked:
            return "false"
        return "true" if files <= self.ticked else "mixed"

    def toggle(self, name):
        files = self.matches(name) & SIZES.keys()
        self.ticked = self.ticked - files if files <= self.ticked else self.ticked | files

    def summary(self, names=TOP):
        for name in names:
            yield from [name] if self.state(name) == "true" else self.summary(FOLDERS.get(name, []))

    def steps(self, random):
        while True:
            for _ in range(3):
                yield f"expand {random.choice([name for name in self.rows() if name in FOLDERS])}"
                yield f"tick {random.choice(list(self.rows()))}"
            yield random.choice(["Home Space", "End Space"])
            yield f"filter {random.choice(['R', '.jpg', 'e', 'p.', 'T'])}"
            for _ in range(3):
                yield f"tick {random.choice(list(self.rows()))}"
            yield "filter"

    async def open(self, ui):
        await ui.goto("/")

    async def take(self, ui, step):
        verb, _, name = step.partition(" ")
        if verb == "filter":
            self.filter = name
            await ui.fill("filter", name)
        elif name == "Space":
            self.toggle(list(self.rows())[0 if verb == "Home" else -1])
            await ui.focus("row")
            await ui.press(verb, "Space")
        elif name in self.rows() and verb == "tick":
            self.toggle(name)
            await toggle(ui, name)
        elif name in self.rows() and not self.filter:
            self.expanded ^= {name}
            await expand(ui, name)

    async def expect_shown(self, ui):
        await rows_are(ui, *self.rows())
        await ui.attrs("row", "aria-checked").equals([self.state(name) for name in self.rows()])
        await ui.texts("chosen").equals(list(self.summary()))
        await ui.number("size").equals(sum(SIZES[file] for file in self.ticked))


@scene
async def part_of_the_photos(ui):
    await expand(ui, "Photos", "Holiday", "System")
    await toggle(ui, "Documents", "Beach.jpg")


@check(critical=True)
async def ticks_pass_up_and_down(ui):
    """A collapsed folder ticks everything under it, and one untick makes every ancestor mixed."""
    await states(ui, Documents="false", Photos="false", System="false")
    await toggle(ui, "Documents")
    await rows_are(ui, *TOP)
    await ui.number("size").equals(35)
    await expand(ui, "Documents", "Taxes")
    await toggle(ui, "Return.pdf")
    await states(ui, Documents="mixed", Taxes="mixed", Photos="false")
    await ui.number("size").equals(31)


@check(critical=True)
async def a_mixed_folder_fills_first(ui):
    """A mixed folder becomes ticked, and then unticked, and its tick box shows each state."""
    await expand(ui, "Photos")
    await toggle(ui, "Portrait.jpg")
    mixed = await box_of(ui, "Photos")
    await toggle(ui, "Photos")
    await states(ui, Photos="true", Holiday="true")
    ticked = await box_of(ui, "Photos")
    await toggle(ui, "Photos")
    expect(len({mixed, ticked, await box_of(ui, "Photos")}), "different looks of the tick box").equals(3)
    await states(ui, Photos="false", Holiday="false")
    await ui.number("size").equals(0)


@check
async def the_locked_file_is_left_out(ui):
    """The locked file stays unticked and does not keep its folder mixed."""
    await expand(ui, "System")
    await toggle(ui, "Swap.bin", "System")
    await states(ui, **{"System": "true", "Swap.bin": "false"})
    await ui.number("size").equals(50)
    await toggle(ui, "System")
    await ui.number("size").equals(0)


@check(critical=True)
async def summary_is_as_short_as_possible(ui):
    """Whole folders replace their files, in tree order and not in the order of ticking."""
    await expand(ui, "Photos", "Holiday")
    await toggle(ui, "Harbour.jpg", "Documents")
    await ui.texts("chosen").equals(["Documents", "Harbour.jpg"])
    await toggle(ui, "Beach.jpg")
    await ui.texts("chosen").equals(["Documents", "Holiday"])
    await toggle(ui, "Portrait.jpg")
    await ui.texts("chosen").equals(["Documents", "Photos"])


@check
async def inner_folders_remember(ui):
    """An inner folder is still expanded after its parent was collapsed."""
    await expand(ui, "Documents", "Taxes", "Documents")
    await rows_are(ui, *TOP)
    await expand(ui, "Documents")
    await rows_are(ui, "Documents", "Taxes", "Return.pdf", "Receipts.zip", "Letter.txt", "Photos", "System")


@check
async def filter_reveals_and_restores(ui):
    """The filter matches files, not folders, and emptying it restores the expansion."""
    await expand(ui, "Photos")
    await ui.fill("filter", "ZIP")
    await rows_are(ui, "Documents", "Taxes", "Receipts.zip", "System", "Fonts.zip")
    await ui.fill("filter", "holi")
    await rows_are(ui)
    await ui.fill("filter", "")
    await rows_are(ui, "Documents", "Photos", "Holiday", "Portrait.jpg", "System")


@check
async def filtered_toggles_touch_only_matches(ui):
    """Under a filter a folder ticks and unticks only its matches, while its state reflects all files."""
    await ui.fill("filter", "beach")
    await toggle(ui, "Photos")
    await states(ui, Photos="mixed", Holiday="mixed")
    await ui.fill("filter", "portrait")
    await toggle(ui, "Photos")
    await ui.number("size").equals(14)
    await toggle(ui, "Photos")
    await ui.texts("chosen").equals(["Beach.jpg"])


@check
async def up_and_down_follow_the_rows(ui):
    """Up, Down, Home and End visit only rows on show, without wrapping."""
    await ui.focus(row("Documents"))
    await ui.walk(
        ("ArrowUp", row("Documents")),
        ("ArrowRight", row("Documents")),
        ("End", row("System")),
        ("ArrowDown", row("System")),
    )
    await ui.walk(
        ("ArrowUp", row("Photos")),
        ("ArrowUp", row("Letter.txt")),
        ("ArrowUp", row("Taxes")),
        ("Home", row("Documents")),
    )
    await ui.walk(("ArrowLeft", row("Documents")), ("ArrowLeft", row("Documents")))
    await rows_are(ui, *TOP)


@check
async def left_right_and_space(ui):
    """Right opens and descends, Space toggles in place, and Left climbs and closes."""
    await ui.focus(row("Documents"))
    await ui.press("ArrowRight", times=4)
    await ui.walk(("ArrowRight", row("Return.pdf")), ("ArrowDown", row("Receipts.zip")), ("Space", row("Receipts.zip")))
    await ui.walk(("ArrowLeft", row("Taxes")), ("ArrowLeft", row("Taxes")), ("ArrowLeft", row("Documents")))
    await rows_are(ui, "Documents", "Taxes", "Letter.txt", "Photos", "System")
    await ui.number("size").equals(30)


@check(critical=True)
async def a_long_session_follows_the_rules(ui):
    """Through 24 ticks, expansions and filters, the rows, their states, the summary and the size follow the rules."""
    await play_against(ui, Tree, steps=24)
