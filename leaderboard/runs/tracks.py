"""The suites that can be run."""

from leaderboard.runs.drawings import Drawings
from leaderboard.runs.errors import RunError
from leaderboard.runs.track import Track
from leaderboard.webapps.track import Apps
from scoring.suite import suites


def tracks() -> dict[str, Track]:
    return {suite.id: Drawings(suite) for suite in suites().values()} | {Apps.id: Apps()}


def track_for(suite: str) -> Track:
    if track := tracks().get(suite):
        return track
    raise RunError(f"There is no suite named {suite!r}. Choose from {', '.join(tracks())}.")
