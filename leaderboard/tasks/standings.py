from jobs.database import db
from jobs.models import Job
from jobs.queue import handler
from leaderboard.boards import drawing_boards
from leaderboard.standings import board_rows


@handler(every=60)
async def catch_up_standings(job: Job) -> None:
    """Pages catch up by themselves. This spares the first visitor after a long run the wait."""
    for board in await db(drawing_boards):
        await db(board_rows, board)
