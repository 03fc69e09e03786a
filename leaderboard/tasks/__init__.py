from leaderboard.tasks import apps as apps
from leaderboard.tasks import demo as demo
from leaderboard.tasks import motion as motion
from leaderboard.tasks import report_cards as report_cards
from leaderboard.tasks import runs as runs
from leaderboard.tasks import standings  # noqa: F401
