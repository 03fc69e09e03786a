from scoring.judges.mock import LABEL
from scoring.methods import method_of
from submissions.models import Entry
from submissions.share.cards import Card, CardItem
from submissions.templatetags.pelicat import short

MACHINE_POINTS = 20


def entry_card(entry: Entry, board_slug: str = "") -> Card:
    """With its score on that board, or else its newest."""
    results = entry.results.select_related("board").order_by("pk")
    named = next((result for result in results if result.board.slug == board_slug), None)
    if result := named or results.filter(score=entry.score_id).last():
        value, maximum, source = result.value, result.board.maximum, result.board.name
    elif entry.score:
        value, maximum = entry.score.value, method_of(entry.score.engine.description).maximum
        source = LABEL if entry.mock else "On no board"
    else:
        value, maximum = entry.report.data.get("total", 0) if entry.report else 0, MACHINE_POINTS
        source = "Machine checks only"
    if entry.contestant:
        note = f"{entry.task_title}, attempt {entry.attempt}"
        note += f", from {entry.contestant.source}" if entry.contestant.source else ""
    else:
        note = "The name is self-reported" if entry.claimed_model else ""
    if entry.sample:
        note = "A model-written sample"
    return Card("", source, [CardItem(entry.name, short(value), value, note=note, picture=entry.render_hash)], maximum)
