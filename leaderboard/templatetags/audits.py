"""What pages say of how far a judge can be trusted."""

from typing import Any

from django import template
from django.db.models import Max

from scoring.audit.auditing import latest_audits
from scoring.audit.drawings import DRAWINGS
from scoring.builtin import heads
from scoring.judges.choice import judge_label
from scoring.models import Audit
from submissions.models import Board, EntryFile, Origin

register = template.Library()


def fitted_on(board: Board) -> bool:
    """Whether the board ranks drawings that its judge learnt from."""
    if board.origin == Origin.UPLOAD or board.setup.get("builtin", {}).get("heads") != heads.version():
        return False
    learnt = [
        head.about["fitted_on"] for head in heads.heads().values() if head.about["method"] == board.setup["method"]
    ]
    return any(EntryFile.objects.filter(hash__in=hashes, entry__results__board=board).exists() for hashes in learnt)


@register.inclusion_tag("audits/board_note.html")
def judge_note(board: Board) -> dict[str, Any]:
    audits = [] if board.mock else [(judge_label(judge), audit) for judge, audit in latest_audits(board.setup).items()]
    return {"board": board, "audits": audits, "fitted_on": fitted_on(board)}


def with_pictures(audit: Audit) -> list[dict[str, Any]]:
    def pictures(names: list[str]) -> list[dict[str, Any]]:
        return [{"name": name, "caption": DRAWINGS[name].caption, "points": audit.points[name]} for name in names]

    return [{**test, "pictures": pictures(test["drawings"])} for test in audit.tests]


@register.inclusion_tag("audits/list.html")
def audits() -> dict[str, Any]:
    latest = Audit.objects.values("judge", "version").annotate(last=Max("pk")).values("last")
    newest_first = Audit.objects.filter(pk__in=latest).order_by("-pk")
    return {"audits": [(judge_label(audit.judge), audit, with_pictures(audit)) for audit in newest_first]}
