from itertools import chain, zip_longest

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from leaderboard.boards.gallery import Plate, hold_still
from leaderboard.boards.lookup import is_filled, listed_boards, maximum_of
from leaderboard.boards.reuse import reused
from leaderboard.boards.standings import best_drawings, board_rows
from submissions.models import Board, Origin
from submissions.views.upload import form_context, with_upload_form

PLATES = 9


def leading(board: Board) -> int:
    """On a small board the last model's best is no fine specimen."""
    return PLATES if board.origin == Origin.UPLOAD else min(PLATES, (len(board_rows(board)) + 1) // 2)


def best_plates() -> list[Plate]:
    """The leading drawings of each suite's current board, taken in turn, pelicans first."""
    filled = [board for board in listed_boards() if is_filled(board)]
    current: dict[str, Board] = {}
    for board in filled:
        current.setdefault(board.suite, board)
    columns = [
        [Plate(result.entry, result.value, maximum_of(board)) for result in best_drawings(board, leading(board))]
        for board in sorted(current.values(), key=lambda board: board.suite != "pelican")
    ]
    plates = [plate for plate in chain(*zip_longest(*columns)) if plate and plate.entry.render_hash][:PLATES]
    hold_still(plates)
    return plates


@require_safe
@with_upload_form
@reused
def home(request: HttpRequest) -> HttpResponse:
    plates = best_plates()
    return render(request, "home.html", {**form_context(), "lead": plates[:1], "plates": plates[1:]})
