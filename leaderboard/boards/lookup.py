"""Finding and describing the boards of the drawing suites."""

from django.conf import settings
from django.db.models import OuterRef, Subquery
from django.http import Http404

from leaderboard.boards.tally import Rules
from leaderboard.tracks import claimed_suites
from scoring.methods import method_of
from scoring.suite import Task, suites
from submissions.models import Board, Origin, Result

# The scoring version of every imported meowbench run.
MEOWBENCH_SCORING = "meowbench-v1"


def drawing_boards() -> list[Board]:
    """Every board, and of each suite the most current first."""
    top = Result.objects.filter(board=OuterRef("pk"), ranked=True).order_by("-value").values("value")[:1]
    boards = Board.objects.public().exclude(suite__in=claimed_suites()).annotate(top_value=Subquery(top))
    return sorted(boards, key=lambda b: (b.mock, not is_filled(b), b.origin != Origin.UPLOAD, not is_todays(b), -b.pk))


def is_todays(board: Board) -> bool:
    """Whether it has the scoring version and the judges that the site now uses."""
    suite = suites().get(board.suite)
    judges = sorted(settings.PANEL) if method_of(board.setup).has_panel else [settings.JUDGE]
    return bool(suite and suite.version == board.setup["scoring"] and judges == board.setup["judges"])


def listed_boards() -> list[Board]:
    """What lists show. A mock board ends with its samples."""
    return [board for board in drawing_boards() if is_filled(board) or not board.mock]


def is_filled(board: Board) -> bool:
    """Whether a board from `drawing_boards` has any ranked result."""
    return vars(board)["top_value"] is not None


def find_board(name: str, boards: list[Board] | None = None) -> Board:
    """The board with this slug, or the current one of this scoring version or suite. Raises Http404."""
    boards = drawing_boards() if boards is None else boards
    named = [board for board in boards if board.slug == name]
    if found := named or [board for board in boards if name in {board.setup["scoring"], board.suite}]:
        return found[0]
    raise Http404


def tasks_of(board: Board) -> list[Task]:
    """An imported board may have tasks that its suite lacks. They come last, and go by their ids."""
    prompts, known = board.setup["tasks"], {task["id"]: task for task in board.tasks}
    return [
        Task.model_construct(**known.get(name, {"id": name, "title": name}), prompt=prompts[name])
        for name in dict.fromkeys([*known, *sorted(prompts)])
        if name in prompts
    ]


def rules_of(board: Board) -> Rules:
    return Rules.of(board.setup, board.attempts)


def maximum_of(board: Board) -> int:
    """The most that one entry can score."""
    return method_of(board.setup).maximum
