import itertools

from scoring.browser.charts import boxes_by, cross_section
from scoring.browser.checks import check, css, expect, hook, numbers_in, scene

ROUTES = [("River", "Plant"), ("Wells", "Plant"), ("Wells", "Farms")]
ROUTES += [("Plant", name) for name in ["Homes", "Factories", "Farms", "Leaks"]]
SUMMER = dict(zip(ROUTES, [70, 30, 24, 48, 22, 16, 14], strict=True))
WINTER = dict(zip(ROUTES, [52, 12, 0, 36, 18, 4, 6], strict=True))
COLUMNS = [["River", "Wells"], ["Plant"], ["Homes", "Factories", "Farms", "Leaks"]]


def ribbon(source, target):
    return hook("ribbon", **{"from": source, "to": target})


def through(name, flows):
    return max(sum(flow for route, flow in flows.items() if route[end] == name) for end in (0, 1))


async def expect_heights(ui, flows):
    nodes = await boxes_by(ui, "node", "name")
    unit = nodes["Plant"].height / through("Plant", flows)
    expect(unit, "pixels per megalitre").above(0.8)
    for name in itertools.chain(*COLUMNS):
        expect(nodes[name].height, f"height of {name}").near(through(name, flows) * unit, 2)
    return nodes, unit


async def ends(ui, nodes, flows, end):
    """The top and bottom of each ribbon just beside its source (0) or its target (1)."""
    found = {}
    for route in filter(flows.get, flows):
        node = nodes[route[end]]
        x = node.left - 2 if end else node.right + 2
        found[route] = await cross_section(ui, ribbon(*route), x, node.top - 10, node.bottom + 10)
        expect(found[route], f"the ribbon {' to '.join(route)} beside {route[end]}").is_true()
    return found


async def expect_stacked(ui, flows):
    nodes, unit = await expect_heights(ui, flows)
    for end in (0, 1):
        reached = {name: node.top for name, node in nodes.items()}
        for route, section in sorted((await ends(ui, nodes, flows, end)).items(), key=lambda item: item[1]):
            top = reached[route[end]]
            reached[route[end]] += flows[route] * unit
            expect(section, f"edges of {' to '.join(route)} at {route[end]}").near([top, reached[route[end]]], 4)


async def expect_level(ui):
    """A tenth of the way along, a straight ribbon has made a tenth of its climb, and a level one far less."""
    nodes = await boxes_by(ui, "node", "name")
    for source, target in [route for route in ROUTES if "Plant" in route]:  # The other has to make a detour.
        left, right, middles = nodes[source].right, nodes[target].left, []
        for x in [left + 2, left + (right - left) / 10, right - (right - left) / 10, right - 2]:
            middles.append(sum(await cross_section(ui, ribbon(source, target), x, 0, 800)) / 2)
        start, after_start, before_end, end = middles
        climbs, most = [after_start - start, end - before_end], 2 + 0.06 * abs(end - start)
        expect(climbs, f"pixels that {source} to {target} climbs beside its ends").near([0, 0], most)


async def expect_clear(ui, flows):
    nodes, delivered = await boxes_by(ui, "node", "name"), {route: flows[route] for route in ROUTES[3:]}
    leaving, arriving = await ends(ui, nodes, delivered, 0), await ends(ui, nodes, delivered, 1)
    expect(sorted(delivered, key=leaving.get), "order at the plant").equals(sorted(delivered, key=arriving.get))
    for name, node in nodes.items():
        strangers = css(f'[data-testid="ribbon"]:not([data-from="{name}"], [data-to="{name}"])')
        points = [node.at(across, down / 20) for across in (0.1, 0.9) for down in range(1, 20)]
        expect(any(await ui.covers_each(strangers, points)), f"whether a ribbon passes through {name}").is_false()


async def highlighted(ui):
    lit = hook("ribbon", highlighted=True)
    return sorted(zip(await ui.attrs(lit, "data-from"), await ui.attrs(lit, "data-to"), strict=True))


@check
async def nodes_stand_in_columns(ui):
    """Sources, the plant and the users form three columns of nodes that do not touch."""
    nodes = await boxes_by(ui, "node", "name")
    expect(nodes["Plant"].height, "height of the plant").above(nodes["Plant"].width)
    await ui.attr(hook("season", season="summer"), "aria-pressed").equals("true")
    for left, right in itertools.pairwise(COLUMNS):
        expect(nodes[right[0]].left, f"left of {right[0]}").above(nodes[left[0]].right + 30)
    for column in COLUMNS:
        for upper, lower in itertools.pairwise(sorted(column, key=lambda name: nodes[name].top)):
            expect(nodes[lower].left, f"left of {lower}").near(nodes[upper].left, 2)
            expect(nodes[lower].top, f"top of {lower}").above(nodes[upper].bottom + 1)


@check(critical=True)
async def heights_follow_the_flow(ui):
    """Each node is as tall as the flow through it."""
    await expect_heights(ui, SUMMER)


@check(critical=True)
async def ribbons_cover_each_side(ui):
    """At both ends, ribbons are level, as thick as their flows, and stack to the node's height."""
    await expect_stacked(ui, SUMMER)
    await expect_level(ui)


@check
async def ribbons_keep_clear(ui):
    """In both seasons the plant's ribbons do not cross, and no ribbon passes through a node."""
    await ui.visible(ribbon("Wells", "Farms")).is_true()
    await expect_clear(ui, SUMMER)
    await ui.click(hook("season", season="winter"))
    await expect_clear(ui, WINTER)


@check(critical=True)
async def winter_conserves_flow(ui):
    """Winter restacks the ribbons, with its own leaks and none for a flow of 0."""
    await ui.click(hook("season", season="winter"))
    await expect_stacked(ui, WINTER)
    await ui.visible(ribbon("Wells", "Farms")).is_false()


@check
async def seasons_share_a_scale(ui):
    """Switched by keyboard, the seasons can be compared by eye."""
    _, summer = await expect_heights(ui, SUMMER)
    for season, flows, key in [("winter", WINTER, "Space"), ("summer", SUMMER, "Enter")]:
        await ui.focus(hook("season", season=season))
        await ui.press(key)
        expect((await expect_heights(ui, flows))[1], f"pixels per megalitre in {season}").near(summer, summer * 0.02)


@check
async def labels_give_the_flow(ui):
    """Each label has its node's name and flow for the season."""
    for season, flows in [("winter", WINTER), ("summer", SUMMER)]:
        await ui.click(hook("season", season=season))
        for name in itertools.chain(*COLUMNS):
            text = await ui.text(hook("label", name=name)).contains(name)
            expect(numbers_in(text), f"figure of {name} in {season}").equals([through(name, flows)])


@check
async def highlight_follows_the_water(ui):
    """Pointing at a node lights its whole supply in the season on show, and not its neighbours' branches."""
    await ui.hover((1, 1))
    before = [await ui.look(ribbon(*route)) for route in ROUTES[2:4]]
    await ui.hover(hook("node", name="Homes"))
    expect(await highlighted(ui), "highlighted").same_items([*ROUTES[:2], ("Plant", "Homes")])
    expect([await ui.look(ribbon(*route)) for route in ROUTES[2:4]], "look of the ribbons").differs_from(before)
    await ui.look(ribbon("Plant", "Homes")).differs_from(await ui.look(ribbon("Plant", "Factories")))
    await ui.hover((1, 1))
    expect(await highlighted(ui), "highlighted").equals([])
    await ui.click(hook("season", season="winter"))
    for name, lit in [("Farms", [*ROUTES[:2], ("Plant", "Farms")]), ("Wells", [ROUTES[1], *ROUTES[3:]])]:
        await ui.hover(hook("node", name=name))
        expect(await highlighted(ui), f"highlighted for {name} in winter").same_items(lit)


@check
async def highlight_follows_the_focus(ui):
    """Focus on the river lights all that it feeds, and nothing from the wells."""
    await ui.tab_to(hook("node", name="River"))
    expect(await highlighted(ui), "highlighted").same_items([ROUTES[0], *ROUTES[3:]])
    await ui.focus(hook("season", season="summer"))
    expect(await highlighted(ui), "highlighted").equals([])


@scene
async def tracing_the_farms(ui):
    await ui.hover(hook("node", name="Farms"))
