"""The apps track's results as CSV."""

from django.http import HttpRequest, StreamingHttpResponse
from ninja import Router

from leaderboard.api.app_schemas import AppFigures
from leaderboard.api.apps import Data, describe_contestant, figures_in
from leaderboard.api.board_rows import flatten
from leaderboard.api.boards import CSV_REPLY
from leaderboard.apps_track.figures import Comparison, Row
from leaderboard.apps_track.results import current_results
from leaderboard.spreadsheets import csv_response

router = Router(tags=["Apps"])

OWN = ["contestant", "model", "contestant_slug", "coverage", "attempts", "strict", "judge_failures"]
FIGURES = [f"{part}_{name}" for part in ("full", "shared") for name in ("parts", *AppFigures.model_fields)]


def describe(row: Row, **comparisons: Comparison) -> Data:
    counts = {"coverage": len(row.counted), "attempts": len(row.current), "strict": row.strict}
    line = {**describe_contestant(row.contestant), **counts, "judge_failures": row.faults}
    for part, comparison in comparisons.items():
        if figures := figures_in(comparison, row):
            figures["parts"] = " ".join(comparison.parts.names)
            line |= {f"{part}_{name}": value for name, value in figures.items()}
    return line


@router.get("/apps/results.csv", response={200: None}, openapi_extra={"responses": {200: CSV_REPLY}})
def app_results_csv(request: HttpRequest) -> StreamingHttpResponse:
    """Each configuration on the whole roster (`full`), and on the tasks that all have in common (`shared`)."""
    results = current_results()
    rows = (describe(row, full=results.full, shared=results.shared_by_all) for row in results.ordered)
    return csv_response("apps", *flatten(rows, [*OWN, *FIGURES], demo=results.demo))
