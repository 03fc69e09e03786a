import random
import re

import pytest

from scoring.browser.sequences import shrink
from scoring.browser.tasks import load_task


@pytest.mark.parametrize("seed", range(10))
def test_a_failure_shrinks_to_the_steps_that_cause_it(bench, seed):
    async def fails(steps):
        return "cut" in steps and "undo" in steps[steps.index("cut") :]

    noise = random.Random(seed).choices(["left", "right", "undo", "type"], k=60)
    assert bench.wait(shrink([*noise[:40], "cut", *noise[40:], "undo"], fails)) == ["cut", "undo"]


def test_a_game_with_a_wrong_piece_fails_in_the_fewest_steps(bench):
    task = load_task("falling-blocks")
    source = task.reference.replace('S: ".xx/xx./..."', 'S: "xx/xx"')
    checks = [task.check_named("a_long_game_follows_the_rules")]
    judgement = bench.wait(bench.judge.judge(task, source, checks=checks, probe=False))
    # S is the third piece, and each of these keys brings in another.
    steps = judgement.checks[0].what.partition(", after ")[2].split(", ")
    assert len(steps) == 2 and set(steps) <= {"Space", "c"}
    assert not judgement.strict


def test_replays_forget_what_the_page_saved(bench):
    task = load_task("merge-tiles")
    # Undo keeps the points, and the best score is saved once more as the page goes.
    source = task.reference.replace("({ board, score } = past.pop());", "({ board } = past.pop());")
    source = source.replace("</script>", 'onpagehide = () => localStorage.setItem("best", best);</script>')
    checks = [task.check_named("a_long_game_follows_the_rules")]
    shrunk = bench.wait(bench.judge.judge(task, source, checks=checks, probe=False))
    assert re.fullmatch(r"number in score, after Arrow\w+, undo", shrunk.checks[0].what)
