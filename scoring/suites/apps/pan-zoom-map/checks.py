from scoring.browser.charts import boxes_by
from scoring.browser.checks import Box, Color, check, expect, hook, region, scene

PLACES = {"Harbour": (180, 420), "Summit": (520, 260), "Abbey": (400, 340), "Mill": (700, 400), "Beacon": (850, 140)}
FRAME = region("frame")


def marker(name):
    return hook("marker", place=name)


async def expect_view(ui, zoom, left, top):
    """The world is `zoom` frames across, with `left` and `top` frames of it out of sight."""
    frame = await ui.box(FRAME)
    expect(frame.width / frame.height, "proportions of the frame").near(5 / 3, 0.02)
    wanted = Box(*frame.at(-left, -top), frame.width * zoom, frame.height * zoom)
    await ui.box("world").near(wanted, 2 + zoom)
    return wanted


async def wheel(ui, across, down, dy):
    await ui.wheel((await ui.box(FRAME)).at(across, down), dy)


@check
async def markers_keep_place_and_size(ui):
    """Round markers sit on their coordinates, at one size on screen, before and after a zoom."""
    world, before = await expect_view(ui, 1, 0, 0), await boxes_by(ui, "marker", "place")
    for name, (x, y) in PLACES.items():
        expect(before[name].center, f"marker of {name}").near(world.at(x / 1000, y / 600), 2)
        expect(before[name].height, f"height of the marker of {name}").near(before[name].width, 1)
    await ui.click("zoom-in")
    world = await expect_view(ui, 2, 0.5, 0.5)
    for name in ["Summit", "Abbey", "Mill"]:
        box, (x, y) = await ui.box(marker(name)), PLACES[name]
        expect(box.center, f"marker of {name}").near(world.at(x / 1000, y / 600), 3)
        expect(box.width, f"size of the marker of {name}").near(before[name].width, 1)


@check(critical=True)
async def wheel_zooms_about_the_pointer(ui):
    """The spot under the pointer stays still, through zooms about different spots."""
    await wheel(ui, 0.25, 0.6, -200)
    await expect_view(ui, 2, 0.25, 0.6)
    await wheel(ui, 0.75, 0.2, -100)
    await expect_view(ui, 2**1.5, 2**0.5 - 0.75, 0.8 * 2**0.5 - 0.2)


@check
async def zoom_stops_at_eight(ui):
    """At the limit the spot under the pointer is still kept, and neither the wheel nor the button goes further."""
    await wheel(ui, 0.3, 0.4, -800)
    await expect_view(ui, 8, 2.1, 2.8)
    await wheel(ui, 0.8, 0.8, -200)
    await expect_view(ui, 8, 2.1, 2.8)
    await ui.click_if_visible("zoom-in")
    await expect_view(ui, 8, 2.1, 2.8)
    await ui.click("zoom-out")
    await expect_view(ui, 4, 0.8, 1.15)


@check(critical=True, viewport=(760, 900))
async def dragging_follows_the_pointer(ui):
    """In a narrow window and zoomed in, the map moves as far as the pointer, until the release."""
    frame = await ui.box(FRAME)
    await wheel(ui, 0.5, 0.5, -400)
    await ui.mouse_down(frame.at(0.3, 0.2))
    await ui.hover(frame.at(0.6, 0.5), steps=3)
    await expect_view(ui, 4, 1.2, 1.2)
    await ui.hover(frame.at(0.5, 1.04), steps=3)
    await ui.mouse_up()
    await ui.hover(frame.at(0.2, 0.2))
    await expect_view(ui, 4, 1.3, 0.66)


@check(critical=True)
async def world_always_covers_the_frame(ui):
    """The map cannot be dragged at zoom 1, and stops at each edge when zoomed in."""
    frame = await ui.box(FRAME)
    await ui.drag(frame.at(0.3, 0.2), frame.at(0.5, 0.4))
    await expect_view(ui, 1, 0, 0)
    await ui.click("zoom-in")
    await ui.drag(frame.at(0.9, 0.2), frame.at(0.1, 0.9))
    await expect_view(ui, 2, 1, 0)
    await ui.drag(frame.at(0.1, 0.9), frame.at(0.9, 0.1))
    await ui.drag(frame.at(0.1, 0.9), frame.at(0.9, 0.1))
    await expect_view(ui, 2, 0, 1)


@check
async def the_map_stays_in_its_frame(ui):
    """Neither the world nor a marker shows beyond the frame, which stays put with the controls outside it."""
    frame = await ui.box(FRAME)
    below = [frame.at(0.5, 1.03), frame.at(0.7, 1.03)]
    before = [await ui.pixel(point) for point in below]
    await wheel(ui, 0.7, 0.5, -200)
    await expect_view(ui, 2, 0.7, 0.5)
    after = [await ui.pixel(point) for point in below]
    # The scale bar may lie on one of the two points.
    expect(min(map(Color.distance, before, after)), "change of colour below the frame").at_most(10)
    await ui.drag(frame.at(0.3, 0.2), frame.at(0.3, 0.397))  # This takes Mill to the second point.
    await ui.pixel(below[1]).near(after[1], 10)
    await ui.click(marker("Summit"))
    await ui.hover((1, 1))
    await ui.box(FRAME).near(frame, 1)
    for name in ["zoom-in", "zoom-out", "scale-bar", "scale-label", "selected"]:
        expect(frame.holds(await ui.center(name)), f"whether {name} is in the frame").is_false()


@check
async def zooming_out_stays_in_bounds(ui):
    """Zooming out near a corner slides the map to keep the frame covered, and ends at zoom 1."""
    await wheel(ui, 0.1, 0.9, -400)
    await wheel(ui, 0.9, 0.1, 200)
    await expect_view(ui, 2, 0, 1)
    await wheel(ui, 0.6, 0.3, 500)
    await expect_view(ui, 1, 0, 0)


@check
async def buttons_zoom_about_the_centre(ui):
    """The buttons keep the centre of the present view, by Enter and Space."""
    await ui.tab_to("zoom-in")  # Before zooming, while an arrow key on the way cannot pan the map.
    await wheel(ui, 0.3, 0.7, -200)
    await ui.press("Enter")
    await expect_view(ui, 4, 1.1, 1.9)
    await ui.focus("zoom-out")
    await ui.press("Space")
    await expect_view(ui, 2, 0.3, 0.7)


@check
async def keys_pan_and_reset(ui):
    """Arrows look further by a tenth of the frame and stop at the edge, and 0 resets."""
    await wheel(ui, 0.5, 0.15, -200)
    await ui.tab_to(FRAME)
    await ui.press("ArrowRight", "ArrowUp", "ArrowUp", "ArrowDown")
    await expect_view(ui, 2, 0.6, 0.1)
    await ui.press("ArrowLeft", times=2)
    await expect_view(ui, 2, 0.4, 0.1)
    await ui.press("0")
    await expect_view(ui, 1, 0, 0)


@check
async def dragging_a_marker_selects_nothing(ui):
    """A click selects a place, even if the hand shakes, and a drag from another marker only pans."""
    frame = await ui.box(FRAME)
    await ui.click("zoom-in")
    await ui.click(marker("Abbey"))
    await ui.text("selected").contains("Abbey")
    await ui.drag(marker("Summit"), by=(frame.width * 0.2, 0))
    await expect_view(ui, 2, 0.3, 0.5)
    await ui.text("selected").lacks("Summit")
    summit = await ui.center(marker("Summit"))
    await ui.mouse_down(summit)
    await ui.hover(summit.moved(1))
    await ui.mouse_up()
    await ui.text("selected").contains("Summit")


@check
async def scale_bar_is_true(ui):
    """The bar picks a round distance, and is that long on the map."""
    for dy, kilometres in [(-40, 200), (-60, 100), (-200, 50), (-300, 20)]:
        await wheel(ui, 0.5, 0.5, dy)
        await ui.number("scale-label").equals(kilometres)
        wanted = (await ui.box("world")).width * kilometres / 1000
        expect((await ui.box("scale-bar")).width, "length of the scale bar").near(wanted, 4)


@scene
async def a_place_is_chosen(ui):
    await wheel(ui, 0.4, 0.5, -40)
    await ui.click(marker("Abbey"))
