"""For checks of a board, whose squares have `data-row` and `data-col`."""

from collections.abc import Callable
from itertools import combinations, pairwise

from scoring.browser.driver import Driver
from scoring.browser.expectations import expect
from scoring.browser.reader import Where

Square = tuple[int, int]

ARROWS = {"ArrowUp": (-1, 0), "ArrowDown": (1, 0), "ArrowLeft": (0, -1), "ArrowRight": (0, 1)}
AROUND = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]


def moved(square: Square, by: Square) -> Square:
    return square[0] + by[0], square[1] + by[1]


def squares_of(rows: str) -> dict[Square, str]:
    """The letter on each square of a board that is written like "ab/cd"."""
    return {(row, col): letter for row, line in enumerate(rows.split("/")) for col, letter in enumerate(line)}


async def expect_laid_out(ui: Driver, target: Where) -> None:
    """Expect rows to run down the screen, and columns across it, in the order of their numbers."""
    centres = await ui.centers(target).is_true()
    for axis, (name, line, way) in enumerate([("data-col", "column", "right of"), ("data-row", "row", "below")]):
        lines: dict[int, list[float]] = {}
        for number, centre in zip(await ui.attrs(target, name), centres, strict=True):
            lines.setdefault(int(number or ""), []).append(centre[axis])
        for first, second in pairwise(sorted(lines)):
            gap = min(lines[second]) - max(lines[first])
            expect(gap, f"how many pixels {line} {second} is {way} {line} {first}").above(4)


async def expect_different_looks(ui: Driver, targets: dict[str, Where]) -> None:
    """Expect no two of the named elements to look the same."""
    alike = [
        (one, other) for one, other in combinations(targets, 2) if await ui.look_alike(targets[one], targets[other])
    ]
    expect(alike, "the things that look alike").equals([])


async def walk_the_edges(ui: Driver, square: Callable[[int, int], Where], rows: int, cols: int) -> None:
    """From a focus on any square, expect the arrow keys to stop at all four edges. It ends on the top left square."""
    if not await ui.focused(square(0, 0)):
        await ui.press(*["ArrowUp"] * (rows - 1), *["ArrowLeft"] * (cols - 1))
    for key, presses, end in [
        ("ArrowDown", rows - 1, (rows - 1, 0)),
        ("ArrowLeft", 0, (rows - 1, 0)),
        ("ArrowUp", rows - 1, (0, 0)),
        ("ArrowRight", cols - 1, (0, cols - 1)),
        ("ArrowUp", 0, (0, cols - 1)),
        ("ArrowLeft", cols - 1, (0, 0)),
    ]:
        await ui.press(key, times=presses)
        await ui.focused(square(*end)).is_true()
        await ui.walk((key, square(*end)))
