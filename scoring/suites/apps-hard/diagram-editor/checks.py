"""Points and vectors are complex numbers. On screen they are measured from the canvas's top left."""

from cmath import phase, rect
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from math import degrees, pi, radians

from scoring.browser.charts import distance_to_line
from scoring.browser.checks import Box, Point, check, expect, hook, region, scene
from scoring.browser.sequences import Rules, play_against

OPENING = {
    "Web": (120, 100, 120, 70),
    "API": (340, 130, 140, 80),
    "Queue": (600, 90, 100, 100),
    "Cache": (150, 330, 110, 90),
    "Store": (390, 350, 160, 70),
    "Mail": (660, 310, 90, 120),
}
LINKS = [("Web", "API"), ("API", "Queue"), ("API", "Store"), ("Queue", "Mail")]
HANDLES = {"nw": -1 - 1j, "n": -1j, "ne": 1 - 1j, "e": 1, "se": 1 + 1j, "s": 1j, "sw": -1 + 1j, "w": -1}
NUDGES = {"ArrowLeft": -10, "ArrowRight": 10, "ArrowUp": -10j, "ArrowDown": 10j}
GROUP, UNGROUP, COPY, UNDO, REDO = "Control+g", "Control+Shift+G", "Control+d", "Control+z", "Control+y"
BUTTONS = {"undo": UNDO, "redo": REDO, "copy": COPY, "delete": "Delete"}
CHARACTERS = {"Space": " ", "Shift+Enter": "\n"}


class Unclear(Exception):
    """The step's result would hang on a pixel, or there is nowhere to press for it."""


@dataclass(frozen=True)
class Item:
    """A shape reaches from its centre to ±u and ±v. Of a group's, only the directions matter."""

    name: str
    centre: complex = 0
    u: complex = 1
    v: complex = 1j
    label: str = ""
    members: tuple = ()

    @property
    def shapes(self):
        return [self] if self.label else [shape for member in self.members for shape in member.shapes]

    @property
    def corners(self):
        return [shape.at(HANDLES[name]) for shape in self.shapes for name in ("nw", "ne", "se", "sw")]

    @property
    def frame(self):
        low, high = bounds([self.parts(corner - self.centre) for corner in self.corners])
        half = (high - low) / 2
        return Item("", self.at(low + half), self.u * half.real, self.v * half.imag)

    def at(self, parts):
        return self.centre + self.u * parts.real + self.v * parts.imag

    def parts(self, vector):
        return complex(cross(vector, self.v), cross(self.u, vector)) / cross(self.u, self.v)

    def depth(self, point):
        """How far inside a point is; below zero outside."""
        parts, area = self.parts(point - self.centre), abs(cross(self.u, self.v))
        return min((1 - abs(parts.real)) * area / abs(self.v), (1 - abs(parts.imag)) * area / abs(self.u))

    def mapped(self, move):
        centre, members = move(self.centre), tuple(member.mapped(move) for member in self.members)
        u, v = (move(self.centre + axis) - centre for axis in (self.u, self.v))
        return replace(self, centre=centre, u=u, v=v, members=members)

    def path(self, name):
        below = next(filter(None, (member.path(name) for member in self.members)), [])
        return [self, *below] if below or name == self.name else []


def cross(a, b):
    return (a.conjugate() * b).imag


def clamp(value, low, high):
    return max(low, min(high, value))


def bounds(points):
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def marks(items, axis):
    low, high = bounds([corner for item in items for corner in item.corners])
    return [(point / axis).real for point in (low, (low + high) / 2, high)]


class Diagram:
    """The brief's rules, event by event. Its fields are replaced and never changed, so a copy can try a step."""

    def __init__(self):
        shapes = [
            Item(name, complex(x + w / 2, y + h / 2), w / 2, h * 0.5j, name) for name, (x, y, w, h) in OPENING.items()
        ]
        self.root, self.links, self.selection = Item("", members=tuple(shapes)), frozenset(map(frozenset, LINKS)), ()
        self.past = self.future = ()
        self.zoom, self.pan, self.pointer, self.held, self.made = 1, 0, 0, frozenset(), 0
        self.drag, self.dragging, self.pressed, self.panning, self.guides = None, False, False, False, {}
        # During a nudge or typing, `before` is the state that it began with. Opening the editor selects all its text.
        self.before, self.field, self.text, self.replacing = None, None, "", False
        self.size, self.editor, self.may_be_in_field = 900 + 560j, None, False

    @property
    def state(self):
        return self.root, self.links, self.selection

    @state.setter
    def state(self, state):
        self.root, self.links, self.selection = state

    @property
    def parents(self):
        return self.root.path(self.selection[0])[:-1] if self.selection else [self.root]

    @property
    def siblings(self):
        return self.parents[-1].members

    @property
    def selected(self):
        return [item for item in self.siblings if item.name in self.selection]

    @property
    def under(self):
        return (self.pointer - self.pan) / self.zoom

    def screen(self, point):
        return point * self.zoom + self.pan

    def handles(self):
        if len(self.selection) != 1:
            return {}
        frame = self.selected[0].frame
        places = {name: self.screen(frame.at(parts)) for name, parts in HANDLES.items()}
        return places | {"turn": places["n"] - 30 * frame.v / abs(frame.v)}

    def connectors(self):
        """The ends of each on screen, and its length, which is below zero if it is not drawn."""
        for link in sorted(map(sorted, self.links)):
            a, b = (self.root.path(name)[-1] for name in link)
            if way := b.centre - a.centre:
                out, back = (1 / max(abs(each.parts(way).real), abs(each.parts(way).imag)) for each in (a, b))
                ends = self.screen(a.centre + way * out), self.screen(b.centre - way * back)
                yield ends, abs(way) * self.zoom * (1 - out - back)

    def bar(self, width=160, height=40):
        low, high = bounds([self.screen(corner) for item in self.selected for corner in item.corners])
        left = clamp((low.real + high.real - width) / 2, 0, self.size.real - width)
        return Box(left, clamp(high.imag + 40, 0, self.size.imag - height), width, height)

    def numbers(self):
        frame = self.selected[0].frame
        return {"x": frame.centre.real, "y": frame.centre.imag, "angle": degrees(phase(frame.u)) % 360}

    def handle_under(self):
        covers = self.selection and self.bar(), self.field == "editor" and self.editor
        if any(box and box.holds((self.pointer.real, self.pointer.imag), 3) for box in covers):
            raise Unclear
        near = {name: away for name, place in self.handles().items() if (away := abs(place - self.pointer)) < 13}
        if len(near) > 1 or any(away > 2 for away in near.values()):
            raise Unclear
        return next(iter(near), None)

    def shape_under(self):
        for shape in reversed(self.root.shapes):
            depth = shape.depth(self.under) * self.zoom
            if abs(depth) < 5:
                raise Unclear
            if depth > 0:
                return shape
        return None

    def set_siblings(self, members, selection=None):
        def rebuilt(item):
            inside = members if item.name == self.parents[-1].name else [*map(rebuilt, item.members)]
            inside = tuple(member for member in inside if member.shapes)
            return inside[0] if len(inside) == 1 and item.name else replace(item, members=inside)

        self.root = rebuilt(self.root)
        self.links = frozenset(link for link in self.links if all(map(self.root.path, link)))
        self.selection = self.selection if selection is None else tuple(item.name for item in selection)

    def transform(self, move):
        self.set_siblings([item.mapped(move) if item in self.selected else item for item in self.siblings])

    def record(self, before):
        if before[:2] == self.state[:2]:
            return
        corners = zip(before[0].corners, self.root.corners, strict=False)
        if self.dragging and before[1] == self.links and max(abs(old - new) for old, new in corners) < 0.5:
            raise Unclear
        self.past, self.future = (*self.past, (before, self.state)), ()

    def finish(self):
        if self.field:
            self.apply_typing(self.text.strip())
        # A nudge there and back may leave a rounding error.
        if (
            self.before
            and not self.field
            and self.root.corners
            and max(abs(old - new) for old, new in zip(self.before[0].corners, self.root.corners, strict=True)) < 0.01
        ):
            self.state = self.before
        if self.before:
            self.record(self.before)
        self.before = self.field = None

    def apply_typing(self, text):
        if self.field == "editor":
            self.set_siblings(
                [replace(item, label=text) if text and item in self.selected else item for item in self.siblings]
            )
        elif text.removeprefix("-").isdigit():
            by, pivot = int(text) - self.numbers()[self.field], self.selected[0].frame.centre
            if abs(abs(by) - 0.5) < 0.01 or (self.field == "angle" and abs(by) > 359):
                raise Unclear
            if abs(by) > 0.5 and self.field == "angle":
                self.transform(lambda point: pivot + (point - pivot) * rect(1, radians(by)))
            elif abs(by) > 0.5:
                self.transform(lambda point: point + by * (1 if self.field == "x" else 1j))

    def fill(self, field, text):
        if self.pressed or len(self.selection) != 1:
            raise Unclear
        if field != self.field:
            self.finish()
        self.before, self.field, self.text, self.may_be_in_field = self.state, field, text, True

    def open_editor(self):
        if len(self.selection) == 1 and (label := self.selected[0].label):
            self.before, self.field, self.text, self.replacing = self.state, "editor", label, True

    def down(self):
        if self.pressed:
            raise Unclear
        handle = self.handle_under()
        shape = None if handle else self.shape_under()
        self.finish()
        self.pressed, self.may_be_in_field = True, False
        kind = handle or ("band" if not shape else "connect" if "Control" in self.held else "move")
        picked = shape and next(item.name for item in self.root.path(shape.name) if item not in self.parents)
        if kind == "move" and "Shift" in self.held:
            is_sibling = picked in [item.name for item in self.siblings]
            self.selection = tuple({*self.selection} ^ {picked}) if is_sibling else (picked,)
            return
        if kind == "band":
            self.selection = ()
        elif kind == "move" and picked not in self.selection:
            self.selection = (picked,)
        self.drag = kind, self.under, self.state, shape, picked

    def up(self):
        if not self.pressed:
            raise Unclear
        if self.drag:
            kind, _, before, shape, picked = self.drag
            if kind == "move" and not self.dragging:
                self.selection = (picked,)
            if kind == "connect" and (other := self.shape_under()) and other.name != shape.name:
                self.links ^= {frozenset([shape.name, other.name])}
            self.record(before)
        self.drag, self.dragging, self.pressed, self.guides = None, False, False, {}

    def double(self):
        if self.field not in (None, "editor"):
            raise Unclear
        for event in (self.down, self.up, self.down, self.up):
            event()
        if self.handle_under():
            raise Unclear
        path = self.root.path(self.shape_under().name)
        if self.selected[0].members:
            self.selection = (path[path.index(self.selected[0]) + 1].name,)
        else:
            self.open_editor()

    def middle(self, is_down):
        if is_down == self.panning:
            raise Unclear
        self.panning = is_down

    def point(self, pointer):
        self.pan += (pointer - self.pointer) * self.panning
        self.pointer = pointer
        self.follow()

    def hold(self, key):
        self.held |= {key}
        if key not in NUDGES:
            self.follow()
        elif self.field or self.may_be_in_field:
            raise Unclear
        elif self.selection and not self.pressed:
            self.before = self.before or self.state
            self.transform(lambda point: point + NUDGES[key])

    def lift(self, key):
        self.held -= {key}
        if key in NUDGES and not self.field and self.held.isdisjoint(NUDGES):
            self.finish()
        self.follow()

    def wheel(self, delta):
        if "Control" in self.held:
            under, self.zoom = self.under, min(max(self.zoom * (1.25 if delta.imag < 0 else 0.8), 0.25), 4)
            self.pan = self.pointer - under * self.zoom
        else:
            self.pan -= delta
        self.follow()

    def follow(self):
        if not self.drag:
            return
        kind, start, before, *_ = self.drag
        self.dragging |= abs(self.screen(start) - self.pointer) > 3
        if self.dragging and kind != "connect":
            self.state, self.guides = before, {}
            {"move": self.move, "turn": self.turn, "band": self.band}.get(kind, partial(self.resize, kind))(start)

    def move(self, start):
        self.transform(lambda point: point + self.under - start)
        moving = [shape for item in self.selected for shape in item.shapes]
        others = [shape for shape in self.root.shapes if shape not in moving]
        shift = 0
        for axis in (1, 1j) if others and "Alt" not in self.held else ():
            pairs = product(marks(moving, axis), [mark for other in others for mark in marks([other], axis)])
            gaps = sorted(((mark - own, mark) for own, mark in pairs), key=lambda pair: abs(pair[0]))
            best = gaps[0][0]
            rivals = [gap for gap, _ in gaps if abs(gap) < abs(best) + 0.05 and abs(gap - best) > 0.01]
            if abs(abs(best) * self.zoom - 6) < 0.05 or (rivals and abs(best) * self.zoom < 6):
                raise Unclear
            if abs(best) * self.zoom < 6:
                shift += best * axis
                self.guides[axis] = [self.screen(mark * axis) for gap, mark in gaps if abs(gap - best) < 0.05]
        self.transform(lambda point: point + shift)

    def resize(self, name, start):
        frame, handle = self.selected[0].frame, complex(HANDLES[name])
        moved, reach = frame.parts(self.under - start), 1 if "Alt" in self.held else 2
        across = max(1 + moved.real * handle.real / reach, 10 / abs(frame.u)) if handle.real else 1
        down = max(1 + moved.imag * handle.imag / reach, 10 / abs(frame.v)) if handle.imag else 1
        if "Shift" in self.held and len(name) == 2:
            across = down = max(across, down)
        fixed = frame.centre if "Alt" in self.held else frame.at(-handle)
        stretched = Item("", fixed, frame.u * across, frame.v * down)
        self.transform(lambda point: stretched.at(frame.parts(point - fixed)))

    def turn(self, start):
        frame = self.selected[0].frame
        angle = phase((self.under - frame.centre) / (start - frame.centre))
        if "Shift" in self.held:
            twelfths = (phase(frame.u) + angle) * 12 / pi
            if abs(twelfths % 1 - 0.5) < 0.02:
                raise Unclear
            angle = round(twelfths) * pi / 12 - phase(frame.u)
        self.transform(lambda point: frame.centre + (point - frame.centre) * rect(1, angle))

    def band(self, start):
        half = (self.under - start) / 2
        band = Item("", start + half, half.real or 0.1, (half.imag or 0.1) * 1j)
        depths = {item.name: min(map(band.depth, item.corners)) * self.zoom for item in self.root.members}
        if any(abs(depth) < 2 for depth in depths.values()):
            raise Unclear
        self.selection = tuple(name for name, depth in depths.items() if depth > 0)

    def key(self, key):
        if self.pressed:
            if key == "Escape" and self.drag:
                self.state, self.drag, self.dragging, self.guides = self.drag[2], None, False, {}
        elif key == "Escape" and self.before:
            self.state, self.before, self.field, self.may_be_in_field = self.before, None, None, False
        elif self.field:
            self.key_in_field(key)
        elif self.may_be_in_field or key in ("Enter", "Tab", *CHARACTERS):
            raise Unclear
        elif key == "F2" or len(key) == 1:
            self.open_by_key(key)
        else:
            self.command(key)

    def open_by_key(self, key):
        if self.before and not (len(self.selection) == 1 and self.selected[0].label):
            raise Unclear
        self.finish()
        self.open_editor()
        if self.field and key != "F2":
            self.key_in_field(key)

    def key_in_field(self, key):
        if key == "Enter" or (key == "Tab" and self.field == "x"):
            self.finish()
            self.may_be_in_field = key == "Tab"
        elif self.field != "editor":
            raise Unclear
        elif key == "Tab":
            self.finish()
            names = [shape.name for shape in self.root.shapes]
            self.selection = (names[(names.index(self.selection[0]) + 1) % len(names)],)
            self.open_editor()
        elif len(character := CHARACTERS.get(key, key)) == 1:
            self.text, self.replacing = ("" if self.replacing else self.text) + character, False
        else:
            raise Unclear

    def button(self, name):
        is_on_bar = name in ("copy", "delete")
        if self.pressed or (is_on_bar and (not self.selection or (self.editor and self.editor.overlap(self.bar())))):
            raise Unclear
        self.command(BUTTONS[name])

    def command(self, key):
        self.finish()
        before = self.state
        if key == UNDO and self.past:
            self.state, self.future, self.past = self.past[-1][0], (*self.future, self.past[-1]), self.past[:-1]
        elif key == REDO and self.future:
            self.state, self.past, self.future = self.future[-1][1], (*self.past, self.future[-1]), self.future[:-1]
        elif self.selection:
            self.edit(key)
            self.record(before)

    def edit(self, key):
        siblings, selected = list(self.siblings), self.selected
        front = siblings.index(selected[-1]) + 1
        behind = [item for item in siblings[:front] if item not in selected]
        if key == "Delete":
            self.set_siblings(behind + siblings[front:], [])
        elif key == GROUP and len(selected) > 1:
            if selected == siblings and len(self.parents) > 1 and abs(phase(self.parents[-1].u)) < 0.01:
                raise Unclear  # A group in place of its equal may or may not count as a step.
            self.made += 1
            group = Item(f"group{self.made}", members=tuple(selected))
            self.set_siblings([*behind, group, *siblings[front:]], [group])
        elif key == UNGROUP:
            freed = {item: item.members or [item] for item in selected}
            members = [member for item in siblings for member in freed.get(item, [item])]
            self.set_siblings(members, [member for item in selected for member in freed[item]])
        elif key == COPY:
            self.duplicate(siblings[:front], siblings[front:])

    def duplicate(self, behind, ahead):
        self.made += 1

        def renamed(item):
            return replace(item, name=f"{item.name}{self.made}", members=tuple(map(renamed, item.members)))

        names = {shape.name for item in self.selected for shape in item.shapes}
        copies = [renamed(item).mapped(lambda point: point + 20 + 20j) for item in self.selected]
        self.links |= {frozenset(f"{name}{self.made}" for name in link) for link in self.links if link <= names}
        self.set_siblings([*behind, *copies, *ahead], copies)


class Session(Rules):
    """A step is a key, or a verb of `events` with its arguments. Capitals before a verb are keys held through it."""

    def __init__(self, choices=()):
        self.choices, self.model, self.origin = choices, Diagram(), 0

    async def open(self, ui):
        await ui.goto("/")
        self.canvas = box = await ui.box("canvas")
        self.origin, self.model.size = complex(box.left, box.top), complex(box.width, box.height)

    def steps(self, random):
        while True:
            names = [shape.name for shape in self.model.root.shapes]
            template = "undo" if not 4 <= len(names) <= 10 else random.choice(self.choices)
            steps = template.format(
                shape=random.choice(names or [""]),
                other=random.choice(names or [""]),
                handle=random.choice(list(HANDLES)),
                by=f"{random.choice([-1, 1]) * random.randint(8, 50)} {random.randint(-40, 40)}",
                degrees=random.choice([-1, 1]) * random.randint(15, 80),
                place=f"{random.randint(10, 890)} {random.randint(10, 550)}",
                wheel=100 if self.model.zoom > 0.9 else -100,
                number=random.randint(150, 350),
                leave=random.choice(["Escape", "undo", "redo", "copy", f"move {random.choice(names or [''])} 23 17"]),
            )
            yield from filter(self.plan, steps.split(", "))
            if self.model.pressed:
                yield from ("Escape", "release")

    def pixel(self, point):
        """The nearest whole pixel of the window."""
        if not (2 < point.real < 898 and 2 < point.imag < 558):
            raise Unclear
        exact = point + self.origin
        return complex(round(exact.real), round(exact.imag)) - self.origin

    def spot(self, name):
        """Somewhere on a shape, clear of edges, handles and what is in front."""
        for shape in self.model.root.path(name)[-1:]:
            for across, down in product([0, -0.45, 0.45, -0.75, 0.75], repeat=2):
                trial = copy(self.model)
                try:
                    trial.pointer = self.pixel(trial.screen(shape.at(complex(across, down))))
                    if trial.shape_under() == shape and not trial.handle_under():
                        return trial.pointer
                except Unclear:
                    continue
        raise Unclear

    def handle(self, name):
        if name not in self.model.handles():
            raise Unclear
        return self.pixel(self.model.handles()[name])

    def events(self, step):
        def drag(start, end):
            return [("point", start), ("down",), ("point", self.pixel(end)), ("up",)]

        def vector(x, y):
            return complex(int(x), int(y))

        match step.split():
            case ["Shift" | "Alt" | "Control" as key, _, *_]:
                inner = self.events(step.partition(" ")[2])
                # Shift or Ctrl at the press would be another gesture.
                late = 2 if step.split()[1] in ("move", "resize", "turn", "Shift", "Alt") else 0
                return [*inner[:late], ("hold", key), *inner[late:], ("lift", key)]
            case ["click", name]:
                return [("point", self.spot(name)), ("down",), ("up",)]
            case ["double", name]:
                return [("point", self.spot(name)), ("double",)]
            case ["press", name]:
                return [("point", self.handle(name) if name.islower() else self.spot(name)), ("down",)]
            case ["move", name, x, y]:
                return drag(self.spot(name), self.spot(name) + vector(x, y))
            case ["resize", name, x, y]:
                return drag(self.handle(name), self.handle(name) + vector(x, y))
            case ["turn", angle]:
                start, pivot = self.handle("turn"), self.model.screen(self.model.selected[0].frame.centre)
                return drag(start, pivot + (start - pivot) * rect(1, radians(int(angle))))
            case ["band", x, y, to_x, to_y]:
                return drag(self.pixel(vector(x, y)), vector(to_x, to_y))
            case ["join", name, other]:
                return [("hold", "Control"), *drag(self.spot(name), self.spot(other)), ("lift", "Control")]
            case ["to", x, y]:
                return [("point", self.pixel(vector(x, y)))]
            case ["by", x, y]:
                return [("point", self.pixel(self.model.pointer + vector(x, y)))]
            case ["over", name]:
                return [("point", self.pixel(self.model.screen(self.model.root.path(name)[-1].centre)))]
            case ["middle", "down" | "up" as way]:
                return [("middle", way == "down")]
            case ["pan", x, y]:
                return [("middle", True), *self.events(f"by {x} {y}"), ("middle", False)]
            case ["x" | "y" | "angle" as field, text]:
                return [("fill", field, text)]
            case ["write", text]:
                return [("key", character) for character in text]
            case [name] if name in BUTTONS:
                return [("button", name)]
            case [key] if key in NUDGES:
                return [("hold", key), ("lift", key)]
            case ["wheel", x, y]:
                return [("wheel", vector(x, y))]
            case ["zoom", x, y, delta]:
                return self.events(f"to {x} {y}") + self.events(f"Control wheel 0 {delta}")
            case ["hold" | "lift" as verb, key]:
                return [(verb, key)]
            case ["release"]:
                return [("up",)]
        return [("key", step)]

    def plan(self, step):
        """The step's events, or none if it is unclear."""
        trial = copy(self.model)
        try:
            events = self.events(step)
            for name, *arguments in events:
                getattr(trial, name)(*arguments)
            copy(trial).finish()
        except Unclear:
            return []
        return events

    def window(self, point):
        return Point(round((point + self.origin).real, 3), round((point + self.origin).imag, 3))

    async def take(self, ui, step):
        model = self.model
        boxes = await ui.boxes("editor") if model.field == "editor" else []
        model.editor = next(
            (box._replace(left=box.left - self.origin.real, top=box.top - self.origin.imag) for box in boxes), None
        )
        for name, *arguments in self.plan(step):
            getattr(model, name)(*arguments)
            await self.send(ui, name, *arguments)
            if model.field == "editor" and name in ("key", "double"):
                await self.expect_editor_revealed(ui)

    async def send(self, ui, name, *arguments):
        pointer = self.window(self.model.pointer)
        # A press soon after a release might be taken for a double click.
        ui.settle_ms = 600 if name in ("up", "double") else 100
        if name == "point":
            await ui.hover(pointer)
        elif name == "wheel":
            await ui.wheel(pointer, arguments[0].imag, arguments[0].real)
        elif name == "double":
            await ui.double_click(pointer)
        elif name == "middle":
            await (ui.mouse_down(pointer, button="middle") if arguments[0] else ui.mouse_up(button="middle"))
        else:
            actions = {"down": ui.mouse_down, "up": ui.mouse_up, "hold": ui.key_down, "lift": ui.key_up}
            await (actions | {"key": ui.press, "fill": ui.fill, "button": ui.click})[name](*arguments)

    async def read_pan(self, ui, index=0):
        """How far the view has panned by itself, going by a shape that has not moved. The model goes along."""
        centre = await ui.center(hook("shape")[index])
        moved = complex(*centre) - self.origin - self.model.screen(self.model.root.shapes[index].centre)
        if abs(moved) > 0.02:
            self.model.pan += moved
        return moved

    async def go_beyond(self, ui, past):
        """Take a drag, which leaves Web alone, so far past the edges for two seconds."""
        model = self.model
        ends = zip(
            (past.real, past.imag),
            (model.pointer.real, model.pointer.imag),
            (model.size.real, model.size.imag),
            strict=True,
        )
        edge = complex(*(at if not way else length * (way > 0) for way, at, length in ends))
        outside = Point(*map(round, self.window(edge + past)))
        ui.settle_ms = 100
        await ui.hover(outside)
        await ui.advance(1900)
        model.pointer = complex(*outside) - self.origin
        moved, wanted = await self.read_pan(ui), -10 * (model.pointer - edge)
        expect([moved.real, moved.imag], "pixels panned across and down in 2 s").near(
            [wanted.real, wanted.imag], 3 + abs(wanted) / 10
        )
        model.point(model.pointer)
        await self.expect_shown(ui)

    async def expect_editor_revealed(self, ui):
        moved, box, canvas = await self.read_pan(ui), await ui.box("editor"), self.canvas
        expect(box, "the editor").satisfies(lambda box: canvas.holds(box, 2), "it to be wholly on the canvas")
        gaps = [(moved.real, box.left - canvas.left), (-moved.real, canvas.right - box.right)]
        gaps += [(moved.imag, box.top - canvas.top), (-moved.imag, canvas.bottom - box.bottom)]
        for panned, gap in gaps:
            if panned > 1:
                expect(gap, f"pixels to spare beside the editor after a pan of {panned:.0f}").at_most(30)

    def box(self, points):
        return [coordinate for corner in bounds(points) for coordinate in self.window(corner)]

    def marks(self, name, shapes):
        """They need not show while these shapes are all panned off the canvas."""
        centres = (self.window(self.model.screen(shape.centre)) for shape in shapes)
        return hook(name) if any(map(self.canvas.holds, centres)) else region(name)

    async def expect_shown(self, ui):
        model, shapes = self.model, self.model.root.shapes
        marks = self.marks("shape", shapes)
        await ui.attrs(marks, "data-label").equals([shape.label for shape in shapes])
        if not (model.drag and model.drag[0] == "band"):
            lit = [shape for item in model.selected for shape in item.shapes]
            await ui.attrs(marks, "data-selected").equals([str(shape in lit).lower() for shape in shapes])
        for shape, box in zip(shapes, await ui.boxes(marks), strict=True):
            # The box of a turned shape is sampled along its outline.
            slack = 2 + (abs(shape.u) + abs(shape.v)) * model.zoom / 60
            wanted = self.box([model.screen(corner) for corner in shape.corners])
            expect(edges(box), f"left, top, right and bottom of {shape.label}").near(wanted, slack)
        await self.expect_connectors(ui)
        await self.expect_fields(ui)
        if model.dragging:
            await ui.count("bar").equals(0)
        if not model.pressed:
            await self.expect_handles(ui)
            await self.expect_bar(ui)
            finished = copy(model)
            finished.finish()
            await ui.enabled("undo").equals(bool(finished.past))
            await ui.enabled("redo").equals(bool(finished.future))

    async def expect_bar(self, ui):
        boxes = await ui.boxes("bar")
        expect(len(boxes), "the number of bars").equals(int(bool(self.model.selection)))
        for box in boxes:
            wanted = self.model.bar(min(box.width, 160), min(box.height, 40))
            expect(box, "the bar").near([*self.window(complex(wanted.left, wanted.top)), *wanted[2:]], 2.5)

    async def expect_fields(self, ui):
        model = self.model
        centres = await ui.centers("editor")
        expect(len(centres), "the number of editors").equals(int(model.field == "editor"))
        for centre in centres:
            expect(centre, "the editor's centre").near(self.window(model.screen(model.selected[0].centre)), 3)
        if model.field:
            await ui.focused(model.field).is_true()
            await ui.value(model.field).equals(model.text)
        if model.drag and model.drag[0] == "band":
            return
        if len(model.selection) != 1:
            await ui.enabled("x").is_false()
            return
        for name, number in model.numbers().items():
            if name != model.field:
                roundings = (round(number + error) for error in (-0.03, 0.03))
                await ui.value(name).one_of(
                    *sorted({str(each % 360 if name == "angle" else each) for each in roundings})
                )

    async def expect_connectors(self, ui):
        seen, connectors = [edges(box) for box in await ui.boxes("connector")], list(self.model.connectors())
        sure = [self.box(ends) for ends, length in connectors if length > 4]
        expect(len(seen), "number of connectors").between(len(sure), sum(length > -4 for _, length in connectors))
        for wanted in sure:
            nearest = min(seen, key=lambda box: sum(abs(a - b) for a, b in zip(box, wanted, strict=True)))
            expect(nearest, "left, top, right and bottom of the nearest connector").near(wanted, 3)

    async def expect_handles(self, ui):
        handles = self.marks("handle", [shape for item in self.model.selected for shape in item.shapes])
        seen = dict(zip(await ui.attrs(handles, "data-dir"), await ui.centers(handles), strict=True))
        expect(sorted(seen), "the handles").equals(sorted(self.model.handles()))
        for name, place in self.model.handles().items():
            expect(seen[name], f"the {name} handle").near(self.window(place), 2.5)

    async def expect_labels(self, ui):
        model = self.model
        labels = list(zip(await ui.texts("label"), await ui.centers("label"), strict=True))
        for shape in model.root.shapes:
            centre = self.window(model.screen(shape.centre))
            away = min(centre.distance(place) for text, place in labels if text.startswith(shape.label.split()[0]))
            expect(away, f"pixels from the centre of {shape.label} to its label").at_most(8 * max(model.zoom, 1))

    async def expect_drawn(self, ui):
        """What boxes cannot show: outlines, labels, guides and the zoom."""
        model, shapes = self.model, self.model.root.shapes
        for index, shape in enumerate(shapes):
            corners = [self.window(model.screen(corner)) for corner in shape.corners * 2]
            astray = max(distance_to_line(point, corners) for point in await ui.outline(hook("shape")[index], 12))
            expect(astray, f"pixels by which the outline of {shape.label} is astray").at_most(2)
        if model.field != "editor":  # A label may be hidden while it is edited.
            await self.expect_labels(ui)
        await ui.number("zoom").near(model.zoom * 100, 1)
        for axis, name in (1, "x"), (1j, "y"):
            seen = [getattr(centre, name) for centre in await ui.centers(hook("guide", axis=name))]
            places = [getattr(self.window(place), name) for place in model.guides.get(axis, [])]
            expect(bool(seen), f"whether there is a guide for {name}").equals(bool(places))
            for at in seen:
                expect(at, f"{name} of the guide").near(min(places, key=lambda place: abs(place - at)), 2)


def edges(box):
    return [box.left, box.top, box.right, box.bottom]


async def play(ui, *steps, session=None):
    """Steps are separated by commas. The page is compared with the rules after each."""
    if not session:
        session = Session()
        await session.open(ui)
    for step in ", ".join(steps).split(", "):
        await session.take(ui, step)
        await session.expect_shown(ui)
    await session.expect_drawn(ui)
    return session


@scene
async def a_turned_group(ui):
    await play(ui, "click Queue, Shift click Mail", GROUP, "turn 18, click Cache, turn -20")


@check(critical=True)
async def items_stretch_along_their_axes(ui):
    """Handles stretch a turned shape along its own axes without flipping it, and one in a stretched group is skewed for good."""
    session = await play(ui, "click API, turn 35, Alt resize n 10 -25, Shift resize sw -50 10, resize w 20 190")
    await ui.rotation(hook("label", text="API")).near_angle(0, 0.5)
    await play(ui, "click Cache, turn 40, Shift click Store", GROUP, "resize e 130 0, turn -15", session=session)
    await play(ui, UNGROUP, "click Cache, Shift turn 60, Shift Alt resize nw -9 -30, angle 10, Enter", session=session)


@check(critical=True)
async def groups_nest_and_refit(ui):
    """Presses pick by level, and a turned group's frame is refitted when a member moves, is copied or goes, at any depth."""
    nest = "band 60 60 520 260", GROUP, "turn 20, Shift click Store", GROUP, "turn -35"
    inside = "double Web, double Web, move Web 20 60, Shift click Store, double API, copy, click Mail, click Web"
    await play(ui, *nest, inside, "resize se -40 -30, double Store, Delete, click Web", UNDO, UNDO)


@check(critical=True)
async def moves_snap_in_screen_pixels(ui):
    """A move snaps to the nearest edge or middle within 6 screen pixels at any zoom, also for a turned shape."""
    session = await play(ui, "press Web, by 20 26")
    await play(ui, "by 7 15, hold Alt, lift Alt", session=session)
    await play(ui, "release, click Cache, turn 30, zoom 300 300 100, zoom 300 300 100, press Cache", session=session)
    for _ in range(4):
        await play(ui, "by 13 -7", session=session)


@check(critical=True)
async def a_drag_follows_keys_and_the_view(ui):
    """Modifiers, the wheel and the middle button take effect in a drag, whichever button is released first."""
    await play(
        ui,
        "click Store, press se, by 60 9, hold Shift, hold Alt, lift Shift, wheel 20 -35, lift Alt, release",
        "press Web, by 43 31, Control wheel 0 100, middle down, by 50 20, wheel 0 42, by 11 3, middle up, release, by 30 30",
        "press Mail, by -31 23, middle down, by -40 10, release, middle up, by 20 20",
        "middle down, by 30 0, Control wheel 0 -100, by -20 -25, middle up",
        UNDO,
        UNDO,
    )


@check
async def a_drag_is_one_step_or_none(ui):
    """Escape or no difference keeps the redo history, and keys wait from the press until the release."""
    session = await play(ui, "move Mail 37 29, move Cache 33 47, undo, press Web, ArrowLeft, by 33 -41")
    await play(ui, "Delete, q", UNDO, "Escape, by 20 20, Delete, F2, release, click API", session=session)
    await play(ui, "hold Shift, press Store, lift Shift, Delete, by 20 20, release", session=session)
    await play(ui, "hold Alt, press API, by 30 30, by -30 -30, release, lift Alt", REDO, session=session)


@check
async def a_drag_pans_at_the_edges(ui):
    """Past an edge any drag pans at the stated speed, whatever the zoom, and no longer than it lasts."""
    session = await play(ui, "zoom 300 300 100, hold Alt, press Store, by 20 20")
    await session.go_beyond(ui, 4)
    await session.go_beyond(ui, -9 - 14j)
    await play(ui, "Escape", session=session)
    await ui.advance(1000)
    await play(ui, "release, lift Alt, click Cache, press se, by 20 20", session=session)
    await session.go_beyond(ui, 8j)
    await play(ui, "release", session=session)
    await ui.advance(1000)
    await play(ui, UNDO, "hold Control, press API, by 20 20", session=session)
    await session.go_beyond(ui, -6)
    await ui.hover(session.window(session.model.pointer + 60))
    await session.read_pan(ui)
    await play(ui, "over Mail, release, lift Control", session=session)


@check
async def connectors_join_outlines(ui):
    """Connectors are added and removed across groups, vanish while their shapes overlap, and return with undo."""
    session = await play(ui, "click Cache, Shift click Store", GROUP, "turn 25, join Web Cache, join Store API")
    await play(ui, "join Cache Store, copy, undo, move Web 130 45, move Web -100 -55", session=session)
    await play(ui, "double Cache, delete", UNDO, session=session)


@check(critical=True)
async def a_nudge_is_one_step_or_none(ui):
    """A nudge lasts while any arrow is held, through the wheel; Escape abandons it, and a press or command finishes it."""
    await play(
        ui,
        "click API, turn 30, undo, hold ArrowLeft, hold ArrowRight, lift ArrowLeft, lift ArrowRight",
        "hold ArrowDown, Escape, lift ArrowDown, hold ArrowDown, hold ArrowDown, pan 20 10",
        "hold Control, wheel 0 100, hold ArrowDown, lift Control",
        "hold ArrowLeft, lift ArrowDown, hold ArrowLeft, lift ArrowLeft",
        UNDO,
        "hold ArrowUp, press Mail, by 33 21, lift ArrowUp, by 14 12, release, hold ArrowUp, q, lift ArrowUp, r, Enter",
        "hold ArrowLeft",
        COPY,
        "lift ArrowLeft, undo, undo, undo, undo",
    )


@check(critical=True)
async def fields_place_the_selection(ui):
    """A number applies when its field is left, a rounded or bad one changes nothing, and Undo and Redo allow for typing."""
    await play(
        ui,
        "click API, x 450, x 410, x 430, undo, y 200, Escape, y 2x, Enter, redo, x 300, Tab, y -20, angle 359, Enter",
        "undo, undo, zoom 300 300 100, Alt move API 21 21, x 326, Enter, undo, redo",
        "click Web, Shift click Cache",
        GROUP,
        "angle 200, to 450 30, wheel 10 10, pan 20 20, click Mail",
    )


@check(critical=True)
async def a_press_finishes_typing_and_goes_on(ui):
    """A press applies what was typed, and then acts on the shape, handle or button that it was aimed at, though that has moved."""
    await play(
        ui,
        "click Store, x 205, click Cache, undo, y 250, move Store 33 17, x 300, resize e 30 0",
        "y 480, copy, x 560, delete, undo, click Queue, x 410, join API Mail",
        "double Web, write Up, move Cache 33 47, ArrowUp, F2, write Go, copy, undo, undo",
    )


@check(critical=True)
async def labels_are_edited_in_place(ui):
    """The editor opens by key or double click, grows with its text and goes on by Tab; labels keep their lines and spaces."""
    session = await play(ui, "click Queue, Shift click Mail", GROUP, "click API, turn 30, A")
    await ui.keys(" " * 8)
    session.model.text += " " * 8
    await play(ui, "B, Shift+Enter, Shift+Enter, C, zoom 410 170 -100, zoom 410 170 -100", session=session)
    editor, zoom = await ui.box("editor"), session.model.zoom
    expect(editor.height / zoom, "units of height for three lines").between(50, 145)
    await play(ui, "Enter", session=session)
    label = hook("label", containing="B")
    letters, width = [box for box in await ui.letters(label) if box.width], (await ui.box(label)).width
    expect((letters[-1].top - letters[0].top) / zoom, "units from the first line to the third").near(40, 2)
    expect(width / zoom, "units of width for two letters and eight spaces").at_least(42)
    expect(editor.width, "the editor's width").between(width * 0.8, width * 1.2 + 80 * zoom)
    await play(
        ui, "zoom 410 170 100, zoom 410 170 100, click Store, F2, Space, Tab, 7, Tab, Tab, z, Escape", session=session
    )
    await play(ui, "F2, write Hub, Tab, Enter", UNDO, UNDO, REDO, session=session)


@check
async def the_editor_is_a_text_area(ui):
    """A double click opens the editor even near a shape's edge; keys and clicks then edit, and the view can still be moved."""
    session = await play(ui, "to 470 353")
    # The first click brings a handle to this spot.
    await ui.double_click(session.window(session.model.pointer))
    session.model.selection = ("Store",)
    session.model.open_editor()
    await session.expect_shown(ui)
    await ui.keys("<b>one two")
    await ui.advance(600)
    await ui.click("editor")
    await ui.press("End", "Shift+ArrowLeft", "Delete", "Control+z", "End")
    await ui.advance(600)
    await ui.double_click("editor")
    await ui.press("End", "ArrowLeft")
    session.model.text = "<b>one two"
    await play(ui, "over Store, wheel 15 -25, over Store, Control wheel 0 -100, pan 60 40, pan -30 20", session=session)
    await ui.selection("editor").equals([9, 9])
    await play(ui, "Enter", UNDO, session=session)


@check
async def the_editor_stays_on_the_canvas(ui):
    """The editor is cut off at the canvas's edge, and opening it or a key in it pans just enough to show it."""
    session = await play(ui, "double Mail, a, to 450 300")
    model = session.model
    outside = await ui.center("undo")
    over_undo = model.screen(model.selected[0].centre) + session.origin - complex(*outside)
    await play(ui, f"wheel {round(over_undo.real)} {round(over_undo.imag)}", session=session)
    await ui.click(outside)
    model.button("undo")
    await session.expect_shown(ui)
    await play(ui, "F2, Enter, wheel -1500 -900, write Wide, Shift+Enter, Shift+Enter, write WWW", session=session)
    await play(ui, "wheel -70 -60", session=session)
    await ui.press("ArrowLeft")
    await session.expect_editor_revealed(ui)
    await play(ui, "Tab, Tab, Escape", session=session)
    await ui.box("canvas").near(session.canvas, 0.5)


@check
async def zoom_keeps_the_point_and_the_handles(ui):
    """The zoom keeps the point under the pointer, even on the bar, stops at its limits, and leaves handles the same size."""
    session = await play(ui, "click API, to 410 262, pan 4 -5, wheel 0 -4, Control wheel 0 -100, to 410 170")
    for delta, turns in (-120, 6), (120, 13):
        async with ui.holding("Control"):
            session.model.hold("Control")
            for _ in range(turns):
                await session.take(ui, f"wheel 0 {delta}")
            session.model.lift("Control")
        await ui.number("zoom").equals(session.model.zoom * 100)
        box = await ui.box(hook("handle", dir="s"))
        expect([box.width, box.height], "size of a handle").near([11, 11], 5)
    await play(ui, "wheel -40 -60, zoom 500 300 -100, zoom 500 300 -100, resize se 23 17", UNDO, session=session)


PICKING = ["click {shape}", "Shift click {shape}", "Shift click {shape}", "double {shape}"]


@check(critical=True)
async def a_long_session_of_transforms(ui):
    """Through 50 groupings, copies, turns, stretches and moves at changing zoom, every shape, connector and handle is in place."""
    drags = ["move {shape} {by}", "turn {degrees}", "Shift turn {degrees}", "zoom {place} {wheel}"]
    resizes = [f"{keys}resize {{handle}} {{by}}" for keys in ("", "Shift ", "Alt ")]
    choices = [*PICKING, *drags, *resizes, GROUP, GROUP, GROUP, UNGROUP, COPY, UNDO]
    await play_against(ui, partial(Session, choices), steps=50, seed=1)


@check
async def a_session_of_interruptions(ui):
    """Seeded drags, nudges and typing, each met by the wheel, keys, presses or buttons, follow the rules at every step."""
    choices = [
        "click {shape}, x {number}, wheel {by}, {leave}",
        "click {shape}, angle {number}, y {number}, {leave}",
        "click {shape}, write Ab, zoom {place} {wheel}, Tab, c, {leave}",
        "click {shape}, hold ArrowDown, pan {by}, {leave}, lift ArrowDown",
        "press {shape}, by {by}, wheel {by}, F2, {leave}, release",
        f"click {{shape}}, Shift click {{other}}, {GROUP}",
    ]
    await play_against(ui, partial(Session, choices), steps=60, seed=1)
