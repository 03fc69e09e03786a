"""Django looks here for the models, which live with their subjects."""

import leaderboard.boards.models
import leaderboard.evidence.models
import leaderboard.runs.models
import leaderboard.webapps.models  # noqa: F401
