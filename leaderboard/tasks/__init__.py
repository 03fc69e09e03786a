from leaderboard.tasks import motion  # noqa: F401
