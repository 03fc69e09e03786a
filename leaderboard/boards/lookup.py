"""Which boards the drawing suites have, and which are current."""

from typing import NamedTuple

from django.conf import settings
from django.db.models import OuterRef, Subquery
from django.http import Http404, HttpRequest

from leaderboard.boards.standings import size_of
from leaderboard.tracks import claimed_suites
from scoring.methods import method_of
from scoring.suite import suites
from submissions.models import Board, Origin, Result
from submissions.models.suites import private_suites

# The scoring version of every imported meowbench run.
MEOWBENCH_SCORING = "meowbench-v1"
# The share of the current board that a later one must rank to replace it. Some old models may no longer be on offer.
ENOUGH = 0.8


class NotCurrent(NamedTuple):
    """A board that is not current has been superseded, or else does not rank enough yet."""

    current: Board
    superseded: bool
    enough: int = round(100 * ENOUGH)


def drawing_boards() -> list[Board]:
    """Every board, the current ones first."""
    # The top value, which the index gives. For `Exists`, PostgreSQL reads every result and misses the 1.5 times target.
    top = Result.objects.filter(board=OuterRef("pk"), ranked=True).order_by("-value").values("value")[:1]
    found = Board.objects.public().exclude(suite__in=claimed_suites())
    boards: list[Board] = list(found.annotate(top_value=Subquery(top)))
    private = set(private_suites())
    for board in boards:
        board.withheld = board.suite in private
    current = current_boards(boards)
    boards.sort(key=succession, reverse=True)
    return sorted(boards, key=lambda one: (not is_filled(one), one.mock, one not in current, not has_uploads(one)))


def boards_seen_by(request: HttpRequest) -> list[Board]:
    """Staff see all of a private suite."""
    boards = drawing_boards()
    for board in boards:
        board.withheld = board.withheld and not request.user.is_staff
    return boards


def listed_boards() -> list[Board]:
    return list(filter(is_listed, drawing_boards()))


def is_listed(board: Board) -> bool:
    """A mock board ends with its samples."""
    return is_filled(board) or not board.mock


def is_filled(board: Board) -> bool:
    """Whether a board from `drawing_boards` has any ranked result."""
    return vars(board)["top_value"] is not None


def has_uploads(board: Board) -> bool:
    return board.origin == Origin.UPLOAD


def series_of(board: Board) -> tuple[str, bool]:
    """Boards of one series replace each other. Each suite has one of models, and may have one of uploads."""
    return board.suite, has_uploads(board)


def is_todays(board: Board) -> bool:
    """Whether it has the scoring version and the judges that the site now uses."""
    suite = suites().get(board.suite)
    judges = sorted(settings.PANEL) if method_of(board.setup).has_panel else [settings.JUDGE]
    return judges == board.setup["judges"] and (not suite or suite.version == board.setup["scoring"])


def succession(board: Board) -> tuple[bool, bool, int]:
    """The order in which a series' boards replace each other: by age, but today's judges last."""
    return not board.mock, is_todays(board), board.pk


def replaces(board: Board, before: Board) -> bool:
    if board.ready or before.mock or before.has_samples:
        return True
    new, old = size_of(board), size_of(before)
    return new.ranked >= ENOUGH * old.ranked and new.complete >= ENOUGH * old.complete


def current_among(series: list[Board]) -> Board:
    """With no results anywhere, the latest."""
    series = sorted(series, key=succession)
    current, *later = [board for board in series if is_filled(board)] or series[-1:]
    for board in later:
        if replaces(board, current):
            current = board
    return current


def current_boards(boards: list[Board]) -> list[Board]:
    """One of each series, in the order given."""
    by_series: dict[tuple[str, bool], list[Board]] = {}
    for board in boards:
        by_series.setdefault(series_of(board), []).append(board)
    current = set(map(current_among, by_series.values()))
    return [board for board in boards if board in current]


def status_of(board: Board, boards: list[Board]) -> NotCurrent | None:
    current = current_among([one for one in boards if series_of(one) == series_of(board)])
    return None if current == board else NotCurrent(current, superseded=succession(board) < succession(current))


def rankings(boards: list[Board]) -> list[Board]:
    """The current boards of models. The one that the home page leads with comes first."""
    current = [board for board in current_boards(boards) if is_filled(board) and not has_uploads(board)]
    return sorted(current, key=lambda one: (one.mock, one.withheld, -size_of(one).ranked, one.suite != "pelican"))


def short_names(board: Board) -> set[str]:
    stems, kind = {board.suite, board.setup["scoring"]}, "uploads" if has_uploads(board) else "runs"
    return stems | {f"{stem}-{kind}" for stem in stems}


def find_board(name: str, boards: list[Board] | None = None) -> Board:
    """The board with this slug, or the current one of a suite or scoring version, as in `pelican-v1-runs`.

    Without `-runs` or `-uploads`, uploads come first. Raises Http404.
    """
    boards = drawing_boards() if boards is None else boards
    if named := [board for board in boards if board.slug == name]:
        return named[0]
    if not (meant := [board for board in boards if is_listed(board) and name in short_names(board)]):
        raise Http404
    return current_among([board for board in meant if series_of(board) == series_of(meant[0])])
