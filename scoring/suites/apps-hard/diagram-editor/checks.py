"""Points and vectors are complex numbers. On screen they are measured from the canvas's top left."""

from cmath import phase, rect
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, pairwise, product
from math import pi, radians

from scoring.browser.charts import distance_to_line
from scoring.browser.checks import Point, check, expect, hook, scene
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
        self.drag, self.dragging, self.nudging, self.guides = None, False, False, {}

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

    def handle_under(self):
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

    def record(self, before, joins=False):
        if before[:2] == self.state[:2]:
            return
        corners = zip(before[0].corners, self.root.corners, strict=False)
        if self.dragging and before[1] == self.links and max(abs(old - new) for old, new in corners) < 0.5:
            raise Unclear
        earlier, first = (self.past[:-1], self.past[-1][0]) if joins else (self.past, before)
        self.past, self.future = (*earlier, (first, self.state)), ()

    def down(self):
        handle, self.nudging, self.dragging = self.handle_under(), False, False
        shape = None if handle else self.shape_under()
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
        if self.drag:
            kind, _, before, shape, picked = self.drag
            if kind == "move" and not self.dragging:
                self.selection = (picked,)
            if kind == "connect" and (other := self.shape_under()) and other != shape:
                self.links ^= {frozenset([shape.name, other.name])}
            self.record(before)
        self.drag, self.dragging, self.guides = None, False, {}

    def double(self):
        for event in (self.down, self.up, self.down, self.up):
            event()
        if self.handle_under():
            raise Unclear
        path = self.root.path(self.shape_under().name)
        self.selection = (path[min(path.index(self.selected[0]) + 1, len(path) - 1)].name,)

    def point(self, pointer):
        self.pointer = pointer
        self.follow()

    def hold(self, key):
        self.held, self.nudging = self.held | {key}, False
        self.follow()

    def lift(self, key):
        self.held -= {key}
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
        if self.drag:
            if key == "Escape":
                self.state, self.drag, self.dragging, self.guides = self.drag[2], None, False, {}
            return
        before, joins, self.nudging = self.state, self.nudging, key in NUDGES and bool(self.selection)
        if key == UNDO and self.past:
            self.state, self.future, self.past = self.past[-1][0], (*self.future, self.past[-1]), self.past[:-1]
        elif key == REDO and self.future:
            self.state, self.past, self.future = self.future[-1][1], (*self.past, self.future[-1]), self.future[:-1]
        elif self.selection:
            self.edit(key)
            self.record(before, joins and self.nudging)

    def edit(self, key):
        siblings, selected = list(self.siblings), self.selected
        front = siblings.index(selected[-1]) + 1
        behind = [item for item in siblings[:front] if item not in selected]
        if key in NUDGES:
            self.transform(lambda point: point + NUDGES[key])
        elif key in ("[", "]"):
            self.set_siblings(self.raised(siblings) if key == "]" else self.raised(siblings[::-1])[::-1])
        elif key == "Delete":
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

    def raised(self, order):
        stretches = [list(stretch) for _, stretch in groupby(order, lambda item: item.name in self.selection)]
        for stretch, ahead in pairwise(stretches):
            if stretch and stretch[-1].name in self.selection:
                stretch.insert(0, ahead.pop(0))
        return [item for stretch in stretches for item in stretch]

    def duplicate(self, behind, ahead):
        self.made += 1

        def renamed(item):
            return replace(item, name=f"{item.name}{self.made}", members=tuple(map(renamed, item.members)))

        names = {shape.name for item in self.selected for shape in item.shapes}
        copies = [renamed(item).mapped(lambda point: point + 20 + 20j) for item in self.selected]
        self.links |= {frozenset(f"{name}{self.made}" for name in link) for link in self.links if link <= names}
        self.set_siblings([*behind, *copies, *ahead], copies)

    def rename(self, label):
        before = self.state
        self.set_siblings([replace(item, label=label) if item in self.selected else item for item in self.siblings])
        self.record(before)


class Session(Rules):
    """A step is a key, or a verb of `events` with its arguments. Capitals before a verb are keys held through it."""

    def __init__(self, choices=()):
        self.choices, self.model, self.origin = choices, Diagram(), 0

    async def open(self, ui):
        await ui.goto("/")
        box = await ui.box("canvas")
        self.origin = complex(box.left, box.top)

    def steps(self, random):
        while True:
            names = [shape.name for shape in self.model.root.shapes]
            template = UNDO if not 4 <= len(names) <= 10 else random.choice(self.choices)
            step = template.format(
                shape=random.choice(names or [""]),
                other=random.choice(names or [""]),
                handle=random.choice(list(HANDLES)),
                by=f"{random.choice([-1, 1]) * random.randint(8, 50)} {random.randint(-40, 40)}",
                degrees=random.choice([-1, 1]) * random.randint(15, 80),
                place=f"{random.randint(10, 890)} {random.randint(10, 550)}",
                wheel=100 if self.model.zoom > 0.9 else -100,
            )
            if self.plan(step):
                yield step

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
            case ["turn", degrees]:
                start, pivot = self.handle("turn"), self.model.screen(self.model.selected[0].frame.centre)
                return drag(start, pivot + (start - pivot) * rect(1, radians(int(degrees))))
            case ["band", x, y, to_x, to_y]:
                return drag(self.pixel(vector(x, y)), vector(to_x, to_y))
            case ["join", name, other]:
                return [("hold", "Control"), *drag(self.spot(name), self.spot(other)), ("lift", "Control")]
            case ["to", x, y]:
                return [("point", self.pixel(vector(x, y)))]
            case ["by", x, y]:
                return [("point", self.model.pointer + vector(x, y))]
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
        except Unclear:
            return []
        return events

    def window(self, point):
        return Point(round((point + self.origin).real, 3), round((point + self.origin).imag, 3))

    async def take(self, ui, step):
        for name, *arguments in self.plan(step):
            getattr(self.model, name)(*arguments)
            pointer = self.window(self.model.pointer)
            if name == "point":
                await ui.hover(pointer, steps=2)
            elif name == "wheel":
                await ui.wheel(pointer, arguments[0].imag, arguments[0].real)
            elif name == "double":
                await ui.double_click(pointer)
            else:
                actions = {"down": ui.mouse_down, "up": ui.mouse_up, "hold": ui.key_down, "lift": ui.key_up}
                await actions.get(name, ui.press)(*arguments)

    def box(self, points):
        return [coordinate for corner in bounds(points) for coordinate in self.window(corner)]

    async def expect_shown(self, ui):
        model, shapes = self.model, self.model.root.shapes
        await ui.attrs("shape", "data-label").equals([shape.label for shape in shapes])
        if not (model.drag and model.drag[0] == "band"):
            lit = [shape for item in model.selected for shape in item.shapes]
            await ui.attrs("shape", "data-selected").equals([str(shape in lit).lower() for shape in shapes])
        for shape, box in zip(shapes, await ui.boxes("shape"), strict=True):
            # The box of a turned shape is sampled along its outline.
            slack = 2 + (abs(shape.u) + abs(shape.v)) * model.zoom / 60
            wanted = self.box([model.screen(corner) for corner in shape.corners])
            expect(edges(box), f"left, top, right and bottom of {shape.label}").near(wanted, slack)
        await self.expect_connectors(ui)
        if not model.drag:
            await self.expect_handles(ui)
            await ui.enabled("undo").equals(bool(model.past))
            await ui.enabled("redo").equals(bool(model.future))

    async def expect_connectors(self, ui):
        seen, connectors = [edges(box) for box in await ui.boxes("connector")], list(self.model.connectors())
        sure = [self.box(ends) for ends, length in connectors if length > 4]
        expect(len(seen), "number of connectors").between(len(sure), sum(length > -4 for _, length in connectors))
        for wanted in sure:
            nearest = min(seen, key=lambda box: sum(abs(a - b) for a, b in zip(box, wanted, strict=True)))
            expect(nearest, "left, top, right and bottom of the nearest connector").near(wanted, 3)

    async def expect_handles(self, ui):
        seen = dict(zip(await ui.attrs("handle", "data-dir"), await ui.centers("handle"), strict=True))
        expect(sorted(seen), "the handles").equals(sorted(self.model.handles()))
        for name, place in self.model.handles().items():
            expect(seen[name], f"the {name} handle").near(self.window(place), 2.5)

    async def expect_drawn(self, ui):
        """What boxes cannot show: outlines, labels, guides and the zoom."""
        model, shapes = self.model, self.model.root.shapes
        for index, shape in enumerate(shapes):
            corners = [self.window(model.screen(corner)) for corner in shape.corners * 2]
            astray = max(distance_to_line(point, corners) for point in await ui.outline(hook("shape")[index], 12))
            expect(astray, f"pixels by which the outline of {shape.label} is astray").at_most(2)
        labels = list(zip(await ui.texts("label"), await ui.centers("label"), strict=True))
        for shape in shapes:
            centre = self.window(model.screen(shape.centre))
            away = min(centre.distance(place) for text, place in labels if text == shape.label)
            expect(away, f"pixels from the centre of {shape.label} to its label").at_most(8 * max(model.zoom, 1))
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
async def a_turned_shape_resizes_along_its_axes(ui):
    """Handles stretch a turned shape along its own axes, from the far side or the centre, and never flip it."""
    session = await play(ui, "click API, turn 35, resize e 40 5, Alt resize n 10 -25, Shift resize sw -50 10")
    await ui.rotation(hook("label", text="API")).near_angle(0, 0.5)
    await play(ui, "Shift turn 50, Shift Alt resize ne 20 20, resize w 20 190", *[UNDO] * 3, session=session)


@check(critical=True)
async def a_stretched_group_skews_its_members(ui):
    """A turned shape in a stretched group becomes a parallelogram, and stays one when it is freed, resized and turned."""
    session = await play(
        ui, "click Cache, turn 40, Shift click Store", GROUP, "resize e 130 0, turn -15, resize n 0 35"
    )
    await play(ui, UNGROUP, "click Cache, resize s -20 30, Shift turn 60, Shift resize nw -9 -30", session=session)


@check(critical=True)
async def frames_follow_their_members(ui):
    """A turned group's frame is refitted along its own axes when a member moves, turns or goes, at any depth."""
    nest = "click Web, Shift click API", GROUP, "turn 20, Shift click Store", GROUP, "turn -35"
    inside = "double Web, double Web, move Web 20 60, turn 30, click Store, click API, click Mail, click API"
    await play(ui, *nest, inside, "resize se -40 -30, double Store, Delete, click Web, resize e 30 0", *[UNDO] * 3)


@check(critical=True)
async def presses_pick_by_level(ui):
    """Clicks, Shift and double clicks pick items at the selection's level, and the band takes only whole top-level items."""
    nest = "band 60 60 520 260", GROUP, "Shift click Cache", GROUP, "band 860 500 580 40", GROUP
    picks = "double API, Shift click Cache, Shift click Mail, double Web, double Web, Shift click API, click Web"
    await play(ui, *nest, picks, "Shift click Cache, Shift click Cache, band 60 60 580 300, band 60 60 580 470")


@check
async def order_groups_and_copies(ui):
    """Stretches of siblings pass one neighbour; groups and copies take the frontmost place; copies keep inner connectors."""
    session = await play(ui, "click Web, Shift click API, Shift click Cache, Shift click Mail, ], ], [, [, [, [", GROUP)
    await play(ui, "[, double API, ], Shift click Web", COPY, "[", GROUP, "turn 30", COPY, session=session)
    await play(ui, "click Queue, ], ]", UNDO, UNDO, REDO, "click Mail, Shift click Store", UNGROUP, session=session)


@check(critical=True)
async def moves_snap_in_screen_pixels(ui):
    """A move snaps to the nearest edge or middle within 6 screen pixels at any zoom, also for a turned shape."""
    session = await play(ui, "press Web, by 20 26")
    await play(ui, "by 7 15, hold Alt, lift Alt", session=session)
    await play(ui, "release, click Cache, turn 30, zoom 300 300 100, zoom 300 300 100, press Cache", session=session)
    for _ in range(5):
        await play(ui, "by 13 -7", session=session)
    await play(ui, "release, click Web, Shift click API, move API 31 -13, move Web -15 9", session=session)


@check(critical=True)
async def a_drag_follows_keys_and_the_wheel(ui):
    """Modifiers, panning and zooming take effect in the middle of a drag, without waiting for the pointer to move."""
    await play(
        ui,
        "click Store, press se, by 60 9, hold Shift, hold Alt, lift Shift, wheel 20 -35, lift Alt, release",
        "press turn, by 50 12, hold Shift, lift Shift, Control wheel 0 100, by 10 10, wheel 30 0, release",
        "press Web, by 43 31, wheel 0 42, Control wheel 0 -100, by 11 3, release",
        UNDO,
        UNDO,
    )


@check
async def a_drag_is_one_step_or_none(ui):
    """Escape cancels a drag and keeps the redo history, other keys wait, and a drag goes on outside the canvas."""
    session = await play(ui, "move Mail 37 29, move Cache 33 47", UNDO, "press Web, by 33 -41")
    await play(ui, "Delete, ArrowLeft", UNDO, COPY, "Escape, by 20 20, release, click API", session=session)
    await play(ui, "press API, by 2 1, release, hold Alt, press API, by 30 30, by -30 -30, release", session=session)
    await play(ui, "lift Alt", REDO, "press e, by 40 0, Escape, release, press Cache", session=session)
    outside = (await ui.center("undo")).moved(1, 1)
    away = complex(*outside) - session.origin - session.model.pointer
    there, back = (f"by {sign * round(away.real)} {sign * round(away.imag)}" for sign in (1, -1))
    for step in ("hold Alt", there, "release", "lift Alt", back, UNDO):
        await session.take(ui, step)
    await session.expect_shown(ui)
    await play(ui, UNDO, session=session)


@check
async def connectors_join_outlines(ui):
    """Connectors are added and removed across groups, vanish while their shapes overlap, and return with undo."""
    session = await play(ui, "click Cache, Shift click Store", GROUP, "turn 25, join Web Cache, join Store API")
    await play(ui, "join Cache Store, join Mail Mail, move Web 130 45, move Web -100 -55", session=session)
    await play(ui, "double Cache, Delete", UNDO, UNDO, session=session)


@check
async def nudges_make_one_step(ui):
    """Arrows move a member of a turned group along the canvas, as one step; what changes nothing is no step."""
    session = await play(
        ui, "click Web, Shift click API", GROUP, "turn 30, double API, ArrowDown, ArrowDown, ArrowLeft"
    )
    await play(ui, "click API, ArrowUp, ArrowUp", UNDO, "]", GROUP, UNGROUP, REDO, UNDO, "ArrowRight", session=session)
    for key in (UNDO, UNDO, REDO):
        await ui.click("undo" if key == UNDO else "redo")
        session.model.key(key)
    await play(ui, "ArrowDown, click Mail", UNDO, session=session)


@check
async def the_label_goes_to_its_own_shape(ui):
    """A press on the canvas commits a label to the shape that it was typed for, and then drags as usual."""
    session = await play(ui, "click Web")
    await ui.value("label-field").equals("Web")
    await ui.fill("label-field", " <b>Site")
    await ui.press("ArrowLeft", "Delete", "]", "End")
    session.model.rename("<b>Sit]")
    await play(ui, "move Cache 33 47, ArrowUp", session=session)
    await ui.value("label-field").equals("Cache")
    for text, key in ("Lost", "Escape"), (" ", "Enter"), ("Cache ", "Enter"):
        await ui.fill("label-field", text)
        await ui.press(key)
    await ui.fill("label-field", "Memo")
    session.model.rename("Memo")
    await play(ui, "resize e 30 0", *[UNDO] * 5, session=session)
    await ui.value("label-field").equals("Web")
    await play(ui, "Shift click API", session=session)
    await ui.enabled("label-field").is_false()


@check
async def zoom_keeps_the_point_and_the_handles(ui):
    """The zoom keeps the point under the pointer, stops at its limits, and leaves handles the same size."""
    session = await play(ui, "click API, to 410 170")
    for delta, turns in (-120, 7), (120, 14):
        for _ in range(turns):
            await session.take(ui, f"Control wheel 0 {delta}")
        await ui.number("zoom").equals(session.model.zoom * 100)
        box = await ui.box(hook("handle", dir="s"))
        expect([box.width, box.height], "size of a handle").near([11, 11], 5)
    await play(ui, "wheel -40 -60, zoom 500 300 -100, zoom 500 300 -100, resize se 23 17", UNDO, session=session)


PICKING = ["click {shape}", "Shift click {shape}", "Shift click {shape}", "double {shape}"]


@check(critical=True)
async def a_long_session_of_transforms(ui):
    """Through 50 groupings, turns, stretches and moves at changing zoom, every shape, connector and handle is in place."""
    drags = ["move {shape} {by}", "turn {degrees}", "Shift turn {degrees}", "zoom {place} {wheel}"]
    resizes = [f"{keys}resize {{handle}} {{by}}" for keys in ("", "", "Shift ", "Alt ")]
    choices = [*PICKING, *drags, *resizes, GROUP, GROUP, GROUP, UNDO]
    await play_against(ui, partial(Session, choices), steps=50, seed=1)


@check
async def a_long_session_of_arranging(ui):
    """Through 80 changes of grouping, order and selection, with copies and undo, the diagram follows the rules."""
    keys = [GROUP, GROUP, GROUP, UNGROUP, COPY, "[", "]", "Delete", "ArrowDown", UNDO, UNDO, REDO]
    await play_against(ui, partial(Session, [*PICKING * 2, *keys, "move {shape} {by}"]), steps=80, seed=1)
