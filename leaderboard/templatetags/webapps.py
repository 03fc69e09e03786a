"""Tags for the pages of the apps track."""

from collections import defaultdict
from typing import Any

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from leaderboard.webapps.attempts import State
from leaderboard.webapps.figures import ContestantAttempts
from leaderboard.webapps.roster import roster

register = template.Library()

STATES = {
    State.JUDGED: "Judged",
    State.PENDING: "Pending",
    State.FAULT: "Judge failure",
    State.STALE: "Older checks",
    State.OLDER: "Older prompt",
}
MARKDOWN = MarkdownIt("js-default")  # Tables are on, and HTML stays text.


@register.filter
def state_name(state: State) -> str:
    return STATES[state]


@register.filter
def spaced(name: str) -> str:
    return name.replace("_", " ").capitalize()


@register.filter
def attribute(thing: Any, name: str) -> Any:
    return getattr(thing, name)


@register.simple_tag
def coverage(row: ContestantAttempts) -> SafeString:
    """A tick for each task of the roster: all strict passes, judged, or pending. The count belongs beside it."""
    paths: dict[str, list[str]] = defaultdict(list)
    for index, task in enumerate(roster()):
        attempts = row.counted.get(task)
        mark = "pending" if not attempts else "strict" if all(one.strict for one in attempts) else "judged"
        paths[mark].append(f"M{3 * index + 1} 0v1")
    ticks = format_html_join("", '<path class="{}" d="{}"/>', ((mark, "".join(d)) for mark, d in paths.items()))
    markup = '<svg class="coverage" viewBox="0 0 {} 1" preserveAspectRatio="none" aria-hidden="true">{}</svg>'
    return format_html(markup, 3 * len(roster()), ticks)


@register.filter
def markdown(text: str) -> SafeString:
    return SafeString(MARKDOWN.render(text))
