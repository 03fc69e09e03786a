"""Django looks here for the admin pages, which live with their subjects."""

from leaderboard.folders import import_from_folders

import_from_folders("admin")
