from arena.tasks import REFIT_SECONDS, run_and_rest
from jobs.models import Job
from jobs.queue import handler
from leaderboard.report_cards import refresh_cards


@handler(every=REFIT_SECONDS)
def refresh_report_cards(job: Job) -> None:
    run_and_rest(refresh_cards)
