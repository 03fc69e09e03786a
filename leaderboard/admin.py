"""Django looks here for the admin pages, which live with their subjects."""

import leaderboard.evidence.admin
import leaderboard.runs.admin
import leaderboard.webapps.admin  # noqa: F401
