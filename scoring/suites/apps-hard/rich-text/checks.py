import json
import re
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from urllib.parse import quote

from scoring.browser.checks import check, expect, hook, region, scene
from scoring.browser.sequences import Rules, play_against

DEFAULT = "The quick brown fox\njumps over the lazy dog"
THUMB = "👍🏽"
FORMATS = {"bold": "bold", "Control+b": "bold", "italic": "italic", "Control+i": "italic"}
MARKS = ["ins", "del", "[data-commented]", "[data-current]", "[data-match]", "[data-held]"]
FIELDS = ("find", "replacement", "note")
VIEW = region("view")
# The assistant's edits are so far apart that each comes only when a check waits for it.
ASSISTANT_MS = 60_000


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

    def __init__(self, text, edits):
        self.edits, self.assisted, self.draft = edits, 0, None
        self.text, self.anchor, self.head = tuple(map(Character, split(text))), 0, 0
        self.fields, self.focus, self.notes = dict.fromkeys(FIELDS, ""), "editor", ()
        self.suggesting, self.switched, self.group, self.idle = False, None, None, 0
        self.done = self.undone = ()

    @property
    def selection(self):
        return min(self.anchor, self.head), max(self.anchor, self.head)

    @property
    def state(self):
        return self.text, self.notes, self.anchor, self.head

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

    def numbers(self):
        return [number for _, number, _ in self.comments()]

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
            self.select(*self.ends_through(start, end, after))

    def ends_through(self, start, end, after):
        return [at if at <= start else after + max(0, at - end) for at in (self.anchor, self.head)]

    def replace_one(self):
        if self.selection in self.matches():
            after = self.put(*self.selection, self.fields["replacement"], self.format_of(*self.selection))
            self.select(after, after)
        self.next()

    def add_comment(self):
        if self.anchor != self.head and self.fields["note"]:
            self.alter(*self.selection, lambda each: replace(each, comments=each.comments | {len(self.notes)}))
            self.notes, self.fields = (*self.notes, self.fields["note"]), self.fields | {"note": ""}

    def resolve(self, number):
        self.alter(0, len(self.text), lambda each: replace(each, comments=each.comments - {number}))

    def save_note(self):
        (number, note), self.draft = self.draft, None
        if note:
            self.notes = (*self.notes[:number], note, *self.notes[number + 1 :])
        else:
            self.resolve(number)

    def carry(self, to):
        (start, end), before = self.selection, self.text
        moved = [each for each in self.text[start:end] if each.suggestion != "del"]
        is_unclear = THUMB in (self.at(to), self.at(to - 1)) or self.at(start) == "\n" or not moved
        if is_unclear or start <= to <= end or to > len(self.text):
            raise LeftOut
        after = self.put(to, to, "".join(each.text for each in moved), frozenset())
        formats = iter(each.formats for each in moved)
        self.alter(to, after, lambda each: replace(each, formats=next(formats)))
        self.select(to, after)
        if to < start:
            start, end = start + len(moved), end + len(moved)
        self.select(*self.ends_through(start, end, self.put(start, end, "", frozenset())))
        if self.text == before:
            raise LeftOut

    def assist(self):
        *stretch, added = self.edits[self.assisted]
        start, end = (min(position, len(self.text)) for position in stretch)
        if self.switched is not None and start <= self.head <= end:
            raise LeftOut
        suggesting, self.suggesting = self.suggesting, False
        after = self.put(start, end, added, self.format_of(start, end))
        self.anchor, self.head = self.ends_through(start, end, after)
        self.suggesting, self.assisted = suggesting, self.assisted + 1
        if self.draft and self.draft[0] not in self.numbers():
            self.draft, self.focus = None, "editor"

    def act(self, action, *arguments, kind=None):
        before, joins = self.state, kind and kind == self.group and self.idle < 2000
        action(*arguments)
        changed = before[:2] != self.state[:2]
        self.group, self.idle = kind if changed else None, 0
        if changed:
            step = self.done[-1][0] if joins else before, self.state
            self.done, self.undone = (*self.done[: -1 if joins else None], step), ()

    def type(self, letter):
        if letter != " " and self.at(self.head - 1) == " ":
            self.group = None
        self.act(self.edit, letter, kind="typing")

    def travel(self, undoing):
        self.switched = self.group = None
        if undoing and self.done:
            self.done, self.undone = self.done[:-1], (*self.undone, self.done[-1])
            self.text, self.notes, self.anchor, self.head = self.undone[-1][0]
        elif not undoing and self.undone:
            self.done, self.undone = (*self.done, self.undone[-1]), self.undone[:-1]
            self.text, self.notes, self.anchor, self.head = self.done[-1][1]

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

    def use_card(self, verb, value):
        index, _, note = value.partition(" ")
        if int(index) >= len(self.comments()) or (verb == "renote" and self.switched is not None):
            raise LeftOut
        number = self.numbers()[int(index)]
        if self.draft and (verb, number) != ("renote", self.draft[0]):
            self.act(self.save_note)
        if number not in self.numbers():
            raise LeftOut
        start, _, end = self.comments()[self.numbers().index(number)]
        self.focus = "editor"
        if verb == "renote":
            self.focus, self.draft, self.group = "card-note", (number, note), None
        elif verb == "quote":
            self.act(self.select, start, end)
        else:
            self.act(self.resolve, number)

    def use_pointer(self, verb, start, end):
        first, last = self.selection
        # A drag that starts in selected text would carry it.
        if max(start, end) > len(self.text) or (verb == "drag" and first < last and first <= start <= last):
            raise LeftOut
        if THUMB in (self.at(start), self.at(end), self.at(start - 1), self.at(end - 1)):
            raise LeftOut
        self.select(start, end)

    def apply(self, verb, value):
        if verb == "wait":
            self.idle += int(value)
        elif verb == "assistant":
            if self.assisted == len(self.edits):
                raise LeftOut
            self.act(self.assist)
        elif verb in ("renote", "quote", "resolve"):
            self.use_card(verb, value)
        elif verb == "Enter" and self.draft:
            draft = self.draft
            self.act(self.save_note)
            self.draft, self.focus = (draft, self.focus) if draft[1] else (None, "editor")
        elif verb == "Enter" and self.focus in ("find", "note"):
            self.act(self.next if self.focus == "find" else self.add_comment)
        else:
            if self.draft and verb != "Escape":
                self.act(self.save_note)
            self.draft = None
            self.use_editor(verb, value)

    def use_editor(self, verb, value):
        buttons = {"accept": partial(self.settle, "del"), "reject": partial(self.settle, "ins"), "next": self.next}
        buttons |= {"replace": self.replace_one, "replace-all": lambda: self.replace_matches(self.matches())}
        buttons["add-comment"] = self.add_comment
        if verb in FIELDS:
            self.fields, self.focus, self.group = self.fields | {verb: value}, verb, None
            return
        needs_editor = verb in ("type", "paste", "carry") or not verb.islower()
        if needs_editor and (verb == "Escape") == (self.focus == "editor"):
            raise LeftOut
        if verb in buttons and self.switched is not None:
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
        elif verb == "carry":
            self.act(self.carry, int(value))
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
    """A step is a key, a button, a field with its text, or a verb such as "type ab" or "drag 4 9". _ is a space.

    "carry 9" drags the selected text there, "renote 0 ab" fills a card's field, and "assistant" waits for the next of
    `edits`, each a start, an end and a text.
    """

    def __init__(self, text, edits=()):
        self.opening, self.document, self.opened = text, Document(text, edits), 0

    async def open(self, ui):
        edits = [
            {"at": number * ASSISTANT_MS, "start": start, "end": end, "text": text}
            for number, (start, end, text) in enumerate(self.document.edits, 1)
        ]
        parameters = [f"text={quote(self.opening)}"] if self.opening != DEFAULT else []
        parameters += [f"assistant={quote(json.dumps(edits))}"] if edits else []
        self.opened = ui.elapsed
        await ui.goto("?" + "&".join(parameters))
        await ui.focus("editor")

    async def letter(self, ui, position):
        """The box of the character there, or else of the last in its paragraph, or else of the empty paragraph."""
        line, offset = self.document.place(position)
        letters = await ui.letters(hook("paragraph")[line])
        return letters[min(offset, len(letters) - 1)] if letters else await ui.box(hook("paragraph")[line])

    async def point(self, ui, position):
        return (await self.letter(ui, position)).at(0.8 if self.document.at(position) == "\n" else 0.2, 0.5)

    async def take(self, ui, step):
        verb, _, value = step.partition(" ")
        value, old, new = value.replace("_", " "), self.document, copy(self.document)
        try:
            new.apply(verb, value)
        except LeftOut:
            return
        # Whether a key or click that changes nothing ends a run of typing, or a switched format, is left open.
        is_quiet = verb in (*FIELDS, *FORMATS, "wait", "suggesting", "Escape", "undo", "redo", "Control+z", "Control+y")
        is_quiet = is_quiet or verb in ("assistant", "renote")
        is_idle = new.text == old.text and (new.selection == old.selection or verb == "Backspace")
        if (is_idle and not is_quiet and (old.group or old.switched is not None)) or "" in new.quotes():
            return
        if verb in FIELDS:
            await ui.fill(verb, value)
        elif verb in ("type", "paste"):
            await (ui.keys if verb == "type" else ui.paste)(value)
        elif verb == "wait":
            await ui.advance(int(value))
        elif verb == "assistant":
            await ui.jump(self.opened + new.assisted * ASSISTANT_MS - ui.elapsed)
            await ui.advance(100)
        elif verb == "renote":
            await ui.fill(hook("card-note")[int(value[0])], new.draft[1])
        elif verb == "carry":
            await ui.drag((await self.letter(ui, old.selection[0])).center, await self.point(ui, int(value)))
        elif verb in ("click", "drag"):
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
        card = document.draft and hook("card-note")[document.numbers().index(document.draft[0])]
        await ui.focused(card or document.focus).is_true()
        if document.focus == "editor":
            places = [document.place(document.anchor), document.place(document.head)]
            expect(await selected_places(ui), "the paragraph and offset of the selection's anchor and focus").equals(
                places
            )
        for name in ("bold", "italic"):
            await ui.attr(name, "aria-pressed").equals(str(document.is_pressed(name)).lower())
        await ui.number("matches").equals(len(document.matches()))
        notes = dict([*enumerate(document.notes), *filter(None, [document.draft])])
        await ui.texts("card-note").equals([notes[number] for number in document.numbers()])
        if document.notes:
            start, end = document.selection
            await ui.texts("quote").equals(document.quotes())
            current = ui.attrs("card", "aria-current").map(lambda states: [state == "true" for state in states])
            await current.equals([first <= start and end <= last for first, _, last in document.comments()])
            await ui.value("note").equals(document.fields["note"])

    def steps(self, random):
        while True:
            start = random.randrange(len(self.document.text) + 1)
            drag = f"drag {start} {max(0, min(len(self.document.text), start + random.choice([-7, -3, 2, 5, 9])))}"
            typed = "type " + random.choice(["o_t", "he", "sox", "_a", "t"])
            removal = random.choice(["Backspace", "Backspace", "Delete", "Control+Backspace"])
            arrow = random.choice(["", "Shift+"]) + random.choice(["ArrowLeft", "ArrowRight"])
            found = [
                f"find {random.choice(['o', 'the', 'e_', 'T'])}",
                f"replacement {random.choice(['', 'oo', 'Z_t'])}",
            ]
            renote = f"renote {random.randrange(2)} {random.choice(['', 'ab', 'cd'])}"
            carry = f"carry {random.randrange(len(self.document.text) + 1)}"
            yield from random.choice(
                [
                    [drag, random.choice(list(FORMATS)), "assistant", arrow, typed],
                    [drag, carry, random.choice(["assistant", typed, "italic"])],
                    [drag, "note m", "Enter", renote, random.choice(["assistant", "undo", "bold", drag, "resolve 1"])],
                    [drag, f"note n{len(self.document.notes)}", "add-comment", arrow, random.choice([typed, removal])],
                    [f"click {start}", removal, removal, random.choice(["Enter", "paste ot\nto", typed])],
                    ["suggesting", drag, random.choice([typed, removal, "Enter"]), removal],
                    [drag, *found, "replace-all", arrow],
                    [found[0], "Enter", "replace", random.choice(["Control+z", arrow])],
                    [random.choice([drag, f"quote {random.randrange(2)}"]), random.choice(["accept", "reject", typed])],
                    ["undo", "Control+z", random.choice([arrow, "Control+b"]), "Control+y"],
                ]
            )


async def play(ui, text, *steps, edits=()):
    """Open a text and take the steps, which a semicolon also separates, comparing the page with the rules after each."""
    editor = Editor(text, edits)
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


async def hold(ui, editor, place, *steps):
    """Press at a place, take steps that need no mouse, and keep the button down."""
    await ui.mouse_down(place)
    for step in steps:
        await editor.take(ui, step)


async def scroll(ui, distance):
    """A turn of the wheel reaches the page in real time, so wait until it has."""
    before = await ui.box(hook("paragraph")[0])
    await ui.wheel((await ui.box(VIEW)).at(0.3, 0.5), distance)
    for _ in range(100):
        if await ui.box(hook("paragraph")[0]) != before:
            return
        await ui.advance(0)
    await ui.box(hook("paragraph")[0]).differs_from(before)


async def expect_end_in_view(ui, editor):
    view, letter = await ui.box(VIEW), await editor.letter(ui, editor.document.head)
    expect(view.bottom, "the bottom of the view").at_most(801)
    expect(letter.center.y, "the middle of the line with the selection's moving end").between(view.top, view.bottom)


async def expect_cards_level(ui, editor):
    text, above = await ui.box(region("editor")), float("-inf")
    for (start, _, _), card in zip(editor.document.comments(), await ui.boxes("card"), strict=True):
        line = await editor.letter(ui, start)
        # A line starts up to 8 px above its letters.
        lowest, highest = max(line.top + 13, above + 17), max(line.top - 20, above - 1)
        expect(card.top, "the top of a card").between(highest, lowest)
        expect(card.overlap(text), "the area that a card shares with the editor").equals(0)
        above = card.bottom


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
        "find a.; find aa; suggesting; drag 9 10; Delete; replacement aaa; next; next; replace; replace; suggesting",
        "replace; Control+z; Control+y; find a_a; Enter; Enter; Escape; Delete; find",
    )


@check(critical=True)
async def replace_all_keeps_the_selection(ui):
    """Replace all is one step, and carries formats, comments and both ends of a backward selection along."""
    await play(
        ui,
        "one two one\noneone two",
        "drag 0 1; bold; drag 8 11; note whole; add-comment; drag 13 17; note part; add-comment; drag 18 1; find ONE",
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


@check
async def selected_text_is_carried(ui):
    """Dragged text moves with its formats, a click in it leaves a caret, and an abandoned drag changes nothing."""
    editor = await play(
        ui,
        DEFAULT,
        "drag 4 7; bold; drag 10 4; carry 26; carry 0; undo; suggesting; drag 15 4; carry 35; undo; suggesting",
        "click 0; drag 4 15; click 8; drag 15 4",
    )
    for place in ["find", await editor.point(ui, 12)]:
        await ui.drag(await editor.point(ui, 6), place)
        await ui.value("find").equals("")
        await editor.expect_shown(ui)
    await ui.mouse_down(await editor.point(ui, 6))
    await ui.hover(await editor.point(ui, 30), steps=4)
    await ui.press("Escape")
    await ui.mouse_up()
    await go_on(ui, editor, "Shift+ArrowLeft; find z")
    await ui.drag(await editor.point(ui, 6), await editor.point(ui, 30))
    await expect_selected(ui, editor, 6, 30)


@check(critical=True)
async def a_note_is_saved_first(ui):
    """A changed note is a step before whatever the user turns to, and the click that saves it still lands."""
    await play(
        ui,
        DEFAULT,
        "drag 0 3; note a; Enter; drag 4 9; note b; Enter; drag 10 15; note c; Enter; renote 0 d; undo; redo",
        "renote 1 e; bold; undo; undo; renote 2 f; Escape; renote 2 g; Enter; renote 1 h; drag 30 22; Control+z",
        "renote 0; resolve 1; undo; undo; renote 0; quote 1; undo; renote 0; renote 1 i; suggesting; renote 0; Enter",
    )


@check
async def cards_stand_by_their_lines(ui):
    """Cards stay level with their comments, or just clear of each other, through edits, wrapping and resizing."""
    text = "top\n" + "wide words " * 22 + "\n" * 12 + "one two"
    editor = await play(ui, text, "drag 0 3; note a; Enter; drag 230 238; note b; Enter", edits=[(4, 4, "\n\n\n")])
    for steps in [
        "Escape; Control+End; Shift+ArrowLeft; note c; Enter; note d; Enter; note e; Enter",
        "Escape; Control+Home; drag 4 225; bold",
        "note long; Enter; assistant",
        "resolve 0",
    ]:
        await go_on(ui, editor, steps)
        await expect_cards_level(ui, editor)
    await ui.resize(920, 800)
    await expect_cards_level(ui, editor)
    await ui.reachable(hook("resolve")[-1]).is_true()
    await expect_cards_level(ui, editor)


@check(critical=True)
async def the_assistant_edits_around_the_user(ui):
    """Its edits are plain steps of their own, which keep a backward selection, a switched format and a held one."""
    await play(
        ui,
        DEFAULT,
        "suggesting; drag 15 4; assistant; Shift+ArrowLeft; click 30; type ab; bold; assistant; type c; Control+z",
        "Control+z; Control+y; drag 2 9; find o; assistant; Escape; assistant; type d; undo; undo",
        edits=[(0, 3, f"A{THUMB}\nvery"), (0, 2, ""), (6, 12, "o o"), (40, 999, "!")],
    )


@check
async def the_assistant_leaves_the_arrow_keys_alone(ui):
    """Up and Down keep their column through its edits, and a caret at the end of a wrapped line stays on that line."""
    line = "mmmm mmmm mmmm"
    edits = [(33, 36, "fin"), (0, 0, "new\n"), (19, 21, "nn")]
    editor = await play(ui, f"{line}\nmm\n{line}\nend", "click 12", edits=edits)
    for first, second, position in [("Down", "Down", 30), ("Up", "Up", 16), ("Down", "Down", 34)]:
        await ui.press(f"Arrow{first}")
        await editor.take(ui, "assistant")
        await ui.press(f"Arrow{second}")
        await expect_selected(ui, editor, position, position)
    editor = await play(ui, "top\n" + "wide words " * 20, "click 6", edits=[(0, 3, "tip")])
    await ui.press("End")
    await editor.take(ui, "assistant")
    await ui.press("Home")
    await expect_selected(ui, editor, 4, 4)


@check
async def arrows_start_from_the_caret(ui):
    """After a character beside it has gone, the arrow keys still go on from where the caret is."""
    line = "mmmm mmmm mmmm"
    editor = await play(ui, f"{line}\nmmm\n{line}", "click 12")
    await ui.press("ArrowDown")
    await expect_selected(ui, editor, 18, 18)
    await go_on(ui, editor, "Backspace")
    await ui.press("ArrowDown")
    await expect_selected(ui, editor, 20, 20)
    await play(
        ui, DEFAULT, "click 8; ArrowRight; assistant; assistant; ArrowRight", edits=[(4, 9, ""), (0, 0, "Well, ")]
    )


@check
async def the_assistant_leaves_the_mouse_alone(ui):
    """A click, a selection and a drag of text go on from the characters that were pressed, wherever those have gone."""
    editor = await play(ui, DEFAULT, "click 0", edits=[(0, 0, "Well, ")] * 4)
    await hold(ui, editor, await editor.point(ui, 4), "assistant")
    await ui.mouse_up()
    await expect_selected(ui, editor, 10, 10)
    await ui.mouse_down(await editor.point(ui, 21))
    await ui.hover(await editor.point(ui, 18), steps=3)
    await editor.take(ui, "assistant")
    await ui.hover(await editor.point(ui, 16), steps=3)
    await ui.mouse_up()
    await expect_selected(ui, editor, 27, 16)
    await ui.mouse_down(await editor.point(ui, 18))
    await ui.hover(await editor.point(ui, 40), steps=4)
    await editor.take(ui, "assistant")
    await ui.hover(await editor.point(ui, 49), steps=4)
    await ui.mouse_up()
    editor.document.apply("carry", "49")
    await editor.expect_shown(ui)
    await hold(ui, editor, await editor.point(ui, 6), "assistant")
    await ui.hover(await editor.point(ui, 20), steps=4)
    await ui.mouse_up()
    await expect_selected(ui, editor, 12, 20)


@check
async def the_assistant_leaves_the_cards_alone(ui):
    """A note is typed on while cards change places, a pressed button acts though it moves, and the focus is not lost."""
    edits = [(4, 10, ""), (4, 10, ""), (0, 0, "\n\n\n\n"), (0, 0, "\n\n\n\n"), (0, 99, "gone")]
    editor = await play(ui, DEFAULT, "drag 10 15; note old; Enter; drag 4 19; note new; Enter", edits=edits)
    for index in (0, 1):
        await go_on(ui, editor, f"renote {index} ac")
        await ui.press("ArrowLeft")
        await go_on(ui, editor, "assistant")
        await ui.keys("b")
        await ui.value(hook("card-note")[1 - index]).equals("abc")
        await go_on(ui, editor, "Escape; Control+z")
    for verb in ("quote", "resolve"):
        await hold(ui, editor, hook(verb)[1], "assistant")
        await ui.mouse_up()
        editor.document.apply(verb, "1")
        await editor.expect_shown(ui)
    await go_on(ui, editor, "renote 0 x; assistant; type y; undo; undo")


@check
async def the_selection_is_brought_into_view(ui):
    """Edits, Next, undo and quotes show the selection's moving end, even in a paragraph taller than the view."""
    editor = await play(ui, "first x\n" + "WWWWWWW " * 170 + "last x", "drag 0 5; note a; Enter")
    for steps in [
        "find x; Enter; Enter",
        "Escape; type y; Enter; Enter; Enter",
        "quote 0",
        "undo",
        "next",
        "paste " + "\n" * 30,
    ]:
        await go_on(ui, editor, steps)
        await expect_end_in_view(ui, editor)
    await scroll(ui, 900)
    await go_on(ui, editor, "Backspace")
    await expect_end_in_view(ui, editor)


@check
async def the_text_in_view_stays_still(ui):
    """Changes above the view move nothing, whoever makes them, and nor does using a control with the caret out of view."""
    text = "x x\nx\n" + "\n".join(f"line {number}" for number in range(70))
    editor = await play(ui, text, "find x; replacement " + "WWWWWWW_" * 12, edits=[(1, 1, "\n\n\n"), (0, 5, "")])
    watched, middle = hook("paragraph", text="line 30"), (await ui.box(VIEW)).center.y
    await scroll(ui, (await ui.center(watched)).y - middle)

    async def expect_still(steps):
        before = (await ui.box(watched)).top
        for step in steps.split("; "):
            await go_on(ui, editor, step)
            expect((await ui.box(watched)).top, f"the top of a paragraph in view, after {step}").near(before, 2)

    await expect_still(f"click {text.index('line 32')}; assistant; Control+z; suggesting; replace-all; reject; undo")
    await expect_still("undo; type a; Enter; Shift+ArrowRight")
    await scroll(ui, 600)
    watched = hook("paragraph", text="line 48")
    await expect_still("bold; find e; Escape; suggesting; assistant; note a; add-comment; accept")


@check(critical=True)
async def a_long_session(ui):
    """Seeded edits, suggestions, comments, replacements, drags and undos agree with the rules at every step."""
    edits = [(2, 6, "to"), (8, 9, "t\no"), (0, 3, ""), (12, 20, "he t")] * 4
    await play_against(ui, partial(Editor, DEFAULT, edits), steps=110, seed=1)
