from leaderboard.admin import apps as apps
from leaderboard.admin import runs  # noqa: F401
from leaderboard.admin import snapshots as snapshots
