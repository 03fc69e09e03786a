"""What the leaderboard's templates need beyond the builtins."""

from collections.abc import Iterable
from html import escape

from django import template
from django.template.defaultfilters import pluralize
from django.template.defaulttags import querystring
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import Truncator

from leaderboard.boards.calls import usd
from leaderboard.boards.charts import Dot
from scoring.judges.choice import judge_label
from scoring.suite import Task
from submissions.models import Entry
from submissions.models.suites import WITHHELD
from submissions.templatetags.pelicat import figure

register = template.Library()
register.filter("judge_label", judge_label)
register.filter(usd)


@register.simple_tag
def options(choices: Iterable[tuple[str, str]], chosen: str | None = None) -> SafeString:
    """The options of a select. A template loop is too slow for hundreds of models."""
    return SafeString(
        "".join(
            f'<option value="{escape(value)}"{" selected" * (value == chosen)}>{escape(label)}</option>'
            for value, label in choices
        )
    )


@register.simple_tag
def withheld() -> str:
    return WITHHELD


@register.filter
def without(slugs: Iterable[str], unwanted: str) -> list[str]:
    return [slug for slug in slugs if slug != unwanted]


@register.filter
def signed(value: float | str | None) -> str:
    """A difference, with its sign; a dash when it is missing."""
    if value is None or isinstance(value, str):
        return "–"
    size = figure(abs(value))
    return size if size == "0.0" else ("+" if value > 0 else "−") + size


@register.filter
def measured(entry: Entry, task: Task | None) -> str:
    """Why an attempt is not valid, or what was measured of it."""
    if entry.outcome != Entry.Outcome.VALID:
        return Truncator(entry.reason).chars(120)
    if not task:
        return {True: "Moves", False: "Does not move", None: ""}[entry.moves]
    notes = [] if entry.elements is None else [f"{entry.elements:,} element{pluralize(entry.elements)}"]
    if task.max_elements is not None and (entry.elements or 0) > task.max_elements:
        notes.append(f"over the limit of {task.max_elements}")
    if task.animated:
        notes.append({True: "moves", False: "does not move", None: "motion not checked"}[entry.moves])
    return ", ".join(notes)


@register.simple_tag(takes_context=True)
def sorter(context: template.Context, order: str, label: str) -> SafeString:
    """A column's heading, as a link that sorts by it."""
    current = SafeString(' aria-current="true"' if context["sort"] == order else "")
    return format_html('<a href="{}#standings"{}>{}</a>', querystring(context, sort=order, page=None), current, label)


@register.simple_tag
def dots(points: list[Dot]) -> SafeString:
    """A chart's dots with their tooltips, the most notable on top. A template loop is too slow for hundreds."""
    markup = '<circle class="dot maker-{:d}" cx="{:g}" cy="{:g}" r="5.5"><title>{}</title></circle>'
    return SafeString("".join(markup.format(datum.colour, x, y, escape(datum.tooltip)) for datum, x, y in points[::-1]))
