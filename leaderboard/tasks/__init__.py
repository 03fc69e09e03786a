from leaderboard.tasks import motion as motion
from leaderboard.tasks import runs as runs
