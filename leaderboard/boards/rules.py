"""A board's own tasks and rules."""

from leaderboard.boards.tally import BoardRules
from scoring.suite import Task
from submissions.models import Board


def full_tasks(board: Board) -> list[Task]:
    """An imported board may have tasks that its suite lacks. They come last, and go by their ids."""
    prompts, known = board.setup["tasks"], {task["id"]: task for task in board.tasks}
    return [
        Task.model_construct(**known.get(name, {"id": name, "title": name}), prompt=prompts[name])
        for name in dict.fromkeys([*known, *sorted(prompts)])
        if name in prompts
    ]


def tasks_of(board: Board) -> list[Task]:
    """As they may be shown: a private suite's have only their ids."""
    tasks = full_tasks(board)
    return [Task.model_construct(id=task.id, title=task.id, prompt="") for task in tasks] if board.withheld else tasks


def rules_of(board: Board) -> BoardRules:
    return BoardRules.of(board.setup, board.attempts)
