from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

START = ["vegan", "quick"]
TEXTS = ["#Soup", "One  Pot", " hot ", "##Quick", "a#b", "Rice", "VEGAN", "tea", "far too long to be a tag"]


def chip(name):
    return hook("tag", containing=name)


async def add(ui, text):
    await ui.fill("input", text)
    await ui.press("Enter")


async def paste(ui, text):
    await ui.click("input")
    await ui.paste(text)


async def shows(ui, tags, typed=""):
    await ui.texts("label").equals(tags)
    await ui.value("input").equals(typed)


def tidied(text):
    return "-".join(text.strip().lstrip("#").lower().split())


class Tags(Rules):
    """The brief's rules. Each step starts by replacing the text in the input, and ends any editing that it began."""

    def __init__(self):
        self.tags, self.typed, self.refused = list(START), "", False

    def put(self, text, place=6):
        """Add a tag if the rules allow it, and say whether they did."""
        tag = tidied(text)
        allowed = tag not in self.tags and len(tag) <= 16 and len(self.tags) < 6
        if allowed:
            self.tags.insert(place, tag)
        return allowed

    def steps(self, random):
        while True:
            yield f"{random.choice(['Enter', 'Comma'])} {random.choice(TEXTS)}"
            yield f"edit {random.choice(self.tags)} {random.choice(TEXTS)}"
            yield "paste " + ",".join(random.sample(TEXTS, 3))
            if len(self.tags) > 3:
                yield f"{random.choice(['remove', 'Backspace', 'Delete'])} {random.choice(self.tags)}"

    async def open(self, ui):
        await ui.goto("/")

    async def take(self, ui, step):
        verb, text = step.split(" ", 1)
        await ui.fill("input", text if verb in ("Enter", "Comma") else "")
        self.typed, self.refused = "", False
        if verb in ("Enter", "Comma"):
            await ui.press(verb)
            if not self.put(text):
                self.typed, self.refused = text, True
        elif verb == "paste":
            await ui.paste(text)
            left = [part.strip() for part in text.split(",") if tidied(part) not in self.tags and not self.put(part)]
            self.typed, self.refused = ", ".join(left), bool(left)
        elif text.split()[0] in self.tags:
            await self.work_on_chip(ui, verb, *text.split(" ", 1))

    async def work_on_chip(self, ui, verb, tag, text=""):
        place = self.tags.index(tag)
        if verb == "remove":
            await ui.click(hook("tag")[place] / "remove")
        else:
            await ui.press("ArrowLeft", times=len(self.tags) - place)
            await ui.press("Enter" if verb == "edit" else verb)
        self.tags.remove(tag)
        neighbour = {"Backspace": place - 1, "Delete": place}.get(verb, -1)
        await ui.focused(hook("tag")[neighbour] if 0 <= neighbour < len(self.tags) else "input").is_true()
        if verb == "edit":
            await ui.fill("input", text)
            await ui.press("Comma")
            if not self.put(text, place):
                await ui.press("Escape")
                self.tags.insert(place, tag)

    async def expect_shown(self, ui):
        await shows(ui, self.tags, self.typed)
        await ui.number("remaining").equals(6 - len(self.tags))
        await ui.text("message").map(bool, "whether a message shows").equals(self.refused)


@scene
async def four_tags(ui):
    await paste(ui, "one pot, autumn")


@check(critical=True)
async def enter_and_comma_add(ui):
    """Enter and comma add chips in front of the input, and blank text adds none."""
    await add(ui, "soup")
    await ui.keys("hot,,")
    await shows(ui, [*START, "soup", "hot"])
    await add(ui, "  ")
    await ui.number("remaining").equals(2)
    last, field = await ui.box(hook("tag")[-1]), await ui.box("input")
    expect(last.center.x < field.left or last.center.y < field.top, "whether the chips precede the input").is_true()


@check(critical=True)
async def tags_are_tidied(ui):
    """Case, spaces and leading hash signs are tidied, and everything else stays text."""
    for text in [" ##Main   Course ", "C#", "<i>Crème</i>", "#"]:
        await add(ui, text)
    await ui.texts("label").equals([*START, "main-course", "c#", "<i>crème</i>"])


@check(critical=True)
async def duplicates_are_refused(ui):
    """A duplicate in another spelling stays in the input, with a message until it is edited."""
    await ui.fill("input", "#Vegan")
    await ui.keys(",")
    await shows(ui, START, "#Vegan")
    await ui.text("message").is_true()
    await ui.keys("s")
    await ui.text("message").equals("")


@check
async def length_counts_after_tidying(ui):
    """Sixteen tidied characters fit and seventeen do not."""
    await add(ui, "#Sunday   breakfast")
    await add(ui, "sunday breakfasts")
    await shows(ui, [*START, "sunday-breakfast"], "sunday breakfasts")
    await ui.text("message").is_true()


@check
async def six_at_most(ui):
    """A seventh tag waits in the input until a chip is removed."""
    for text in "abcde":
        await add(ui, text)
    await shows(ui, [*START, *"abcd"], "e")
    await ui.number("remaining").equals(0)
    await ui.click(chip("quick") / "remove")
    await ui.text("message").equals("")
    await ui.press("Enter")
    await shows(ui, ["vegan", *"abcde"])


@check
async def pasting_splits(ui):
    """A pasted list is split at commas and line breaks; plain text is only pasted."""
    await paste(ui, "Soup\r\nOne Pot,, VEGAN,soup\nhot")
    await shows(ui, [*START, "soup", "one-pot", "hot"])
    await ui.paste("side dish")
    await shows(ui, [*START, "soup", "one-pot", "hot"], "side dish")
    await ui.fill("input", "")
    await ui.paste("side\ndish")
    await shows(ui, [*START, "soup", "one-pot", "hot", "side"], "dish")


@check
async def pasting_keeps_the_leftovers(ui):
    """Parts that are too long or find no room stay in the input; duplicates do not."""
    await paste(ui, "a,Far too long to be a tag,b,c,d, Extra ,quick")
    await shows(ui, [*START, *"abcd"], "Far too long to be a tag, Extra")
    await ui.text("message").is_true()


@check
async def arrows_walk_the_chips(ui):
    """Left enters the chips only from an empty input, and Right comes back."""
    await ui.fill("input", "x")
    await ui.walk(("ArrowLeft", "input"), ("ArrowLeft", "input"), ("ArrowRight", "input"))
    await ui.walk(("Backspace", "input"), ("ArrowLeft", chip("quick")), ("ArrowLeft", chip("vegan")))
    await ui.walk(("ArrowLeft", chip("vegan")), ("ArrowRight", chip("quick")), ("ArrowRight", "input"))
    await shows(ui, START)


@check
async def removal_by_keyboard(ui):
    """The first Backspace only focuses a chip; then Backspace moves back and Delete forward."""
    await add(ui, "soup")
    await add(ui, "hot")
    await ui.walk(("Backspace", chip("hot")), ("ArrowLeft", chip("soup")), ("Backspace", chip("quick")))
    await ui.walk(("Delete", chip("hot")), ("Delete", "input"))
    await shows(ui, ["vegan"])
    await add(ui, "soup")
    await ui.walk(("Backspace", chip("soup")), ("ArrowLeft", chip("vegan")), ("Backspace", "input"))
    await shows(ui, ["soup"])


@check
async def editing_keeps_the_place(ui):
    """An edited tag returns to its place even after a refusal, Escape restores it, and later tags go to the end."""
    await ui.click("input")
    await ui.press("ArrowLeft", "ArrowLeft", "Enter")
    await shows(ui, ["quick"], "vegan")
    await ui.focused("input").is_true()
    await add(ui, "quick")
    await shows(ui, ["quick"], "quick")
    await add(ui, "veggie")
    await shows(ui, ["veggie", "quick"])
    await ui.press("ArrowLeft", "ArrowLeft", "Enter")
    await ui.keys("s")
    await ui.press("Escape")
    await shows(ui, ["veggie", "quick"])
    await add(ui, "soup")
    await shows(ui, ["veggie", "quick", "soup"])


@check(critical=True)
async def a_long_session_follows_the_rules(ui):
    """Through 13 additions, pastes, edits and removals, the chips, the input and the message follow the rules."""
    await play_against(ui, Tags, steps=13)
