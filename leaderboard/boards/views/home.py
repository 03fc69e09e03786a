from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from leaderboard.boards.leads import who_leads
from leaderboard.boards.lookup import drawing_boards, rankings
from leaderboard.boards.reuse import reused
from leaderboard.boards.standings import board_rows, size_of
from leaderboard.boards.views.boards import leaders, overview
from submissions.views.upload import form_context, with_upload_form

LEADERS = 8
OTHER_BOARDS = 3


@require_safe
@with_upload_form
@reused
def home(request: HttpRequest) -> HttpResponse:
    context = form_context()
    if ranked := [board for board in rankings(drawing_boards()) if size_of(board).ranked]:
        board, *others = ranked
        context |= {
            "board": board,
            "summary": who_leads(board_rows(board)),
            "leaders": leaders(board, LEADERS),
            "size": len(board_rows(board)),
            "overviews": list(map(overview, others[:OTHER_BOARDS])),
        }
    return render(request, "home.html", context)
