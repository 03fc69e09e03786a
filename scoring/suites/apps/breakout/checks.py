from scoring.browser.checks import Point, check, expect, scene

# A few frames of travel, so that any way of stepping and resolving a collision passes.
SLACK = 16


def position(ui, name):
    async def read():
        field, centre = await ui.box("field"), await ui.center(name)
        return Point((centre.x - field.left) * 400 / field.width, (centre.y - field.top) * 500 / field.height)

    return ui.reading(f"the centre of the {name} in field units", read)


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
    """The waiting ball rides on the paddle, then flies straight up and breaks the brick above it."""
    await ui.count("brick").equals(32)
    await point_at(ui, 125)
    await position(ui, "ball").near((125, 464), 5)
    await launch(ui, 500)
    await position(ui, "ball").near((125, 314), SLACK)
    await ui.advance(900)
    await ui.count("brick").equals(31)
    await ui.places("brick").lacks((3, 2))
    await position(ui, "ball").near((125, 248), SLACK)


@check
async def the_paddle_follows_keys_and_mouse(ui):
    """A held key moves the paddle at 400 units a second, and neither key nor mouse takes it outside."""
    async with ui.holding("ArrowRight"):
        await ui.advance(250)
    await ui.advance(200)
    await paddle_x(ui).near(300, SLACK)
    async with ui.holding("ArrowRight"):
        await ui.advance(500)
    await paddle_x(ui).near(360, 3)
    await point_at(ui, 10)
    await paddle_x(ui).near(40, 3)


@check(query="?ball=334,106,200,-200&bricks=3-0")
async def bounces_off_walls(ui):
    """The ball is mirrored by the right wall and then the top."""
    await launch(ui, 1000)
    await position(ui, "ball").near((254, 106), SLACK)


@check(critical=True, query="?ball=230,404,0,200")
async def the_paddle_sets_the_angle(ui):
    """Three quarters of the way to the right end gives 45°; halfway to the left gives -30°, however the ball came."""
    for query, angle in [(None, 45), ("?ball=144,416,120,160", -30)]:
        if query:
            await ui.goto(query)
        await launch(ui, 400)
        start = await position(ui, "ball")
        await ui.advance(600)
        end = await position(ui, "ball")
        expect(start.bearing(end), "the angle from straight up").near_angle(angle, 5)
        expect(start.distance(end), "the distance flown in 0.6 s").near(120, 8)


@check(query="?ball=104,104,200,30&bricks=2-3,0-7")
async def a_side_hit_turns_the_ball_back(ui):
    """The side of a brick reverses the ball's x velocity and keeps its y velocity."""
    await launch(ui, 700)
    await ui.places("brick").equals([(0, 7)])
    await position(ui, "ball").near((44, 125), 10)


@check(query="?ball=100,206,0,-200&bricks=3-1,3-2,0-7")
async def two_bricks_at_once_bounce_once(ui):
    """A ball that meets the join of two bricks breaks both and comes back."""
    await launch(ui, 800)
    await ui.number("score").equals(20)
    await position(ui, "ball").near((100, 246), SLACK)


@check(query="?ball=200,200,0,-600&bricks=0-3,0-4")
async def the_top_row_takes_two_hits(ui):
    """Top-row bricks score only on their second hit, and the last brick wins."""
    await launch(ui, 600)
    await ui.count("brick").equals(2)
    await ui.number("score").equals(0)
    await ui.advance(1500)
    await ui.number("score").equals(20)
    await ui.text("status").equals("You win")


@check(query="?ball=25,400,0,-3000&bricks=3-0,2-0")
async def a_fast_ball_passes_through_nothing(ui):
    """At 3,000 units a second the ball still hits the nearest brick."""
    await launch(ui, 400)
    await ui.places("brick").equals([(2, 0)])


@check(critical=True, query="?ball=30,440,0,300&bricks=0-0")
async def three_misses_end_the_game(ui):
    """Each miss costs a life and serves a new ball, the third ends the game, and Restart begins again."""
    await launch(ui, 600)
    for lives in (2, 1):
        await ui.number("lives").equals(lives)
        await ui.text("status").equals("Ready")
        await point_at(ui, 150)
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
    """Ball and paddle stand still in a pause, and the ball goes on without a jump."""
    await launch(ui, 400)
    await ui.press("p")
    await point_at(ui, 320)
    await ui.advance(2000)
    await ui.text("status").equals("Paused")
    await paddle_x(ui).near(200, 3)
    await ui.press("p")
    await ui.advance(400)
    await position(ui, "ball").near((100, 260), SLACK)
