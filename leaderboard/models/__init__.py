from leaderboard.models.standings import Standings as Standings
