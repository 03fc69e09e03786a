"""Tags for the pages of the apps track."""

import re
from collections import defaultdict
from typing import Any

from django import template
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString

from leaderboard.apps_track.attempts import State
from leaderboard.apps_track.results import Row
from leaderboard.apps_track.roster import roster

register = template.Library()

STATES = {
    State.JUDGED: "Judged",
    State.PENDING: "Pending",
    State.FAULT: "Judge failure",
    State.STALE: "Older checks",
    State.OLDER: "Older prompt",
}
LIST_ITEM = re.compile(r"^(?:- |\d+\. )", re.MULTILINE)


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
def coverage(row: Row) -> SafeString:
    """A tick for each task of the roster: all strict passes, judged, or pending. The count belongs beside it."""
    paths: dict[str, list[str]] = defaultdict(list)
    for index, task in enumerate(roster()):
        attempts = row.counted.get(task)
        mark = "pending" if not attempts else "strict" if all(one.strict for one in attempts) else "judged"
        paths[mark].append(f"M{3 * index + 1} 0v1")
    ticks = format_html_join("", '<path class="{}" d="{}"/>', ((mark, "".join(d)) for mark, d in paths.items()))
    markup = '<svg class="coverage" viewBox="0 0 {} 1" preserveAspectRatio="none" aria-hidden="true">{}</svg>'
    return format_html(markup, 3 * len(roster()), ticks)


def with_code(text: str) -> SafeString:
    return SafeString(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))


@register.filter
def brief(text: str) -> SafeString:
    """A brief's paragraphs, lists and code. Tables and indented blocks keep their layout."""
    blocks = []
    for block in re.split(r"\n{2,}", text.strip()):
        if LIST_ITEM.match(block):
            items = format_html_join("", "<li>{}</li>", ([with_code(item)] for item in LIST_ITEM.split(block)[1:]))
            blocks.append(format_html("<ul>{}</ul>" if block[0] == "-" else "<ol>{}</ol>", items))
        elif block.startswith(("|", "    ", "```")):
            blocks.append(format_html("<pre>{}</pre>", block.strip("`\n")))
        else:
            blocks.append(format_html("<p>{}</p>", with_code(block)))
    return SafeString("".join(blocks))
