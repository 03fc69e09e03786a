from scoring.browser.checks import check, hook, scene

FAR_FOOD = "?food=0-0"


def having(ui, state):
    return ui.places(hook("cell", state=state))


async def play(ui, *keys, ms):
    await ui.click("start")
    await ui.press(*keys)
    await ui.advance(ms)


@scene(query="?snake=4-6,4-5,4-4,5-4,6-4,7-4,7-3,7-2,8-2&food=3-9")
async def ready(ui):
    await ui.advance(100)


@check(critical=True, query=FAR_FOOD)
async def steps_every_200_ms(ui):
    """The snake waits for Start, then moves a square every 200 ms, on screen too."""
    await ui.advance(1000)
    await ui.text("status").equals("Ready")
    before = await ui.center(hook("cell", state="head"))
    await play(ui, ms=150)
    await having(ui, "head").equals([(6, 3)])
    await ui.advance(750)
    await having(ui, "head").equals([(6, 7)])
    await having(ui, "body").equals([(6, 5), (6, 6)])
    await ui.center(hook("cell", state="head")).map(lambda point: point.x).above(before.x + 20)


@check(query=FAR_FOOD)
async def pointless_keys_are_ignored(ui):
    """Keys for straight on or straight back take no place in the queue."""
    await play(ui, "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", ms=500)
    await having(ui, "head").equals([(4, 3)])
    await ui.text("status").equals("Running")


@check(critical=True, query=FAR_FOOD)
async def two_quick_turns_make_a_u_turn(ui):
    """Up and Left between two steps take a step each, and never reverse the snake into itself."""
    await play(ui, "ArrowUp", "ArrowLeft", ms=500)
    await having(ui, "head").equals([(5, 2)])
    await having(ui, "body").equals([(5, 3), (6, 3)])


@check(query=FAR_FOOD)
async def the_queue_holds_two(ui):
    """A third turn before the next step is dropped."""
    await play(ui, "ArrowUp", "ArrowRight", "ArrowDown", ms=700)
    await having(ui, "head").equals([(5, 5)])


@check(critical=True, query="?food=6-4,6-1,2-2")
async def eating_grows_the_snake(ui):
    """The tail stays put on the step that eats, and new food passes over a square that the snake is on."""
    await play(ui, ms=300)
    await having(ui, "body").equals([(6, 1), (6, 2), (6, 3)])
    await ui.number("score").equals(1)
    await having(ui, "food").equals([(2, 2)])


@check(query="?snake=5-5,5-4,4-4,4-5&food=0-0")
async def the_tail_moves_out_of_the_way(ui):
    """The head may enter the square that the tail is leaving."""
    await play(ui, "ArrowUp", ms=300)
    await having(ui, "head").equals([(4, 5)])
    await ui.text("status").equals("Running")


@check(query="?snake=5-5,5-4,4-4,4-5,4-6&food=0-0")
async def biting_the_body_ends_the_game(ui):
    """A step into the body ends the game with the snake as it was."""
    await play(ui, "ArrowUp", ms=700)
    await ui.text("status").equals("Game over")
    await having(ui, "head").equals([(5, 5)])
    await having(ui, "body").equals([(4, 4), (4, 5), (4, 6), (5, 4)])


@check(query="?snake=4-6,5-6,6-6&food=3-6,2-6,1-6,9-9")
async def a_wall_ends_it_and_start_begins_again(ui):
    """After a crash into the wall, Start restores the opening snake, food, score and speed."""
    await play(ui, ms=1500)
    await ui.text("status").equals("Game over")
    await having(ui, "head").equals([(0, 6)])
    await play(ui, ms=360)
    await having(ui, "head").equals([(3, 6)])
    await having(ui, "food").equals([(2, 6)])
    await ui.number("score").equals(1)


@check(query="?snake=6-1,6-0&food=6-2,6-3,6-4,6-5,6-6,6-7,0-0")
async def speeds_up_with_the_score(ui):
    """Steps are 150 ms apart from a score of 3, and 100 ms from 6."""
    await play(ui, ms=980)
    await having(ui, "head").equals([(6, 6)])
    await ui.advance(355)
    await having(ui, "head").equals([(6, 9)])


@check(query=FAR_FOOD)
async def pause_freezes_the_game(ui):
    """Nothing moves or steers during a pause, and the game then goes on at its pace."""
    await play(ui, ms=300)
    await ui.press("p", "ArrowUp")
    await ui.advance(2000)
    await ui.text("status").equals("Paused")
    await having(ui, "head").equals([(6, 4)])
    await ui.press("p")
    await ui.advance(250)
    await having(ui, "head").equals([(6, 5)])
