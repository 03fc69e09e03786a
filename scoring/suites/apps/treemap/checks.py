import itertools

from scoring.browser.charts import boxes_by
from scoring.browser.checks import check, expect, hook, region, scene

DISK = {"Video": 240, "Photos": 150, "Music": 90, "Games": 60, "Mail": 28, "Documents": 20, "Fonts": 10, "Notes": 2}
VIDEO = {"Holiday": 120, "Concert": 75, "Clips": 45}
CLIPS = {"Cats": 30, "Birds": 15}
PHOTOS = {"Family": 84, "Travel": 48, "Scans": 18}


def tile(name):
    return hook("tile", name=name)


async def expect_areas(ui, sizes):
    await ui.hover((1, 1))  # A tile may grow under the pointer.
    frame, tiles, total = await ui.box(region("frame")), await boxes_by(ui, "tile", "name"), sum(sizes.values())
    expect(list(tiles), "tiles").same_items(sizes)
    for name, size in sizes.items():
        expect(tiles[name].area / frame.area * total, f"gigabytes by the area of {name}").near(size, size * 0.03)
    await ui.number("total").equals(total)
    return frame, tiles


async def expect_tiling(ui, sizes):
    frame, tiles = await expect_areas(ui, sizes)
    for name, box in tiles.items():
        expect(frame.holds(box, 1.5), f"whether {name} is in the frame").is_true()
    for one, other in itertools.combinations(tiles, 2):
        expect(tiles[one].overlap(tiles[other]), f"overlap of {one} and {other}").at_most(frame.area * 0.001)
    return frame, tiles


async def expect_squarish(ui, sizes):
    frame, tiles = await expect_areas(ui, sizes)
    expect(tiles[max(sizes, key=sizes.get)].at(0, 0), "corner of the largest tile").near(frame.at(0, 0), 2)
    for name, box in tiles.items():
        if sizes[name] >= 0.02 * sum(sizes.values()):
            expect(max(box.width / box.height, box.height / box.width), f"aspect ratio of {name}").at_most(5.05)


async def expect_labels(ui, sizes):
    _, tiles = await expect_areas(ui, sizes)
    labels = {name: box for name, box in (await boxes_by(ui, "label", "name")).items() if box.area}
    large = [name for name, size in sizes.items() if size >= 0.1 * sum(sizes.values())]
    expect(list(labels), "tiles with a label").contains(*large)
    for name, label in labels.items():
        await ui.text(hook("label", name=name)).contains(name, str(sizes[name]))
        expect(tiles[name].holds(label, 2), f"whether the label of {name} fits").is_true()


@check(critical=True)
async def areas_match_sizes(ui):
    """Each tile's share of the frame is its share of the disk, counting nested folders."""
    await expect_areas(ui, DISK)


@check(critical=True)
async def tiles_fill_the_frame(ui):
    """Tiles stay in the frame and do not overlap."""
    await expect_tiling(ui, DISK)


@check
async def tiles_are_squarish(ui):
    """No sizeable tile is a strip, and the largest is top left, on two levels."""
    await expect_squarish(ui, DISK)
    await ui.click(tile("Photos"))
    await expect_squarish(ui, PHOTOS)


@check
async def labels_fit_their_tiles(ui):
    """On two levels large tiles have labels, and every label has its whole name and size inside its tile."""
    await expect_labels(ui, DISK)
    await ui.click(tile("Photos"))
    await expect_labels(ui, PHOTOS)


@check(critical=True)
async def folders_open(ui):
    """A folder's contents fill the frame, two levels down, and a file opens nothing."""
    await ui.click(tile("Video"))
    await ui.click(tile("Holiday"))
    await ui.focus(tile("Concert"))
    await ui.press("Enter")
    await expect_tiling(ui, VIDEO)
    await ui.click(tile("Clips"))
    await expect_tiling(ui, CLIPS)
    await ui.texts("crumb").equals(["Disk", "Video", "Clips"])


@check
async def empty_items_have_no_tile(ui):
    """An item of size 0 takes no room."""
    await ui.click(tile("Documents"))
    await expect_tiling(ui, {"Tax": 14, "Letters": 6})


@check
async def breadcrumb_goes_back(ui):
    """A crumb opens its folder, by click or Enter, and drops those after it."""
    await ui.click(tile("Video"))
    await ui.click(tile("Clips"))
    await ui.click(hook("crumb", text="Video"))
    await ui.texts("crumb").equals(["Disk", "Video"])
    await expect_areas(ui, VIDEO)
    await ui.focus(hook("crumb", text="Disk"))
    await ui.press("Enter")
    await expect_areas(ui, DISK)


@check
async def tab_goes_by_size(ui):
    """Tab visits tiles from the largest, and Enter opens a folder at its largest tile."""
    await ui.tab_to(tile("Video"), strict=True)
    await ui.walk(*(("Tab", tile(name)) for name in list(DISK)[1:]))
    await ui.focus(tile("Photos"))
    await ui.press("Enter")
    for name in PHOTOS:
        await ui.focused(tile(name)).is_true()
        await ui.press("Tab")


@check
async def escape_goes_up_one_level(ui):
    """Escape returns to the folder just left, and stops at the top."""
    await ui.click(tile("Video"))
    await ui.focus(tile("Clips"))
    await ui.press("Enter")
    for name in ["Clips", "Video", "Video"]:
        await ui.press("Escape")
        await ui.focused(tile(name)).is_true()
    await ui.texts("crumb").equals(["Disk"])


@scene
async def whole_disk(ui):
    await ui.hover(tile("Photos"))
