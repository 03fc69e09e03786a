from leaderboard.models.apps import Artifact as Artifact
from leaderboard.models.report_cards import ReportCard as ReportCard
from leaderboard.models.runs import Run as Run
from leaderboard.models.snapshots import FrozenResult as FrozenResult
from leaderboard.models.snapshots import Snapshot as Snapshot
from leaderboard.models.standings import Standings as Standings
