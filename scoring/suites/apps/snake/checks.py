from scoring.browser.boards import ARROWS, expect_laid_out, moved
from scoring.browser.checks import check, expect, hook, scene
from scoring.browser.sequences import Rules, play_against

FAR_FOOD = "?food=0-0"
OPENING = [(6, 3), (6, 2), (6, 1)]
MENU = [(7, 4), (7, 3), (9, 2), (10, 1), (11, 0), (9, 1), (8, 0), (9, 3), (11, 4), (5, 5), (0, 11), (11, 11), (0, 0)]


def having(ui, state):
    return ui.places(hook("cell", state=state))


async def play(ui, *keys, ms):
    await ui.click("start")
    await ui.press(*keys)
    await ui.advance(ms)


class Game(Rules):
    """Steps are arrow keys, "start", and "wait", which lets the snake take one step."""

    def __init__(self):
        self.snake, self.heading, self.turns, self.menu = OPENING, (0, 1), [], MENU
        self.score, self.status = 0, "Ready"

    def steer(self, way):
        last = self.turns[-1] if self.turns else self.heading
        if len(self.turns) < 2 and way[0] * last[0] + way[1] * last[1] == 0:
            self.turns.append(way)

    def crawl(self):
        self.heading = self.turns.pop(0) if self.turns else self.heading
        head = moved(self.snake[0], self.heading)
        eats = head == self.menu[0]
        body = self.snake if eats else self.snake[:-1]
        if head in body or not all(0 <= line < 12 for line in head):
            self.status = "Game over"
            return
        self.snake, self.score = [head, *body], self.score + eats
        while self.menu[0] in self.snake:
            self.menu = self.menu[1:]

    def distance_to_food(self, key):
        row, col = square = moved(self.snake[0], ARROWS[key])
        return abs(row - self.menu[0][0]) + abs(col - self.menu[0][1]) + 99 * (square in self.snake)

    def steps(self, random):
        """Towards the food, with a burst of random keys now and then."""
        while True:
            if self.status != "Running":
                yield from [random.choice(list(ARROWS)), "start"]
            if random.random() < 0.25:
                yield from random.choices(list(ARROWS), k=3)
            elif ARROWS[key := min(ARROWS, key=self.distance_to_food)] != self.heading:
                yield key
            yield "wait"

    async def open(self, ui):
        await ui.goto("?food=" + ",".join(f"{row}-{col}" for row, col in MENU))

    async def take(self, ui, step):
        if step in ARROWS:
            await ui.press(step)
            if self.status == "Running":
                self.steer(ARROWS[step])
        elif step == "start" and self.status != "Running":
            await ui.click("start")
            self.__init__()
            self.status = "Running"
        elif step == "wait" and self.status == "Running":
            # Other checks time the steps. This one follows the page's pace, so that late frames cannot add up.
            for _ in range(4):
                await ui.advance(80)
                if await having(ui, "head") != self.snake[:1]:
                    break
            self.crawl()

    async def expect_shown(self, ui):
        await ui.text("status").equals(self.status)
        for state, squares in {"head": self.snake[:1], "body": self.snake[1:], "food": self.menu[:1]}.items():
            await having(ui, state).equals(sorted(squares))
        await ui.number("score").equals(self.score)


@scene(query="?snake=4-6,4-5,4-4,5-4,6-4,7-4,7-3,7-2,8-2&food=3-9")
async def ready(ui):
    await ui.advance(100)


@check(critical=True, query=FAR_FOOD)
async def steps_every_200_ms(ui):
    """The snake ignores keys and waits for Start, then moves a square every 200 ms, on screen too."""
    await ui.press("ArrowUp", "p")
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
    await expect_laid_out(ui, "cell")
    await ui.look_alike(hook("cell", state="body"), hook("cell", state="food")).is_false()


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


@check
async def every_wall_ends_the_game(ui):
    """The snake stops at the left, right and bottom edges, and a turn that was waiting does not outlast its game."""
    for snake, turns, end in [
        ("5-0,4-0", "Left Up", (5, 0)),
        ("5-11,4-11", "Right Up", (5, 11)),
        ("11-5,11-4", "Down Left", (11, 5)),
    ]:
        await ui.goto(f"{FAR_FOOD}&snake={snake}")
        await play(ui, *[f"Arrow{turn}" for turn in turns.split()], ms=300)
        await ui.text("status").equals("Game over")
        await having(ui, "head").equals([end])
    await play(ui, ms=300)
    await having(ui, "head").equals([(11, 6)])


@check
async def food_falls_on_random_free_squares(ui):
    """With no list, or after it, one piece of food appears on a random square that the snake is not on."""
    await having(ui, "body").equals([(6, 1), (6, 2)])
    await having(ui, "food").map(len).equals(1)
    # This snake winds over rows 11 to 1, so most squares are taken. It eats at 0-0, and then meets the wall.
    winding = [f"{row}-{col if row % 2 else 11 - col}" for row in range(1, 12) for col in range(12)]
    await ui.goto(f"{FAR_FOOD}&snake=" + ",".join(["0-1", "0-2", *winding[2:]]))
    places = set()
    for _ in range(6):
        await play(ui, ms=500)
        [food] = await having(ui, "food").satisfies(lambda found: len(found) == 1, "one piece of food")
        await having(ui, "body").map(len).equals(len(winding))
        places.add(food)
    expect(len(places), "the different places of the food in six games").above(1)


@check(critical=True)
async def a_long_game_follows_the_rules(ui):
    """Through 90 keys and steps, the snake, the food, the score and the status follow the rules."""
    await play_against(ui, Game, steps=90)
