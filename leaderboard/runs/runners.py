"""The suites that can be run."""

from django.utils.module_loading import import_string

from leaderboard.runs.drawings import DrawingRunner
from leaderboard.runs.errors import RunError
from leaderboard.runs.runner import Runner
from leaderboard.tracks import tracks
from scoring.suite import suites


def runners() -> dict[str, Runner]:
    drawings = {suite.id: DrawingRunner(suite) for suite in suites().values()}
    others = {suite: import_string(track.runner)(suite) for track in tracks() for suite in track.suites}
    return drawings | others


def runner_for(suite: str) -> Runner:
    if runner := runners().get(suite):
        return runner
    raise RunError(f"There is no suite named {suite!r}. Choose from {', '.join(runners())}.")
