"""Tags for the pages of the apps track."""

from collections import defaultdict
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from leaderboard.webapps.attempts import State
from leaderboard.webapps.figures import ContestantAttempts
from leaderboard.webapps.roster import TITLES, roster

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
def suite_title(suite: str) -> str:
    return TITLES[suite]


@register.inclusion_tag("webapps/parts/suites.html", takes_context=True)
def suite_switch(context: template.Context, page: str = "apps", *arguments: str) -> dict[str, Any]:
    """A link to this page in each suite."""
    links = [(suite, len(roster(suite)), reverse(page, args=[suite, *arguments])) for suite in TITLES]
    return {"links": links, "current": context["suite"]}


@register.filter
def spaced(name: str) -> str:
    return name.replace("_", " ").capitalize()


@register.filter
def attribute(thing: Any, name: str) -> Any:
    return getattr(thing, name)


@register.simple_tag
def coverage(row: ContestantAttempts, suite: str) -> SafeString:
    """A tick for each task of the roster: all strict passes, judged, or pending. The count belongs beside it."""
    paths: dict[str, list[str]] = defaultdict(list)
    for index, task in enumerate(roster(suite)):
        attempts = row.counted.get(task)
        mark = "pending" if not attempts else "strict" if all(one.strict for one in attempts) else "judged"
        paths[mark].append(f"M{3 * index + 1} 0v1")
    ticks = format_html_join("", '<path class="{}" d="{}"/>', ((mark, "".join(d)) for mark, d in paths.items()))
    markup = '<svg class="coverage" viewBox="0 0 {} 1" preserveAspectRatio="none" aria-hidden="true">{}</svg>'
    return format_html(markup, 3 * len(roster(suite)), ticks)


@register.filter
def markdown(text: str) -> SafeString:
    return SafeString(MARKDOWN.render(text))
