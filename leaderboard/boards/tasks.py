from arena.tasks import REFIT_SECONDS, run_and_rest
from jobs.database import db
from jobs.models import Job
from jobs.queue import handler
from leaderboard.boards.lookup import drawing_boards
from leaderboard.boards.report_cards import refresh_cards
from leaderboard.boards.standings import board_rows


@handler("catch_up_standings", every=60)
async def catch_up_standings(job: Job) -> None:
    """Pages catch up by themselves. This spares the first visitor after a long run the wait."""
    for board in await db(drawing_boards):
        await db(board_rows, board)


@handler("refresh_report_cards", every=REFIT_SECONDS)
def refresh_report_cards(job: Job) -> None:
    run_and_rest(refresh_cards)
