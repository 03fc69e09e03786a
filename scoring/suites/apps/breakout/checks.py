from scoring.browser.checks import Point, check, expect, hook, scene

# A few frames of travel, so that any way of stepping and resolving a collision passes.
SLACK = 16


def position(ui, target):
    async def read():
        field, centre = await ui.box("field"), await ui.center(target)
        return Point((centre.x - field.left) * 400 / field.width, (centre.y - field.top) * 500 / field.height)

    return ui.reading(f"the centre of the {target} in field units", read)


def paddle_x(ui):
    return position(ui, "paddle").map(lambda point: point.x)


async def launch(ui, ms):
    await ui.press("Space")
    await ui.advance(ms)


async def point_at(ui, x):
    await ui.hover("field", at=(x / 400, 0.7))
    await ui.advance(50)


@scene(query="?ball=120,330,170,-250")
async def in_flight(ui):
    await launch(ui, 1150)


@check(critical=True)
async def serves_from_the_paddle(ui):
    """The waiting ball cannot be paused and rides on the paddle, then flies straight up and breaks the brick above it."""
    await ui.press("p")
    await point_at(ui, 125)
    await position(ui, "ball").near((125, 464), 5)
    await launch(ui, 500)
    await position(ui, "ball").near((125, 314), SLACK)
    await ui.advance(900)
    await ui.count("brick").equals(31)
    await ui.places("brick").lacks((3, 2))
    await position(ui, "ball").near((125, 248), SLACK)
    await ui.number("score").equals(10)
    await ui.text("status").equals("Playing")


@check
async def the_paddle_follows_keys_and_mouse(ui):
    """A held key moves the paddle at 400 units a second, never outside, and the keys work with the focus on Restart."""
    async with ui.holding("ArrowRight"):
        await ui.advance(250)
    await ui.advance(200)
    await paddle_x(ui).near(300, SLACK)
    async with ui.holding("ArrowRight"):
        await ui.advance(500)
    await paddle_x(ui).near(360, 3)
    await point_at(ui, 10)
    await paddle_x(ui).near(40, 3)
    await point_at(ui, 200)
    await ui.focus("restart")
    async with ui.holding("ArrowLeft"):
        await ui.advance(250)
    await position(ui, "ball").near((100, 464), SLACK)
    await launch(ui, 100)
    await ui.text("status").equals("Playing")


@check(query="?ball=334,106,200,-200&bricks=3-0")
async def bounces_off_walls(ui):
    """The ball is mirrored by the right wall, the top and the left wall, and a click on the field serves too."""
    await launch(ui, 1000)
    await position(ui, "ball").near((254, 106), SLACK)
    await ui.goto("?ball=66,300,-200,-50")
    await ui.click("field", at=(0.5, 0.7))
    await ui.advance(1000)
    await position(ui, "ball").near((146, 250), SLACK)


@check(critical=True)
async def the_paddle_sets_the_angle(ui):
    """Three quarters of the way to the right end gives 45°, halfway to the left -30°, and the very end only 60°."""
    # A ball that comes in at a slant may be a frame further on when it bounces.
    for ball, angle, slack in [("230,404,0,200", 45, 3), ("144,416,120,160", -30, 5), ("244,404,0,200", 60, 3)]:
        await ui.goto(f"?ball={ball}")
        await launch(ui, 400)
        start = await position(ui, "ball")
        await ui.advance(600)
        end = await position(ui, "ball")
        expect(start.bearing(end), "the angle from straight up").near_angle(angle, slack)
        expect(start.distance(end), "the distance flown in 0.6 s").near(120, 8)


@check(query="?ball=104,104,200,30&bricks=2-3,0-7")
async def a_side_hit_turns_the_ball_back(ui):
    """The side of a brick reverses only the ball's x velocity, and its top only the y velocity."""
    await launch(ui, 700)
    await ui.places("brick").equals([(0, 7)])
    await position(ui, "ball").near((44, 125), 10)
    await ui.goto("?ball=120,34,20,100&bricks=1-2,0-7")
    await launch(ui, 800)
    await ui.places("brick").equals([(0, 7)])
    await position(ui, "ball").near((136, 34), 10)


@check(query="?ball=100,206,0,-200&bricks=3-1,3-2,0-7")
async def two_bricks_at_once_bounce_once(ui):
    """A ball that meets the join of two bricks breaks both and comes back."""
    await launch(ui, 800)
    await ui.number("score").equals(20)
    await position(ui, "ball").near((100, 246), SLACK)


@check(query="?ball=200,200,0,-600&bricks=0-3,0-4")
async def the_top_row_takes_two_hits(ui):
    """Top-row bricks score only on their second hit, the last brick wins, and Restart brings them back whole."""
    await launch(ui, 600)
    await ui.count("brick").equals(2)
    await ui.number("score").equals(0)
    await ui.advance(1500)
    await ui.number("score").equals(20)
    await ui.text("status").equals("You win")
    await launch(ui, 3000)
    await ui.text("status").equals("You win")
    await ui.number("lives").equals(3)
    await ui.click("restart")
    await ui.advance(50)
    await ui.number("score").equals(0)
    await launch(ui, 600)
    await ui.count("brick").equals(2)


@check(query="?ball=25,400,0,-3000&bricks=3-0,2-0")
async def a_fast_ball_passes_through_nothing(ui):
    """At 3,000 units a second the ball still hits the nearest brick, the paddle and the top."""
    await launch(ui, 400)
    await ui.places("brick").equals([(2, 0)])
    await ui.goto("?ball=200,300,0,3000&bricks=0-0")
    await launch(ui, 1000)
    await ui.text("status").equals("Playing")
    await ui.number("lives").equals(3)


@check(critical=True, query="?ball=30,440,0,300&bricks=0-0")
async def three_misses_end_the_game(ui):
    """Each miss costs a life and serves a new ball, the third ends the game, and Restart begins again."""
    await launch(ui, 600)
    for lives in (2, 1):
        await ui.number("lives").equals(lives)
        await ui.text("status").equals("Ready")
        await point_at(ui, 150)
        await position(ui, "ball").near((150, 464), 5)
        await launch(ui, 100)
        await point_at(ui, 340)
        await ui.advance(3600)
    await launch(ui, 100)
    await ui.text("status").equals("Game over")
    await ui.click("restart")
    await ui.advance(50)
    await ui.number("lives").equals(3)
    await position(ui, "ball").near((30, 440), 3)


@check(query="?ball=100,420,0,-200")
async def pause_freezes_everything(ui):
    """Ball and paddle stand still in a pause, the ball goes on without a jump, and Restart works there too."""
    await launch(ui, 400)
    await ui.press("p")
    await point_at(ui, 320)
    await ui.advance(2000)
    await ui.text("status").equals("Paused")
    await paddle_x(ui).near(200, 3)
    await ui.press("p")
    await ui.advance(400)
    await position(ui, "ball").near((100, 260), SLACK)
    await ui.press("p")
    async with ui.holding("ArrowLeft"):
        before = await paddle_x(ui)
        await ui.advance(300)
    await paddle_x(ui).near(before, 3)
    await ui.click("restart")
    await ui.advance(300)
    await ui.text("status").equals("Ready")
    await position(ui, "ball").near((100, 420), 3)


@check
async def the_field_is_drawn_to_scale(ui):
    """The field fits the window, with 32 bricks and the paddle of the given sizes in their places."""
    field = await ui.box("field")
    expect(field.height, "the height of the field").at_most(800)
    expect(field.width / field.height, "the field's width over its height").near(0.8, 0.02)
    unit = field.width / 400
    await ui.places("brick").equals([(row, col) for row in range(4) for col in range(8)])
    for row, col in [(0, 0), (1, 3), (3, 7)]:
        await position(ui, hook("brick", row=row, col=col)).near((50 * col + 25, 20 * row + 70), 3)
    await ui.box("brick").map(lambda box: (box.width / unit, box.height / unit), "a brick's size").near((47, 17), 5)
    paddle = await ui.box("paddle")
    edges = [(paddle.left - field.left) / unit, (paddle.right - field.left) / unit, (paddle.top - field.top) / unit]
    expect(edges, "the paddle's left, right and top in field units").near([160, 240, 470], 3)
    for thing in "ball", "paddle", hook("brick")[0]:
        await ui.drawn(thing).is_true()
