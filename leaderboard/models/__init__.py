from leaderboard.models.runs import Run as Run
from leaderboard.models.standings import Standings as Standings
