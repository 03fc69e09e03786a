import math
import operator
import statistics

from scoring.browser.charts import boxes_by
from scoring.browser.checks import Box, check, expect, hook, region, scene

TEETH = dict(zip("ABCDE", [12, 24, 10, 30, 15], strict=True))
RATIOS = dict(zip("ABCDE", [1, -1 / 2, -1 / 2, 1 / 6, -1 / 3], strict=True))
OTHER_QUERY = "?teeth=9,20,11,25,14"
OTHER_TEETH = dict(zip("ABCDE", [9, 20, 11, 25, 14], strict=True))
OTHER_RATIOS = dict(zip("ABCDE", [1, -0.45, -0.45, 0.198, -0.198 * 25 / 14], strict=True))
MESHES = ["AB", "CD", "DE"]
HUB = region("hub")  # B's lies behind C.


def gear(name):
    return hook("gear", gear=name)


async def layout(ui, teeth=TEETH):
    """The shafts, and the module that the distance from A to B implies."""
    hubs = {name: box.center for name, box in (await boxes_by(ui, HUB, "gear")).items()}
    return hubs, 2 * hubs["A"].distance(hubs["B"]) / (teeth["A"] + teeth["B"])


async def angles(ui):
    hubs, dots = await boxes_by(ui, HUB, "gear"), await boxes_by(ui, "dot", "gear")
    return {name: hubs[name].center.bearing(dots[name].center) for name in TEETH}


async def expect_turned(ui, before, degrees, ratios=RATIOS, tolerance=2.5):
    for name, angle in (await angles(ui)).items():
        wanted = before[name] + degrees * ratios[name]
        expect(angle, f"direction of the dot on {name}").near_angle(wanted, tolerance)


async def around(ui, name, center, radius, samples=360):
    return await ui.covers_each(gear(name), [center.toward(360 * i / samples, radius) for i in range(samples)])


async def teeth_from_the_dots(ui):
    """What each gear fills of its pitch circle, going round from its dot."""
    hubs, module = await layout(ui)
    rings = {}
    for name, start in (await angles(ui)).items():
        points = [hubs[name].toward(start + 360 * i / 181, module * TEETH[name] / 2) for i in range(181)]
        rings[name] = await ui.covers_each(gear(name), points)
    return rings


async def expect_teeth(ui, teeth):
    hubs, module = await layout(ui, teeth)
    for name, count in teeth.items():
        ring = await around(ui, name, hubs[name], module * (count / 2 + 0.3), count * 12)
        expect(sum(hit and not ring[i - 1] for i, hit in enumerate(ring)), f"teeth on {name}").equals(count)


async def expect_interlocked(ui, teeth):
    """Along the pitch circles near their contact, the two gears fill different places."""
    hubs, module = await layout(ui, teeth)
    for one, other in MESHES:
        bearing = hubs[one].bearing(hubs[other])
        contact = hubs[one].toward(bearing, module * teeth[one] / 2)
        points = [contact.toward(bearing + 90, module * math.pi * step / 40) for step in range(-20, 20)]
        first, second = await ui.covers_each(gear(one), points), await ui.covers_each(gear(other), points)
        expect(min(sum(first), sum(second)), f"points of 40 filled by each of {one} and {other}").at_least(8)
        expect(sum(map(min, first, second)), f"points of 40 filled by both {one} and {other}").at_most(6)


async def expect_in_view(ui, teeth):
    hubs, module = await layout(ui, teeth)
    for name, hub in hubs.items():
        reach = module * (teeth[name] / 2 + 0.6)
        expect(Box(0, 0, 1280, 800).holds(hub, -reach), f"whether all of {name} is in view").is_true()


@check(critical=True)
async def gears_have_their_teeth(ui):
    """Each gear is in view with the stated number of teeth, and C is in front of B."""
    await ui.advance(100)
    await expect_teeth(ui, TEETH)
    await expect_in_view(ui, TEETH)
    painted = await ui.attrs("gear", "data-gear")
    expect([name for name in painted if name in "BC"], "order in which B and C are painted").equals(["B", "C"])


@check
async def pitch_circles_touch(ui):
    """Shafts stand as far apart as one module requires, and teeth reach about a module beyond the pitch circle."""
    await ui.advance(100)
    hubs, module = await layout(ui)
    expect(hubs["C"], "shaft of C").near(hubs["B"], 1)
    for one, other in MESHES:
        wanted = module * (TEETH[one] + TEETH[other]) / 2
        expect(hubs[one].distance(hubs[other]), f"distance from {one} to {other}").near(wanted, module * 0.2)
    for name, count in TEETH.items():
        for reach, touched in [(0.6, True), (1.45, False)]:
            ring = await around(ui, name, hubs[name], module * (count / 2 + reach), 181)
            expect(any(ring), f"whether {name} reaches {reach} modules beyond its pitch circle").equals(touched)


@check
async def teeth_have_their_shape(ui):
    """Teeth are as wide, gaps as deep and outlines as thin as stated."""
    await ui.advance(100)
    hubs, module = await layout(ui)
    for name, count in TEETH.items():
        # A prime number of samples falls evenly on every part of a tooth. The limits allow for an outline.
        on_pitch = await around(ui, name, hubs[name], module * count / 2, 499)
        expect(statistics.mean(on_pitch), f"share of its pitch circle that {name} fills").between(0.31, 0.56)
        in_gaps = await around(ui, name, hubs[name], module * (count / 2 - 0.85), 181)
        expect(all(in_gaps), f"whether the gaps of {name} are less than a module deep").is_false()
        await ui.stroke_width(gear(name)).at_most(module * 0.11)


@check(critical=True)
async def speeds_follow_the_teeth(ui):
    """Meshing gears turn opposite ways in inverse ratio to their teeth, and C turns with B."""
    await ui.advance(100)
    before = await angles(ui)
    for degrees in [120, 240]:
        await ui.advance(2000)
        await expect_turned(ui, before, degrees)
    await ui.number("speed").equals(-3.3)


@check(critical=True)
async def teeth_interlock(ui):
    """At every mesh, a tooth sits in a gap as the train turns."""
    for _ in range(3):
        await ui.advance(620)
        await expect_interlocked(ui, TEETH)


@check
async def turning_is_continuous(ui):
    """Teeth turn with their dots, and slow gears do not snap back when A completes a turn."""
    await ui.advance(100)
    before = await angles(ui)
    await ui.advance(7500)
    await expect_turned(ui, before, 450)
    await expect_interlocked(ui, TEETH)
    before = await teeth_from_the_dots(ui)
    await ui.advance(200)
    for name, ring in (await teeth_from_the_dots(ui)).items():
        moved = statistics.mean(map(operator.ne, ring, before[name]))
        expect(moved, f"share of the pitch circle of {name} that has moved against its dot").at_most(0.15)


@check(query=OTHER_QUERY)
async def other_teeth_also_mesh(ui):
    """A train from the address, with odd numbers of teeth, meshes, turns and steps. The largest train fits too."""
    await ui.advance(100)
    before = await angles(ui)
    await expect_teeth(ui, OTHER_TEETH)
    await ui.advance(2500)
    await expect_turned(ui, before, 150, OTHER_RATIOS)
    await expect_interlocked(ui, OTHER_TEETH)
    await ui.number("speed").equals(-3.5)
    await expect_in_view(ui, OTHER_TEETH)
    await ui.click("pause")
    await ui.advance(300)
    before = await angles(ui)
    await ui.click("step")
    await ui.advance(300)
    await expect_turned(ui, before, 40, OTHER_RATIOS)
    await ui.goto("/?teeth=30,30,20,30,30")
    await ui.advance(100)
    await expect_in_view(ui, dict.fromkeys("ABDE", 30) | {"C": 20})


@check
async def pause_holds_the_train(ui):
    """A paused train stands still, and carries on from where it was."""
    await ui.advance(700)
    before = await angles(ui)
    await ui.click("pause")
    await ui.advance(1500)
    await expect_turned(ui, before, 0)
    await ui.number("speed").equals(0)
    await ui.attr("pause", "aria-pressed").equals("true")
    await ui.click("pause")
    await ui.advance(1000)
    await expect_turned(ui, before, 60)
    await ui.attr("pause", "aria-pressed").differs_from("true")


@check
async def reverse_does_not_jump(ui):
    """Reversed, every gear turns back from where it was, and Step does nothing meanwhile."""
    await ui.advance(1300)
    before = await angles(ui)
    await ui.click("reverse")
    await ui.click_if_visible("step")
    await ui.advance(2000)
    await expect_turned(ui, before, -120)
    await ui.number("speed").equals(3.3)
    await ui.attr("reverse", "aria-pressed").equals("true")
    await ui.focus("reverse")
    await ui.press("Enter")
    await ui.advance(1000)
    await expect_turned(ui, before, -60, tolerance=4)


@check
async def step_turns_one_tooth(ui):
    """By keyboard, Step moves the paused train a tooth at a time, in the chosen direction."""
    await ui.tab_to("pause")
    await ui.press("Space")
    await ui.advance(50)
    before = await angles(ui)
    await ui.focus("step")
    for key in ["Enter", "Space", "Enter"]:
        await ui.advance(300)
        await ui.press(key)
    await expect_turned(ui, before, 90)
    await ui.click("reverse")
    await ui.advance(300)
    await ui.click("step")
    await ui.advance(500)
    await expect_turned(ui, before, 60)


@scene
async def paused_mid_turn(ui):
    await ui.advance(900)
    await ui.click("pause")
