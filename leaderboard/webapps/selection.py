"""What a visitor has chosen on the tasks page. All of it lives in the URL."""

from dataclasses import dataclass, replace
from typing import Any

from django.http import QueryDict
from django.urls import reverse

from leaderboard.webapps.attempts import State, TaskAttempt
from leaderboard.webapps.figures import ContestantAttempts
from leaderboard.webapps.results import Results

SIZES = {"phone": (375, 667), "tablet": (768, 1024), "desktop": (1280, 800)}
MOST_MODELS = 6
DEFAULT_MODELS = 3


@dataclass(frozen=True)
class Selection:
    """`model` holds contestants' slugs; `attempt` and `play` hold entries' public ids."""

    suite: str
    task: str
    model: tuple[str, ...]
    attempt: tuple[str, ...] = ()
    size: str = "desktop"
    focus: str = ""
    play: tuple[str, ...] = ()

    def url(self, **changes: Any) -> str:
        query = {name: value for name, value in vars(replace(self, **changes)).items() if value}
        suite = query.pop("suite")
        return reverse("app-tasks", args=[suite], query=query)

    def without(self, slug: str) -> str:
        # An empty name stands for a choice of nobody, which is not the same as no choice.
        return self.url(model=tuple(one for one in self.model if one != slug) or ("",), focus="")

    def shown(self, row: ContestantAttempts) -> TaskAttempt | None:
        """The chosen attempt, or else the first that still counts: a later one never displaces a preview in use."""
        theirs = row.by_task.get(self.task, [])
        return min(theirs, key=lambda one: (one.public_id not in self.attempt, one.state == State.OLDER), default=None)


def leaders(results: Results, task: str) -> list[str]:
    entered = [*results.on_task(task).figures, *(attempt.contestant for attempt in results.attempts_at(task))]
    return [results.rows[key].contestant.slug for key in dict.fromkeys(entered)][:DEFAULT_MODELS]


def read_selection(query: QueryDict, results: Results) -> Selection | None:
    """None for an unknown task. Other values that mean nothing are dropped."""
    task = query.get("task") or next(iter(results.entered or results.roster))
    if task not in results.roster:
        return None
    wanted = query.getlist("model") if "model" in query else leaders(results, task)
    models = tuple(row.contestant.slug for row in results.chosen(wanted))[:MOST_MODELS]
    here = [attempt.public_id for attempt in results.attempts_at(task)]
    return Selection(
        suite=results.suite,
        task=task,
        model=models or (("",) if wanted == [""] else ()),
        attempt=tuple(name for name in query.getlist("attempt")[:MOST_MODELS] if name in here),
        size=query.get("size", "") if query.get("size") in SIZES else Selection.size,
        focus=query.get("focus", "") if query.get("focus") in models else "",
        play=tuple(name for name in query.getlist("play")[:MOST_MODELS] if name in here),
    )
