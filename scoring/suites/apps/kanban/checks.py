from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

TODO = ["Search", "Export", "Billing", "Avatars"]
OPENING = {"todo": TODO, "doing": ["Login", "Charts"], "review": ["Emails", "Backups"], "done": []}
LIMITS = {"doing": 3, "review": 2}
UPPER, LOWER = (0.5, 0.25), (0.5, 0.75)


def card(title):
    return hook("card", containing=title)


async def holds(ui, **columns):
    for name, titles in columns.items():
        await ui.texts(hook("column", column=name) / "title").equals(titles)


async def drop_in(ui, title, column):
    box = await ui.box(hook("column", column=column))
    await ui.drag(card(title), (box.center.x, box.bottom - 25))


async def shift(ui, title, *arrows):
    await ui.focus(card(title))
    await ui.press(*(f"Shift+Arrow{arrow}" for arrow in arrows))


async def add(ui, title):
    await ui.fill("new-title", title)
    await ui.press("Enter")


class Board(Rules):
    """The brief's rules. A step is "undo", or a card and where it goes: "Login Left", "Login after Search"."""

    def __init__(self):
        self.columns, self.past, self.refused = OPENING, [], False

    def place_of(self, title):
        return next((name, cards.index(title)) for name, cards in self.columns.items() if title in cards)

    def has_room(self, column):
        return len(self.columns[column]) != LIMITS.get(column)

    def move(self, title, column, index):
        if title not in self.columns[column] and not self.has_room(column):
            self.refused = True
            return
        moved = {name: [other for other in cards if other != title] for name, cards in self.columns.items()}
        moved[column].insert(index, title)
        if moved != self.columns:
            self.past.append(self.columns)
            self.columns, self.refused = moved, False

    def move_by_key(self, title, arrow):
        column, index = self.place_of(title)
        if arrow in ("Up", "Down"):
            return self.move(title, column, index + 1 if arrow == "Down" else max(index - 1, 0))
        names = list(OPENING if arrow == "Right" else reversed(OPENING))
        if with_room := [name for name in names[names.index(column) + 1 :] if self.has_room(name)]:
            self.move(title, with_room[0], index)

    def steps(self, random):
        titles = [title for cards in OPENING.values() for title in cards]
        while True:
            title, other = random.sample(titles, 2)
            yield f"{title} {random.choice(['before', 'after'])} {other}"
            for arrow in random.choices(["Left", "Right", "Right", "Up", "Down"], k=2):
                yield f"{other} {arrow}"
            yield random.choice(["undo", f"{title} into {random.choice(list(OPENING))}"])

    async def open(self, ui):
        await ui.goto("/")

    async def take(self, ui, step):
        match step.split():
            case ["undo"]:
                await ui.click_if_visible("undo")
                if self.past:
                    self.columns, self.refused = self.past.pop(), False
            case [title, arrow]:
                await shift(ui, title, arrow)
                await ui.focused(card(title)).is_true()
                self.move_by_key(title, arrow)
            case [title, "into", column]:
                await drop_in(ui, title, column)
                self.move(title, column, len(self.columns[column]))
            case [title, side, other]:
                await ui.drag(card(title), card(other), to_at=UPPER if side == "before" else LOWER)
                column, _ = self.place_of(other)
                rest = [each for each in self.columns[column] if each != title]
                self.move(title, column, rest.index(other) + (side == "after"))

    async def expect_shown(self, ui):
        await holds(ui, **self.columns)
        await ui.numbers("count").equals([len(cards) for cards in self.columns.values()])
        await ui.text("message").map(bool, "whether a message shows").equals(self.refused)


@scene
async def one_card_done(ui):
    await shift(ui, "Emails", "Right")


@check(critical=True)
async def drag_between_columns(ui):
    """The columns are in order. A card lands before or after the one that it is dropped on, and counts follow."""
    lefts = [(await ui.box(hook("column", column=name))).left for name in OPENING]
    expect(lefts, "left edges of the columns").equals(sorted(set(lefts)))
    await ui.drag(card("Export"), card("Charts"), to_at=UPPER)
    await holds(ui, todo=["Search", "Billing", "Avatars"], doing=["Login", "Export", "Charts"])
    await ui.drag(card("Emails"), card("Search"), to_at=LOWER)
    await holds(ui, todo=["Search", "Emails", "Billing", "Avatars"])
    await ui.numbers("count").equals([4, 3, 1, 0])


@check
async def drag_within_a_column(ui):
    """Nothing shifts during a drag, and a card lands exactly where it is dropped in its own column."""
    others = [card(title) for title in ["Export", "Avatars", "Login", "Charts"]]
    before = [await ui.center(other) for other in others]
    await ui.mouse_down(card("Search"))
    for title in ["Billing", "Login"]:
        await ui.hover(card(title), at=UPPER, steps=3)
        await ui.hover(card(title), at=(0.6, 0.25))
        expect([await ui.center(other) for other in others], "places of the other cards").near(before, 6)
    await ui.hover((3, 3), steps=2)
    await ui.mouse_up()
    await ui.drag(card("Search"), card("Billing"), to_at=UPPER)
    await holds(ui, todo=["Export", "Search", "Billing", "Avatars"])
    await ui.drag(card("Avatars"), card("Export"), to_at=LOWER)
    await holds(ui, todo=["Export", "Avatars", "Search", "Billing"])


@check
async def free_space_and_outside(ui):
    """Free space takes a card at the end, even in an empty column; a drop outside does nothing."""
    await drop_in(ui, "Login", "done")
    await drop_in(ui, "Search", "done")
    await ui.drag(card("Charts"), (3, 3))
    await holds(ui, todo=TODO[1:], doing=["Charts"], done=["Login", "Search"])


@check(critical=True)
async def full_column_refuses_a_drop(ui):
    """A full column refuses a card with a message, and takes it once there is room."""
    await ui.drag(card("Search"), card("Emails"), to_at=UPPER)
    await holds(ui, todo=TODO, review=["Emails", "Backups"])
    await ui.text("message").is_true()
    await drop_in(ui, "Backups", "done")
    await ui.text("message").equals("")
    await ui.drag(card("Search"), card("Emails"), to_at=UPPER)
    await holds(ui, review=["Search", "Emails"])


@check
async def full_column_can_be_reordered(ui):
    """The limit does not stop a move inside the column."""
    await ui.drag(card("Backups"), card("Emails"), to_at=UPPER)
    await holds(ui, review=["Backups", "Emails"])
    await ui.text("message").equals("")


@check(critical=True)
async def keys_move_a_card(ui):
    """Tab reaches the cards. Shift and the arrows move one, stop at the ends, and keep its position and focus."""
    await ui.tab_to(card("Backups"))
    await shift(ui, "Search", "Up", "Left", "Down", "Right")
    await holds(ui, todo=TODO[1:], doing=["Login", "Search", "Charts"])
    await ui.press("Shift+ArrowDown", "Shift+ArrowDown")
    await holds(ui, doing=["Login", "Charts", "Search"])
    await ui.focused(card("Search")).is_true()


@check
async def keys_pass_over_full_columns(ui):
    """A sideways move skips every full column on its way."""
    await shift(ui, "Avatars", "Right")
    await shift(ui, "Billing", "Right")
    await holds(ui, doing=["Login", "Charts", "Avatars"], done=["Billing"])
    await ui.press("Shift+ArrowLeft")
    await holds(ui, todo=["Billing", "Search", "Export"], done=[])


@check
async def new_cards_are_their_own(ui):
    """Titles are trimmed text, blank ones are ignored, and a twin moves by itself."""
    for title in ["  ", "<i>Docs</i>", " Search "]:
        await add(ui, title)
    await ui.value("new-title").equals("")
    await ui.focus(card("Search")[1])
    await ui.press("Shift+ArrowRight")
    await holds(ui, todo=[*TODO, "<i>Docs</i>"], doing=["Login", "Charts", "Search"])


@check
async def undo_skips_non_changes(ui):
    """Undo takes back real changes only, latest first."""
    await add(ui, "Docs")
    await shift(ui, "Export", "Up", "Up")
    await drop_in(ui, "Docs", "todo")
    await drop_in(ui, "Login", "review")
    await ui.click("undo")
    await holds(ui, todo=[*TODO, "Docs"])
    await ui.click("undo")
    await holds(ui, todo=TODO)


@check
async def survives_a_reload(ui):
    """Moves, additions and undoing are all kept, and Undo goes no further back than the reload."""
    await add(ui, "Docs")
    await shift(ui, "Docs", "Right", "Up", "Up")
    await ui.click("undo")
    await ui.reload()
    await add(ui, "Help")
    await shift(ui, "Help", "Right")
    await holds(ui, todo=TODO, doing=["Login", "Docs", "Charts"], done=["Help"])
    for _ in range(3):
        await ui.click_if_visible("undo")
    await holds(ui, todo=TODO, doing=["Login", "Docs", "Charts"], done=[])


@check(critical=True)
async def a_long_session_follows_the_rules(ui):
    """Through 16 drags, keys and undos, the columns, their counts and the message follow the rules."""
    await play_against(ui, Board, steps=16, seed=22)
