import re
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from urllib.parse import quote

from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

DEFAULT = "The quick brown fox\njumps over the lazy dog"
THUMB = "👍🏽"
FORMATS = {"bold": "bold", "Control+b": "bold", "italic": "italic", "Control+i": "italic"}
MARKS = ["ins", "del", "[data-commented]", "[data-current]", "[data-match]", "[data-held]"]
FIELDS = ("find", "replacement", "note")


@dataclass(frozen=True)
class Character:
    text: str
    formats: frozenset = frozenset()
    suggestion: str = ""
    comments: frozenset = frozenset()


class LeftOut(Exception):
    """The step cannot be taken here, or the brief leaves its result open."""


def split(text):
    return re.findall(f"{THUMB}|.", text.replace("\r\n", "\n"), re.DOTALL)


def described(letters):
    """Pairs of text and marks as runs, such as "The |quick<bold>"."""
    runs = groupby(letters, key=lambda letter: sorted(letter[1]))
    return "|".join("".join(text for text, _ in run) + (f"<{' '.join(marks)}>" if marks else "") for marks, run in runs)


class Document:
    """The brief's rules. Values are replaced and never changed, so that a shallow copy is a trial."""

    def __init__(self, text):
        self.text, self.anchor, self.head = tuple(map(Character, split(text))), 0, 0
        self.fields, self.focus, self.notes = dict.fromkeys(FIELDS, ""), "editor", ()
        self.suggesting, self.switched, self.group, self.idle = False, None, None, 0
        self.done = self.undone = ()

    @property
    def selection(self):
        return min(self.anchor, self.head), max(self.anchor, self.head)

    def at(self, index):
        return self.text[index].text if 0 <= index < len(self.text) else "\n"

    def select(self, anchor, head):
        if (anchor, head) != (self.anchor, self.head):
            self.anchor, self.head, self.switched, self.group = anchor, head, None, None

    def format_of(self, start, end):
        letters = (index for index in [*range(start, end), start - 1, end] if self.at(index) != "\n")
        return next((self.text[index].formats for index in letters), frozenset())

    def next_format(self):
        return self.format_of(*self.selection) if self.switched is None else self.switched

    def is_pressed(self, name):
        if self.anchor == self.head:
            return name in self.next_format()
        return {name in each.formats for each in self.text[slice(*self.selection)] if each.text != "\n"} == {True}

    def comments(self):
        """The start, number and end of each."""
        places = [
            [i for i, each in enumerate(self.text) if number in each.comments] for number in range(len(self.notes))
        ]
        return sorted((found[0], number, found[-1] + 1) for number, found in enumerate(places) if found)

    def quotes(self):
        return [" ".join("".join(map(self.at, range(start, end))).split()) for start, _, end in self.comments()]

    def matches(self):
        live = [index for index, each in enumerate(self.text) if each.suggestion != "del"]
        letters, wanted = "".join(self.at(index)[0] for index in live), re.escape(self.fields["find"])
        found = re.finditer(wanted, letters, re.IGNORECASE) if wanted else []
        return [(live[match.start()], live[match.end() - 1] + 1) for match in found]

    def alter(self, start, end, change):
        self.text = tuple(change(each) if start <= index < end else each for index, each in enumerate(self.text))

    def put(self, start, end, added, formats):
        stretch, tail = self.text[start:end], self.text[end:]
        kept = [each for each in stretch if self.suggesting and each.text != "\n" and each.suggestion != "ins"]
        head = (*self.text[:start], *(replace(each, suggestion="del") for each in kept))
        comments = head[-1].comments & tail[0].comments if head and tail else frozenset()
        comments |= stretch[0].comments & stretch[-1].comments if stretch else frozenset()
        letter = Character("", formats, "ins" * self.suggesting, comments)
        new = [
            Character(text, comments=comments) if text == "\n" else replace(letter, text=text) for text in split(added)
        ]
        if new and (*head, *new, *tail) == self.text:
            raise LeftOut
        self.text = (*head, *new, *tail)
        return len(self.text) - len(tail)

    def edit(self, added):
        self.anchor = self.head = self.put(*self.selection, added, self.next_format())
        self.switched = None

    def remove(self, key):
        start, end = self.selection
        if start == end and key == "Delete":
            end = min(end + 1, len(self.text))
        elif start == end:
            line = "".join(self.at(index)[0] for index in range(start)).rpartition("\n")[2]
            word = len(re.search(r"\S* *$", line)[0]) if key == "Control+Backspace" else 1
            start = max(start - max(word, 1), 0)
        after = self.put(start, end, "", frozenset())
        self.anchor = self.head = after if key == "Delete" else start
        self.switched = None

    def format(self, name):
        pressed = self.is_pressed(name)

        def change(each):
            formats = each.formats - {name} if pressed else each.formats | {name}
            return each if each.text == "\n" else replace(each, formats=formats)

        if self.anchor == self.head:
            self.switched = self.next_format() ^ {name}
        self.alter(*self.selection, change)

    def drop(self, indexes):
        self.anchor, self.head = (end - sum(index < end for index in indexes) for end in (self.anchor, self.head))
        self.text = tuple(each for index, each in enumerate(self.text) if index not in indexes)

    def settle(self, removed):
        start, end = (0, len(self.text)) if self.anchor == self.head else self.selection
        indexes = [index for index in range(start, end) if self.text[index].suggestion == removed]
        self.alter(start, end, lambda each: replace(each, suggestion=""))
        self.drop(indexes)

    def next(self):
        if found := self.matches():
            self.select(*next((match for match in found if match[0] >= self.selection[1]), found[0]))

    def replace_matches(self, matches):
        for start, end in reversed(matches):
            after = self.put(start, end, self.fields["replacement"], self.format_of(start, end))
            self.select(*(at if at <= start else after + max(0, at - end) for at in (self.anchor, self.head)))

    def replace_one(self):
        if self.selection in self.matches():
            after = self.put(*self.selection, self.fields["replacement"], self.format_of(*self.selection))
            self.select(after, after)
        self.next()

    def add_comment(self):
        if self.anchor != self.head and self.fields["note"]:
            self.alter(*self.selection, lambda each: replace(each, comments=each.comments | {len(self.notes)}))
            self.notes, self.fields = (*self.notes, self.fields["note"]), self.fields | {"note": ""}

    def embolden(self, first):
        self.switched = self.text[self.head - 1].formats
        self.alter(first, self.head, lambda each: replace(each, formats=each.formats | {"bold"}))
        self.drop([first, self.head - 1])

    def act(self, action, *arguments, kind=None):
        before, joins = (self.text, self.anchor, self.head), kind and kind == self.group and self.idle < 2000
        action(*arguments)
        self.group, self.idle = kind if before[0] != self.text else None, 0
        if before[0] != self.text:
            step = self.done[-1][0] if joins else before, (self.text, self.anchor, self.head)
            self.done, self.undone = (*self.done[: -1 if joins else None], step), ()

    def type(self, letter):
        if letter != " " and self.at(self.head - 1) == " ":
            self.group = None
        self.act(self.edit, letter, kind="typing")
        before = "".join(self.at(index)[0] for index in range(self.head))
        if not self.suggesting and (stars := re.search(r"\*(?! )[^*\n]+(?<! )\*\Z", before)):
            self.act(self.embolden, stars.start())

    def travel(self, undoing):
        self.switched = self.group = None
        if undoing and self.done:
            self.done, self.undone = self.done[:-1], (*self.undone, self.done[-1])
            self.text, self.anchor, self.head = self.undone[-1][0]
        elif not undoing and self.undone:
            self.done, self.undone = (*self.done, self.undone[-1]), self.undone[:-1]
            self.text, self.anchor, self.head = self.done[-1][1]

    def move(self, key):
        start, end = self.selection
        ends = {"ArrowLeft": max(self.head - 1, 0), "ArrowRight": min(self.head + 1, len(self.text))}
        if key.startswith("Shift+"):
            self.select(self.anchor, ends[key.removeprefix("Shift+")])
        elif key == "Control+a":
            self.select(0, len(self.text))
        else:
            ends = ends if start == end else {"ArrowLeft": start, "ArrowRight": end}
            self.select(*[(ends | {"Control+Home": 0, "Control+End": len(self.text)})[key]] * 2)

    def use_card(self, verb, index):
        if index >= len(self.comments()):
            raise LeftOut
        start, number, end = self.comments()[index]
        if verb == "quote":
            self.act(self.select, start, end)
        else:
            self.act(self.alter, start, end, lambda each: replace(each, comments=each.comments - {number}))

    def use_pointer(self, verb, start, end):
        first, last = self.selection
        # A drag that starts in selected text would carry it.
        if max(start, end) > len(self.text) or (verb == "drag" and first < last and first <= start <= last):
            raise LeftOut
        if THUMB in (self.at(start), self.at(end), self.at(start - 1), self.at(end - 1)):
            raise LeftOut
        self.select(start, end)

    def apply(self, verb, value):
        buttons = {"accept": partial(self.settle, "del"), "reject": partial(self.settle, "ins"), "next": self.next}
        buttons |= {"replace": self.replace_one, "replace-all": lambda: self.replace_matches(self.matches())}
        buttons["add-comment"] = self.add_comment
        if verb in FIELDS:
            self.fields, self.focus, self.group = self.fields | {verb: value}, verb, None
            return
        if verb == "wait":
            self.idle += int(value)
            return
        if verb == "Enter" and self.focus in ("find", "note"):
            self.act(self.next if self.focus == "find" else self.add_comment)
            return
        is_key = verb in ("type", "paste") or not verb.islower()
        if (is_key and (verb == "Escape") != (self.focus in FIELDS)) or (verb in buttons and self.switched is not None):
            raise LeftOut
        self.focus = "editor"
        if verb in buttons:
            self.act(buttons[verb])
        elif verb in FORMATS:
            self.act(self.format, FORMATS[verb])
        elif verb in ("undo", "redo", "Control+z", "Control+y"):
            self.travel(verb in ("undo", "Control+z"))
        elif verb == "suggesting":
            self.suggesting, self.group = not self.suggesting, None
        elif verb in ("quote", "resolve"):
            self.use_card(verb, int(value))
        elif verb in ("click", "drag"):
            self.use_pointer(verb, int(value.split()[0]), int(value.split()[-1]))
        elif verb == "type":
            for letter in value:
                self.type(letter)
        elif verb in ("paste", "Enter", "Shift+Enter"):
            self.act(self.edit, value or "\n")
        elif verb in ("Backspace", "Control+Backspace", "Delete"):
            self.act(self.remove, verb, kind=verb if verb == "Backspace" and self.anchor == self.head else None)
        elif verb != "Escape":
            self.move(verb)

    def paragraphs(self):
        start, end = self.selection
        current = {number for first, number, last in self.comments() if first <= start and end <= last}
        matched, found = {index for match in self.matches() for index in range(*match)}, [[]]
        for index, each in enumerate(self.text):
            held = self.focus != "editor" and start <= index < end
            states = [each.suggestion == "ins", each.suggestion == "del", each.comments, each.comments & current]
            marks = [mark for mark, applies in zip(MARKS, [*states, index in matched, held], strict=True) if applies]
            if each.text == "\n":
                found.append([])
            else:
                found[-1].append((each.text, [*each.formats, *marks]))
        return list(map(described, found))

    def place(self, position):
        """A position as its paragraph, and the UTF-16 units before it there."""
        lines = "".join(map(self.at, range(position))).split("\n")
        return len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2


async def selected_places(ui):
    """The browser's anchor and focus, each as `Document.place` gives it."""

    def place(ends):
        passed = [end for end in ends if end]
        if passed and (passed[-1][1] or len(passed) == len(ends)):
            return len(passed) - 1, passed[-1][0]
        return len(passed), 0

    return [place(ends) for ends in zip(*await ui.selected_ends("paragraph"), strict=True)]


class Editor(Rules):
    """A step is a key, a button, a field with its text, or a verb such as "type ab" or "drag 4 9". _ is a space."""

    def __init__(self, text):
        self.opening, self.document = text, Document(text)

    async def open(self, ui):
        await ui.goto("" if self.opening == DEFAULT else f"?text={quote(self.opening)}")
        await ui.focus("editor")

    async def point(self, ui, position):
        line, offset = self.document.place(position)
        if not (letters := await ui.letters(hook("paragraph")[line])):
            return (await ui.box(hook("paragraph")[line])).at(0.3, 0.5)
        return letters[offset].at(0.2, 0.5) if offset < len(letters) else letters[-1].at(0.8, 0.5)

    async def take(self, ui, step):
        verb, _, value = step.partition(" ")
        value, old, new = value.replace("_", " "), self.document, copy(self.document)
        try:
            new.apply(verb, value)
        except LeftOut:
            return
        # Whether a key or click that changes nothing ends a run of typing, or a switched format, is left open.
        is_quiet = verb in (*FIELDS, *FORMATS, "wait", "suggesting", "Escape", "undo", "redo", "Control+z", "Control+y")
        is_idle = new.text == old.text and (new.selection == old.selection or verb == "Backspace")
        if (is_idle and not is_quiet and (old.group or old.switched is not None)) or "" in new.quotes():
            return
        if verb in FIELDS:
            await ui.fill(verb, value)
        elif verb in ("type", "paste"):
            await (ui.keys if verb == "type" else ui.paste)(value)
        elif verb == "wait":
            await ui.advance(int(value))
        elif verb in ("click", "drag"):
            await ui.scroll_to(hook("paragraph")[0])
            points = [await self.point(ui, int(position)) for position in value.split()]
            await (ui.click if verb == "click" else partial(ui.drag, steps=3))(*points)
        elif verb.islower():
            await ui.click(hook(verb)[int(value or 0)])
        else:
            await ui.press(verb)
        self.document = new

    async def expect_shown(self, ui):
        document = self.document
        found = [
            [(text.replace("\xa0", " "), marks) for text, marks in runs if text]
            for runs in await ui.runs("paragraph", *MARKS)
        ]
        expect(list(map(described, found)), "the paragraphs").equals(document.paragraphs())
        await ui.focused(document.focus).is_true()
        if document.focus == "editor":
            places = [document.place(document.anchor), document.place(document.head)]
            expect(await selected_places(ui), "the paragraph and offset of the selection's anchor and focus").equals(
                places
            )
        for name in ("bold", "italic"):
            await ui.attr(name, "aria-pressed").equals(str(document.is_pressed(name)).lower())
        await ui.number("matches").equals(len(document.matches()))
        if document.notes:
            start, end = document.selection
            await ui.texts("card-note").equals([document.notes[number] for _, number, _ in document.comments()])
            await ui.texts("quote").equals(document.quotes())
            current = ui.attrs("card", "aria-current").map(lambda states: [state == "true" for state in states])
            await current.equals([first <= start and end <= last for first, _, last in document.comments()])
            await ui.value("note").equals(document.fields["note"])

    def steps(self, random):
        while True:
            start = random.randrange(len(self.document.text) + 1)
            drag = f"drag {start} {max(0, min(len(self.document.text), start + random.choice([-7, -3, 2, 5, 9])))}"
            typed = "type " + random.choice(["o_t", "he", "*so*x", "_a", "t"])
            removal = random.choice(["Backspace", "Backspace", "Delete", "Control+Backspace"])
            arrow = random.choice(["", "Shift+"]) + random.choice(["ArrowLeft", "ArrowRight"])
            found = [
                f"find {random.choice(['o', 'the', 'e_', 'T'])}",
                f"replacement {random.choice(['', 'oo', 'Z_t'])}",
            ]
            yield from random.choice(
                [
                    [drag, random.choice(list(FORMATS)), arrow, typed],
                    [drag, f"note n{len(self.document.notes)}", "add-comment", arrow, random.choice([typed, removal])],
                    [f"click {start}", removal, removal, random.choice(["Enter", "paste ot\nto", typed])],
                    ["suggesting", drag, random.choice([typed, removal, "Enter"]), removal],
                    [drag, *found, "replace-all", arrow],
                    [found[0], "Enter", "replace", random.choice(["Control+z", arrow])],
                    [random.choice([drag, f"quote {random.randrange(2)}"]), random.choice(["accept", "reject", typed])],
                    ["undo", "Control+z", random.choice([arrow, "Control+b"]), "Control+y"],
                ]
            )


async def play(ui, text, *steps):
    """Open a text and take the steps, which a semicolon also separates, comparing the page with the rules after each."""
    editor = Editor(text)
    await editor.open(ui)
    await go_on(ui, editor, *steps)
    return editor


async def go_on(ui, editor, *steps):
    for step in "; ".join(steps).split("; "):
        await editor.take(ui, step)
        await editor.expect_shown(ui)


async def expect_selected(ui, editor, anchor, head):
    """For what the browser does by itself, which the rules do not model."""
    editor.document.focus = "editor"
    editor.document.select(anchor, head)
    await editor.expect_shown(ui)


@scene
async def a_review(ui):
    steps = "drag 4 9; bold; drag 10 19; note Is it really brown?; add-comment; suggesting; drag 35 39; type sleepy; find the"
    await play(ui, DEFAULT, steps)


@check(critical=True)
async def formats_keep_the_selection(ui):
    """A backward selection across paragraphs keeps its ends through formatting, and new text takes the right format."""
    editor = await play(
        ui, DEFAULT, "drag 25 10; bold; Shift+ArrowLeft; Control+b; italic; Control+b; Shift+ArrowRight"
    )
    await go_on(ui, editor, "type a; click 9; Enter; type b; Control+Home; Shift+ArrowRight; bold; ArrowLeft; type c")
    expect(editor.document.paragraphs()[0], "the rules' first paragraph").equals("cT<bold>|he quick")


@check(critical=True)
async def spaces_breaks_and_emoji(ui):
    """Spaces, empty paragraphs, pasted lines and emoji are edited a character at a time."""
    editor = await play(
        ui,
        f"a{THUMB}b\n\n  <i>c</i>  ",
        "ArrowRight; Delete; Control+z; ArrowRight; Backspace; undo; Control+End; Control+Backspace; Control+Backspace",
        f"Control+Backspace; Shift+Enter; paste x{THUMB}\r\n\r\n_y; Control+a; Backspace; Backspace; type a___b; Enter",
    )
    letters = await ui.letters(hook("paragraph")[0])
    expect(letters[4].left - letters[0].right, "the width of three spaces").above(2 * letters[1].width + 1)
    await ui.box(hook("paragraph")[1]).map(lambda box: box.height).at_least(12)
    await go_on(ui, editor, "Backspace; Control+a; bold; type z")


@check
async def a_switched_format_lasts_one_edit(ui):
    """A format switched at the caret waits through the fields, and lapses when the caret moves, even away and back."""
    await play(
        ui,
        DEFAULT,
        "click 4; bold; Control+i; type ab; Control+b; ArrowLeft; ArrowRight; type c; bold; find o; Escape; type d",
        "Control+i; Backspace; type e; Control+End; Control+b; Enter; type f; bold; suggesting; paste g\nh; bold; undo",
    )


@check
async def stars_make_bold(ui):
    """Stars make text bold as a step of its own, and typing goes on in the star's format."""
    await play(
        ui,
        "a *b\nc",
        "Control+End; type *_*; Control+i; type de*; type f; Control+z; Control+z; Control+z; Control+y; Control+y",
        "type **; suggesting; type g*; suggesting; type h_*; Backspace; Backspace; type *; Backspace",
    )


@check(critical=True)
async def suggestions_are_kept_apart(ui):
    """Suggested edits strike and insert, leave the caret on the right side, and are settled within the selection."""
    await play(
        ui,
        DEFAULT,
        "suggesting; drag 9 4; type slow; Backspace; click 9; Backspace; Delete; drag 19 26; Delete; Control+Backspace",
        "drag 11 2; Backspace; suggesting; click 5; type x; drag 22 6; accept; Shift+ArrowLeft; reject; undo",
        "suggesting; Control+End; Enter; type ab; ArrowLeft; reject; Control+z; accept",
    )


@check
async def comments_follow_their_characters(ui):
    """Overlapping comments grow from inside only, outlive being retyped, and come back with undo."""
    await play(
        ui,
        DEFAULT,
        "note one; add-comment; drag 10 25; add-comment; drag 4 15; note two; Enter; Escape; ArrowRight; type a",
        "click 4; type b; quote 0; type c; type d; drag 9 3; Backspace; undo; drag 12 5; note <b>three</b>; add-comment",
        "suggesting; drag 2 7; type e; quote 1; paste f\ng; resolve 0; undo; Control+a; accept; Backspace; accept; undo",
    )


@check
async def find_reads_past_struck_text(ui):
    """Matches are literal, skip struck text and follow every edit, and Replace moves on past its own text."""
    await play(
        ui,
        "aaa a.a Axa\na İa ba",
        "find a.; find aa; suggesting; drag 9 10; Delete; replacement aaa; Enter; next; replace; replace; suggesting",
        "replace; Control+z; Control+y; find a_a; Enter; Enter; Escape; Delete; find",
    )


@check(critical=True)
async def replace_all_keeps_the_selection(ui):
    """Replace all is one step, and carries formats, comments and both ends of a backward selection along."""
    await play(
        ui,
        "one two one\noneone two",
        "drag 0 1; bold; drag 8 11; note whole; add-comment; drag 13 17; note part; add-comment; drag 15 1; find ONE",
        "replacement $&_1; replace-all; Shift+ArrowRight; undo; suggesting; replace-all; find two; replacement",
        "replace-all; accept; undo; undo; redo",
    )


@check
async def undo_groups_typing(ui):
    """Typing is undone by the word, the pause and the interruption, with the selection that it began with."""
    await play(
        ui,
        DEFAULT,
        "drag 9 4; type ab__cd; wait 1400; type e; wait 1400; type f; wait 2100; type g; ArrowLeft; ArrowRight; type h",
        "Backspace; Backspace; Delete; Delete; Control+z; Control+z; Control+z; Control+z; accept; bold; Control+y",
        "Control+z; Control+z; Control+z; Control+z; Shift+ArrowLeft; redo; type i; undo; undo",
    )


@check
async def the_selection_is_held(ui):
    """The selection is held outside the editor, and is back after Tab, but a press in the text sets its own."""
    editor = await play(ui, DEFAULT, "drag 15 4; find o")
    await ui.tab_to("editor", strict=True)
    await expect_selected(ui, editor, 15, 4)
    await go_on(ui, editor, "Shift+ArrowLeft; note x; click 7; drag 22 30; note y; drag 2 12")
    await ui.click((2, 2))
    await ui.click("italic")
    editor.document.apply("italic", "")
    await go_on(ui, editor, "note z")
    await ui.drag(await editor.point(ui, 6), await editor.point(ui, 27))
    await expect_selected(ui, editor, 6, 27)
    await go_on(ui, editor, "find u")
    async with ui.holding("Shift"):
        await ui.click(await editor.point(ui, 30))
    await ui.press("Control+End")
    await expect_selected(ui, editor, len(DEFAULT), len(DEFAULT))
    await go_on(ui, editor, "drag 14 3; find q")
    await ui.double_click(await editor.point(ui, 12))
    await expect_selected(ui, editor, 10, 15)


@check
async def the_browser_still_selects(ui):
    """Drags, double and triple clicks, Shift and vertical arrows work as ever while comments become current."""
    line = "mmmm mmmm mmmm"
    editor = await play(
        ui, f"{line}\nmm\n{line}", "drag 6 8; note a; add-comment; drag 15 17; note b; add-comment; click 12"
    )
    for key, position in [("ArrowDown", 17), ("ArrowDown", 30), ("ArrowUp", 17), ("ArrowUp", 12), ("Home", 0)]:
        await ui.press(key)
        await expect_selected(ui, editor, position, position)
    await ui.mouse_down(await editor.point(ui, 7))
    for position in (8, 11, 7, 2, 25):
        await ui.hover(await editor.point(ui, position), steps=2)
        await expect_selected(ui, editor, 7, position)
    await ui.mouse_up()
    async with ui.holding("Shift"):
        await ui.click(await editor.point(ui, 6))
    await expect_selected(ui, editor, 7, 6)
    await go_on(ui, editor, "click 20")
    await ui.double_click(await editor.point(ui, 7))
    await expect_selected(ui, editor, 5, 9)
    await ui.click(await editor.point(ui, 25), count=3)
    await expect_selected(ui, editor, 18, 32)
    await go_on(ui, editor, "type x")
    await ui.drag(await editor.point(ui, 16), "bold", steps=3)
    await go_on(ui, editor, "Control+Home; type y")


@check
async def states_show_and_move_nothing(ui):
    """Held text, matches, comments and current comments each show, and leave the letters where they were."""
    editor, line = await play(ui, DEFAULT, "note a"), hook("paragraph")[1]
    first, letters = await ui.box(line), await ui.letters(line)
    pictures = [await ui.picture(line)]
    for steps in ["find lazy", "drag 20 25; note b", "add-comment; click 22; note c", "click 2; note d"]:
        await go_on(ui, editor, steps)
        pictures.append(await ui.picture(line))
        left = (await ui.box(line)).left - first.left
        expect([box.left - left for box in await ui.letters(line)], "the letters' lefts").near(
            [box.left for box in letters], 1.5
        )
    expect(len(set(pictures)), "the number of different looks").equals(len(pictures))


@check(critical=True)
async def a_long_session(ui):
    """Seeded edits, suggestions, comments, replacements and undos agree with the rules at every step."""
    await play_against(ui, partial(Editor, DEFAULT), steps=90, seed=1)


@check
async def another_long_session(ui):
    """A second seeded session agrees with the rules at every step."""
    await play_against(ui, partial(Editor, "to the top\n\nOtto the  toot"), steps=90, seed=2)
