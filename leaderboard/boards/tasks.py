from jobs.schedules import scheduled
from leaderboard.boards.report_cards import refresh_cards


@scheduled(minutes=1)
def refresh_report_cards() -> None:
    refresh_cards()
