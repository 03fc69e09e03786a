"""Tags that every template has."""

from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from scoring.arithmetic import round_half_up
from submissions.models import Entry

register = template.Library()


@register.filter
def figure(value: float | str | None, places: int = 1) -> str:
    """A number rounded half up for display; a dash when it is missing."""
    return "–" if value is None or value == "" else f"{round_half_up(float(value), places):,.{places}f}"


@register.filter
def short(value: float) -> str:
    """Points as they were given, without trailing zeros."""
    return f"{round_half_up(value, 2):g}"


@register.filter
def falling_short(checks: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [check for check in checks if check["points"] < check["maximum"]]


@register.simple_tag
def findings_of(entry: Entry, quoted: bool) -> list[dict[str, Any]]:
    return entry.findings(quoted=quoted)


@register.simple_tag
def bar(value: float, maximum: float, low: float | None = None, high: float | None = None) -> SafeString:
    """A score as a bar, with a whisker for its interval. The figure itself belongs beside it, as text."""

    def share(amount: float) -> str:
        return f"{min(max(100 * amount / maximum, 0), 100):.1f}%"

    whisker = ""
    if low is not None and high is not None:
        whisker = format_html(
            '<line x1="{low}" x2="{high}" y1="50%" y2="50%"/>'
            '<line x1="{low}" x2="{low}" y2="100%"/>'
            '<line x1="{high}" x2="{high}" y2="100%"/>',
            low=share(low),
            high=share(high),
        )
    return format_html(
        '<svg class="bar" aria-hidden="true"><rect class="track" y="20%" width="100%" height="60%"/>'
        '<rect class="fill" y="20%" width="{}" height="60%"/>{}</svg>',
        share(value),
        whisker,
    )


@register.simple_tag(takes_context=True)
def tab(context: template.Context, url: str, label: str, *also: str, exact: bool = False) -> SafeString:
    """A navigation link, marked current on its own page and, unless `exact`, on the pages below it or `also`."""
    path = context["request"].path if "request" in context else ""
    current = path == url or (not exact and path.startswith((url, *also)))
    return format_html('<a href="{}"{}>{}</a>', url, SafeString(' aria-current="page"' if current else ""), label)
