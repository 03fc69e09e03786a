"""The suites that can be run."""

from django.utils.module_loading import import_string

from leaderboard.runs.drawings import DrawingRunner
from leaderboard.runs.errors import RunError
from leaderboard.runs.runner import Runner
from leaderboard.tracks import claimed_suites, track_of
from submissions.models.suites import all_suites, find_suite


def runners() -> dict[str, Runner]:
    return {suite: runner_for(suite) for suite in [*all_suites(), *claimed_suites()]}


def runner_for(suite: str) -> Runner:
    if track := track_of(suite):
        runner: Runner = import_string(track.runner)(suite)
        return runner
    if drawing_suite := find_suite(suite):
        return DrawingRunner(drawing_suite)
    raise RunError(f"There is no suite named {suite!r}. Choose from {', '.join(runners())}.")
