"""The apps track's results as CSV."""

from django.http import HttpRequest, StreamingHttpResponse
from ninja import Router

from leaderboard.boards.api.boards import CSV_REPLY
from leaderboard.boards.api.rows import flatten
from leaderboard.spreadsheets import csv_response
from leaderboard.webapps.api.results import SUITE, Data, describe_contestant, figures_in
from leaderboard.webapps.api.schemas import AppFigures, AppSuite
from leaderboard.webapps.figures import Comparison, ContestantAttempts
from leaderboard.webapps.results import current_results
from submissions.schemas import Error

router = Router(tags=["Apps"])

OWN = ["contestant", "model", "contestant_slug", "coverage", "attempts", "strict", "judge_failures"]
FIGURES = [f"{part}_{name}" for part in ("full", "shared") for name in ("parts", *AppFigures.model_fields)]


def describe(row: ContestantAttempts, **comparisons: Comparison) -> Data:
    counts = {"coverage": len(row.counted), "attempts": len(row.current), "strict": row.strict}
    line = {**describe_contestant(row.contestant), **counts, "judge_failures": row.faults}
    for part, comparison in comparisons.items():
        if figures := figures_in(comparison, row):
            figures["parts"] = " ".join(comparison.parts.names)
            line |= {f"{part}_{name}": value for name, value in figures.items()}
    return line


@router.get("/apps/results.csv", response={200: None, 422: Error}, openapi_extra={"responses": {200: CSV_REPLY}})
def app_results_csv(request: HttpRequest, suite: AppSuite = SUITE) -> StreamingHttpResponse:
    """Each configuration on the whole roster (`full`), and on the tasks that all have in common (`shared`)."""
    results = current_results(suite)
    rows = (describe(row, full=results.full, shared=results.shared_by_all) for row in results.ordered)
    return csv_response(suite, *flatten(rows, [*OWN, *FIGURES], mock=False))
