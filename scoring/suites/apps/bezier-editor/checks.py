import itertools
import math

from scoring.browser.charts import boxes_by, distance_to_line
from scoring.browser.checks import Point, check, css, expect, hook, numbers_in, scene
from scoring.browser.sequences import Rules, play_against

START = {
    "a": (20, 160),
    "a-out": (60, 40),
    "b-in": (150, 60),
    "b": (200, 100),
    "b-out": (250, 140),
    "c-in": (320, 180),
    "c": (380, 60),
}
AREA = (400, 200)
# What moves with each point: 1 the same way, -1 the opposite way.
FOLLOWERS = {
    "a": {"a-out": 1},
    "b": {"b-in": 1, "b-out": 1},
    "c": {"c-in": 1},
    "b-in": {"b-out": -1},
    "b-out": {"b-in": -1},
}
ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, -1), "ArrowDown": (0, 1)}


def grip(name):
    return hook("grip", point=name)


def trace(points):
    """The two segments as a line of many short pieces."""
    controls, line = list(points.values()), []
    for segment, t in itertools.product([controls[:4], controls[3:]], [step / 60 for step in range(61)]):
        weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3]
        line.append(Point(*(sum(w * p[axis] for w, p in zip(weights, segment, strict=True)) for axis in (0, 1))))
    return line


async def on_screen(ui, points):
    origin, unit = await ui.to_screen(0, 0), await ui.scale(css("svg"))
    return {name: origin.moved(x * unit, y * unit) for name, (x, y) in points.items()}


async def expect_points(ui, changes):
    """The readout, the grips and the curve all agree with the points. Returns the curve on screen."""
    points = START | changes
    await ui.text("path-data").map(numbers_in).equals([part for point in points.values() for part in point])
    wanted = await on_screen(ui, points)
    expect({name: box.center for name, box in (await boxes_by(ui, "grip", "point")).items()}, "grips").near(wanted, 1.5)
    line, drawn = trace(wanted), await ui.outline("curve", 12)
    expect([drawn[0], drawn[-1]], "ends of the curve").near([wanted["a"], wanted["c"]], 1.5)
    expect(max(distance_to_line(point, line) for point in drawn), "distance of the curve from its course").at_most(2)
    return line


async def expect_halfway(ui, line):
    lengths = list(itertools.accumulate(itertools.starmap(Point.distance, itertools.pairwise(line)), initial=0))
    _, middle = min(zip(lengths, line, strict=True), key=lambda pair: abs(pair[0] - lengths[-1] / 2))
    await ui.center("halfway").near(middle, 9)


async def drag(ui, start, end):
    await ui.drag(await ui.to_screen(*start), await ui.to_screen(*end), steps=2)


class Editor(Rules):
    """The brief's rules. Steps are such as "drag b 40 -20", "cancel b 40 -20", "press b Shift+ArrowUp" and "undo"."""

    def __init__(self):
        self.history = [START]

    def move(self, name, *wanted):
        points, signs = self.history[-1], {name: 1} | FOLLOWERS.get(name, {})
        shift = list(wanted)
        for (each, sign), axis in itertools.product(signs.items(), (0, 1)):
            start = points[each][axis]
            shift[axis] = sign * (min(max(start + sign * shift[axis], 0), AREA[axis]) - start)
        if any(shift):
            moved = {each: Point(*points[each]).moved(sign * shift[0], sign * shift[1]) for each, sign in signs.items()}
            self.history.append(points | moved)

    def stands_alone(self, name):
        """The brief does not say which of two overlapping grips is caught."""
        points = self.history[-1]
        return all(math.dist(points[name], point) > 20 for other, point in points.items() if other != name)

    async def open(self, ui):
        await ui.reload()

    def steps(self, random):
        while True:
            name, key = random.choice(list(START)), random.choice(list(ARROWS))
            by = f"{random.randrange(-48, 49, 2)} {random.randrange(-48, 49, 2)}"
            steps = [
                f"drag {name} {by}",
                f"cancel {name} {by}",
                f"press {name} {key}",
                f"press {name} Shift+{key}",
                "undo",
            ]
            yield random.choices(steps, weights=[5, 1, 1, 2, 3])[0]

    async def take(self, ui, step):
        match step.split():
            case ["undo"]:
                await ui.click_if_visible("undo")
                self.history = self.history[:-1] or [START]
            case "press", name, key:
                await ui.focus(grip(name))
                await ui.press(key)
                self.move(name, *(part * (10 if "Shift" in key else 1) for part in ARROWS[key.removeprefix("Shift+")]))
            case action, name, dx, dy if self.stands_alone(name):
                start = Point(*self.history[-1][name])
                await ui.mouse_down(await ui.to_screen(*start))
                await ui.hover(await ui.to_screen(*start.moved(int(dx), int(dy))), steps=2)
                if action == "cancel":
                    await ui.press("Escape")
                else:
                    self.move(name, int(dx), int(dy))
                await ui.mouse_up()

    async def expect_shown(self, ui):
        await (
            ui.text("path-data").map(numbers_in).equals([part for point in self.history[-1].values() for part in point])
        )


@check(critical=True)
async def a_handle_shapes_the_curve(ui):
    """The curve starts as given, and follows a handle during the drag but not after it."""
    await expect_points(ui, {})
    await ui.attr(css("svg"), "viewBox").map(numbers_in).equals([-40, -50, 480, 320])
    await ui.text("path-data").contains("M 20 160 C 60 40 150 60 200 100 C 250 140 320 180 380 60")
    await ui.mouse_down(await ui.to_screen(60, 40))
    await ui.hover(await ui.to_screen(100, 15), steps=2)
    await expect_points(ui, {"a-out": (100, 15)})
    await ui.mouse_up()
    await ui.hover(await ui.to_screen(120, 30))
    await expect_points(ui, {"a-out": (100, 15)})


@check(critical=True, viewport=(720, 900))
async def dragging_works_in_any_window(ui):
    """A grip lands under the pointer in a tall window, and after a change to a wide one."""
    await drag(ui, (320, 180), (290, 120))
    await expect_points(ui, {"c-in": (290, 120)})
    await ui.resize(1400, 640)
    await drag(ui, (290, 120), (350, 150))
    await expect_points(ui, {"c-in": (350, 150)})


@check
async def grips_do_not_jump(ui):
    """Grips are 8 to 16 units across. One caught off centre moves as far as the pointer, to the nearest unit."""
    unit = await ui.scale(css("svg"))
    for name, box in (await boxes_by(ui, "grip", "point")).items():
        expect(box.width / unit, f"units across the grip of {name}, without its outline").between(6, 17)
    await drag(ui, (62, 42), (92, 22))
    await expect_points(ui, {"a-out": (90, 20)})
    await ui.drag(await ui.to_screen(90, 20), by=(10.8 * unit, -10.8 * unit))
    await expect_points(ui, {"a-out": (101, 9)})


@check(critical=True)
async def anchors_carry_their_handles(ui):
    """The middle anchor takes both handles along, and an end anchor its one."""
    await drag(ui, (200, 100), (220, 70))
    await drag(ui, (380, 60), (360, 40))
    await expect_points(
        ui, {"b-in": (170, 30), "b": (220, 70), "b-out": (270, 110), "c-in": (300, 160), "c": (360, 40)}
    )


@check
async def handles_of_b_mirror(ui):
    """Moving either handle of b moves the other the opposite way."""
    await drag(ui, (250, 140), (280, 90))
    await expect_points(ui, {"b-in": (120, 110), "b-out": (280, 90)})
    await drag(ui, (120, 110), (180, 170))
    await expect_points(ui, {"b-in": (180, 170), "b-out": (220, 30)})


@check
async def followers_stop_the_move(ui):
    """A move stops on one axis when a carried or mirrored handle meets the edge, and resumes on the way back."""
    await ui.mouse_down(await ui.to_screen(200, 100))
    await ui.hover(await ui.to_screen(230, -30), steps=2)
    await expect_points(ui, {"b-in": (180, 0), "b": (230, 40), "b-out": (280, 80)})
    await ui.hover(await ui.to_screen(200, 70), steps=2)
    await ui.mouse_up()
    await drag(ui, (250, 110), (260, 190))
    await expect_points(ui, {"b-in": (140, 0), "b": (200, 70), "b-out": (260, 140)})
    await drag(ui, (380, 60), (425, 120))
    await (
        ui.text("path-data").map(lambda text: numbers_in(text)[-4:], "the last two points").equals([340, 200, 400, 80])
    )


@check
async def keys_nudge_a_grip(ui):
    """Arrows move by 1, or 10 with Shift, with handles carried or mirrored and edges kept."""
    await ui.tab_to("grip")  # The grips may share one Tab stop.
    await ui.focus(grip("a"))
    await ui.press("ArrowUp", "ArrowRight", "Shift+ArrowDown")
    await expect_points(ui, {"a": (21, 169), "a-out": (61, 49)})
    await ui.press("Shift+ArrowLeft", times=3)
    await expect_points(ui, {"a": (0, 169), "a-out": (40, 49)})
    await ui.focus(grip("b-in"))
    await ui.press("Shift+ArrowUp")
    await expect_points(ui, {"a": (0, 169), "a-out": (40, 49), "b-in": (150, 50), "b-out": (250, 150)})


@check
async def escape_cancels_a_drag(ui):
    """Escape puts everything back, ends the drag and leaves nothing to undo."""
    await drag(ui, (60, 40), (80, 30))
    await ui.mouse_down(await ui.to_screen(200, 100))
    await ui.hover(await ui.to_screen(230, 120), steps=2)
    await ui.press("Escape")
    await ui.hover(await ui.to_screen(240, 110))
    await ui.mouse_up()
    await expect_points(ui, {"a-out": (80, 30)})
    await ui.click("undo")
    await expect_points(ui, {})


@check
async def undo_takes_whole_steps(ui):
    """Undo takes back a key press, then a whole drag, and skips what changed nothing."""
    await drag(ui, (60, 40), (90, 0))
    await ui.focus(grip("a-out"))
    await ui.press("ArrowRight", "ArrowUp")
    await ui.click(grip("c"))
    await ui.click("undo")
    await expect_points(ui, {"a-out": (90, 0)})
    await ui.focus("undo")
    await ui.press("Space")
    await expect_points(ui, {})
    await drag(ui, (200, 100), (220, 70))
    await ui.focus("undo")
    await ui.press("Enter", "Enter")
    await expect_points(ui, {})


@check
async def halfway_is_by_length(ui):
    """In the middle of a drag the dot is at half the length. Where it falls on a grip, that can still be dragged."""
    await ui.mouse_down(await ui.to_screen(200, 100))
    await ui.hover(await ui.to_screen(110, 130), steps=2)
    await expect_halfway(ui, await expect_points(ui, {"b-in": (60, 90), "b": (110, 130), "b-out": (160, 170)}))
    await ui.hover(await ui.to_screen(200, 100), steps=2)
    await ui.mouse_up()
    # These make the two segments alike, which puts the dot on b.
    await drag(ui, (380, 60), (380, 40))
    await drag(ui, (320, 160), (340, 160))
    await drag(ui, (200, 100), (210, 100))
    moved = {"b-in": (160, 60), "b": (210, 100), "b-out": (260, 140), "c-in": (340, 160), "c": (380, 40)}
    await expect_halfway(ui, await expect_points(ui, moved))


@check
async def a_long_session_follows_the_rules(ui):
    """Fifty drags, cancelled drags, key presses and undos follow the rules, and can all be taken back."""
    editor = await play_against(ui, Editor, steps=50)
    await expect_halfway(ui, await expect_points(ui, editor.history[-1]))
    while len(editor.history) > 1:
        await editor.take(ui, "undo")
        await editor.expect_shown(ui)


@scene
async def reshaped(ui):
    await drag(ui, (200, 100), (150, 110))
