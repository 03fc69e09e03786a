import itertools
import math

from scoring.browser.checks import check, expect, hook, region, scene, turn

SIDES = ["near", "far"]
ENDS = ["rear", "front"]
# These and the joints mark places, and may be hidden or the colour of what is around them.
AXLE, HIP = region("axle"), region("hip")


def joint(name, side):
    return region(hook(name, side=side))


async def crank_angle(ui):
    return (await ui.center(AXLE)).bearing(await ui.center(hook("pedal", side="near")))


async def crank_turn(ui, ms):
    start = await crank_angle(ui)
    await ui.advance(ms)
    return turn(start, await crank_angle(ui))


async def valve_angles(ui):
    return [(await ui.center(hook("wheel", end=end))).bearing(await ui.center(hook("valve", end=end))) for end in ENDS]


async def mark_nearest(ui, x):
    return min((mark.x for mark in await ui.centers("road-mark")), key=lambda place: abs(place - x))


def gap(one, other):
    return max(one.left - other.right, other.left - one.right, one.top - other.bottom, other.top - one.bottom)


@check
async def pelican_sits_on_a_bicycle(ui):
    """Equal wheels stand level either side of the axle, and the pelican sits on the saddle facing right."""
    rear, front = [await ui.box(hook("wheel", end=end)) for end in ENDS]
    expect([rear.height, front.width, front.height], "sizes of the wheels").near([rear.width] * 3, 3)
    expect(front.bottom, "bottom of the front wheel").near(rear.bottom, 2)
    expect(front.left, "left of the front wheel").above(rear.right)
    expect((await ui.center(AXLE)).x, "x of the axle").between(rear.center.x, front.center.x)
    body, saddle, beak = await ui.box("body"), await ui.box("saddle"), await ui.center("beak")
    expect(gap(body, saddle), "gap between body and saddle").at_most(5)
    expect(body.center.y, "y of the body").below(saddle.center.y)
    expect(beak.x, "x of the beak").above(body.center.x)
    expect(beak.y, "y of the beak").below((await ui.center("handlebar")).y)


@check(critical=True)
async def pedals_circle_the_axle(ui):
    """Level pedals go round opposite each other, clockwise, once in two seconds."""
    await ui.advance(100)
    axle, start = await ui.center(AXLE), await crank_angle(ui)
    radius = axle.distance(await ui.center("pedal"))
    level = [(await ui.box(hook("pedal", side=side))).height for side in SIDES]
    expect(radius, "length of a crank").at_least((await ui.box("wheel")).width / 8 - 2)
    for step in range(1, 5):
        await ui.advance(400)
        for side, offset in zip(SIDES, [0, 180], strict=True):
            pedal = await ui.box(hook("pedal", side=side))
            expect(pedal.center, f"{side} pedal").near(axle.toward(start + 72 * step + offset, radius), radius * 0.12)
            expect(pedal.width, f"width of the {side} pedal").above(pedal.height)
        heights = [(await ui.box(hook("pedal", side=side))).height for side in SIDES]
        expect(heights, "heights of the pedals").near(level, 2)


@check(critical=True)
async def feet_stay_on_the_pedals(ui):
    """Through a whole turn, each foot rests on top of its pedal."""
    places = []
    for _ in range(6):
        await ui.advance(330)
        for side in SIDES:
            foot, pedal = await ui.box(hook("foot", side=side)), await ui.box(hook("pedal", side=side))
            expect(gap(foot, pedal), f"gap between the {side} foot and its pedal").at_most(5)
            expect(foot.center.y, f"y of the {side} foot").below(pedal.center.y)
            expect(pedal.center.x, f"x of the {side} pedal").between(foot.left, foot.right)
        places.append(pedal.center)
    expect(places[0].distance(places[3]), "travel of a pedal in half a turn").above(15)


@check(critical=True)
async def legs_are_jointed(ui):
    """Thighs and shins keep their lengths, and knees bend forwards."""
    lengths = {}
    for _ in range(5):
        await ui.advance(400)
        hip = await ui.center(HIP)
        for side in SIDES:
            knee, ankle = await ui.center(joint("knee", side)), await ui.center(joint("ankle", side))
            bones = [hip.distance(knee), knee.distance(ankle)]
            expect(bones, f"lengths of the {side} thigh and shin").near(lengths.setdefault(side, bones), 3)
            expect(turn(hip.bearing(knee), hip.bearing(ankle)), f"forward bend of the {side} knee").above(0)


@check
async def legs_join_body_to_feet(ui):
    """Legs are drawn from a fixed hip on the body, through the knees, to the feet."""
    await ui.advance(100)
    hip = await ui.center(HIP)
    for _ in range(3):
        await ui.advance(650)
        await ui.center(HIP).near(hip, 2)
        expect((await ui.box("body")).holds(hip, 5), "whether the hip is on the body").is_true()
        for side in SIDES:
            knee, ankle = await ui.center(joint("knee", side)), await ui.center(joint("ankle", side))
            middles = [knee.toward(knee.bearing(end), knee.distance(end) / 2) for end in [hip, ankle]]
            await ui.covers_each(hook("leg", side=side), middles).equals([True, True])
            foot = await ui.box(hook("foot", side=side))
            expect(foot.holds(ankle, 10), f"whether the {side} ankle is on its foot").is_true()


@check
async def wheels_are_geared(ui):
    """Both wheels turn clockwise at twice the rate of the cranks, as a valve near each rim shows."""
    await ui.advance(100)
    start = await valve_angles(ui)
    for step in [1, 2]:
        await ui.advance(350)
        for end, before, after in zip(ENDS, start, await valve_angles(ui), strict=True):
            expect(after, f"direction of the {end} valve").near_angle(before + 126 * step, 7)
    for end in ENDS:
        wheel, valve = await ui.box(hook("wheel", end=end)), await ui.center(hook("valve", end=end))
        expect(2 * wheel.center.distance(valve) / wheel.width, f"radii from the hub to the {end} valve").between(
            0.55, 1.1
        )


@check
async def road_matches_the_wheels(ui):
    """Evenly spaced marks slide left by the distance that the wheels roll, and have not run out a minute later."""
    await ui.jump(minutes=1)
    await ui.advance(104)
    wheel, axle = await ui.box("wheel"), await ui.center(AXLE)
    marks = [mark.x for mark in await ui.centers("road-mark")]
    nearest = min(marks, key=lambda x: abs(x - axle.x))
    expect(nearest, "x of the mark nearest the axle").near(axle.x, wheel.width)
    nearby = sorted({round(x) for x in marks if abs(x - nearest) < 1.7 * wheel.width})
    spacings = [2 * (right - left) / wheel.width for left, right in itertools.pairwise(nearby)]
    expect(spacings, "wheel radii from mark to mark").is_true()
    expect(spacings, "wheel radii from mark to mark").near([spacings[0]] * len(spacings), 0.05)
    expect(spacings[0], "wheel radii from mark to mark").between(0.9, 3.3)
    await ui.advance(112)
    rolled = math.pi * wheel.width * 0.112
    moves = [nearest - mark.x for mark in await ui.centers("road-mark")]
    expect(min(moves, key=lambda move: abs(move - rolled)), "leftward travel of the mark").near(rolled, rolled * 0.15)


@check
async def cadence_changes_without_a_jump(ui):
    """From 30, Faster carries on from the same position at the new rate, and so does the road."""
    await ui.advance(1008)
    crank, valves = await crank_angle(ui), await valve_angles(ui)
    await ui.number("cadence").equals(30)
    wheel, mark = await ui.box("wheel"), await mark_nearest(ui, (await ui.center(AXLE)).x)
    await ui.click("faster")
    await ui.advance(16)
    expect(await crank_angle(ui), "direction of the crank").near_angle(crank + 4, 8)
    expect((await valve_angles(ui))[0], "direction of the rear valve").near_angle(valves[0] + 8, 16)
    expect(await mark_nearest(ui, mark), "x of the mark under the axle").near(mark, wheel.width * 0.16)
    await ui.number("cadence").equals(45)
    expect(await crank_turn(ui, 400), "turn of the cranks in 0.4 s").near(108, 7)
    mark, rolled = await mark_nearest(ui, mark), math.pi * wheel.width * 1.5 * 0.08
    await ui.advance(80)
    expect(mark - await mark_nearest(ui, mark - rolled), "leftward travel of a mark in 80 ms").near(
        rolled, rolled * 0.25
    )


@check
async def stops_at_zero(ui):
    """Slower ends at a standstill, from which Faster sets off again."""
    for _ in range(3):
        await ui.advance(300)
        await ui.click("slower")
    await ui.number("cadence").equals(0)
    marks, valves = await ui.centers("road-mark"), await valve_angles(ui)
    expect(await crank_turn(ui, 700), "turn of the cranks at a standstill").near(0, 1)
    await ui.centers("road-mark").near(marks, 1)
    for before, after in zip(valves, await valve_angles(ui), strict=True):
        expect(after, "direction of a valve at a standstill").near_angle(before, 1)
    await ui.click("faster")
    expect(await crank_turn(ui, 800), "turn of the cranks in 0.8 s").near(72, 7)


@check
async def keyboard_reaches_top_speed(ui):
    """Enter and Space press Faster, which stops at 90, and Slower."""
    await ui.tab_to("faster")
    for key in ["Enter", "Space", "Enter", "Space", "Enter"]:
        await ui.advance(200)
        await ui.press(key)
    await ui.number("cadence").equals(90)
    await ui.advance(96)
    expect(await crank_turn(ui, 240), "turn of the cranks in 0.24 s").near(129.6, 12)
    await ui.focus("slower")
    for key, cadence in [("Space", 75), ("Enter", 60)]:
        await ui.advance(200)
        await ui.press(key)
        await ui.number("cadence").equals(cadence)


@scene
async def under_way(ui):
    await ui.advance(200)
