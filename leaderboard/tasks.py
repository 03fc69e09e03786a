"""`jobs` looks here for the handlers, which live with their subjects."""

import leaderboard.boards.tasks
import leaderboard.evidence.snapshots
import leaderboard.imports.tasks
import leaderboard.runs.motion
import leaderboard.runs.tasks
import leaderboard.webapps.tasks  # noqa: F401
