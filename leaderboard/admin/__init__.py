from leaderboard.admin import runs  # noqa: F401
