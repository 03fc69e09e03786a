"""`jobs` looks here for the handlers, which live with their subjects."""

from leaderboard.folders import import_from_folders

import_from_folders("tasks")
