"""Django looks here for the models, which live with their subjects."""

from leaderboard.folders import import_from_folders

import_from_folders("models")
