from jobs.schedules import scheduled
from leaderboard.boards.lookup import drawing_boards
from leaderboard.boards.report_cards import refresh_cards
from leaderboard.boards.standings import board_rows


@scheduled(minutes=1)
def catch_up_standings() -> None:
    """Pages catch up by themselves. This spares the first visitor after a long run the wait."""
    for board in drawing_boards():
        board_rows(board)


@scheduled(minutes=1)
def refresh_report_cards() -> None:
    refresh_cards()
