"""What the share images of boards, models and comparisons show."""

from collections.abc import Iterable, Sequence

from django.contrib.humanize.templatetags.humanize import ordinal
from django.template.defaultfilters import pluralize

from leaderboard.boards.standings import Row, board_rows, results_of, size_of
from leaderboard.boards.tally import Estimate
from leaderboard.boards.upload_rows import upload_page
from submissions.models import Board, Origin
from submissions.share.cards import MOST_ITEMS, Card, CardItem
from submissions.templatetags.pelicat import figure


def render_hashes(board: Board, public_ids: Iterable[str | None]) -> dict[str | None, str]:
    return {result.entry.public_id: result.entry.render_hash for result in results_of(board, public_ids)}


def score_item(name: str, score: Estimate | None, note: str, picture: str) -> CardItem:
    if not score:
        return CardItem(name, figure(None), 0, note=note, picture=picture)
    return CardItem(name, figure(score.value), score.value, score.low, score.high, note, picture)


def standing(row: Row, board: Board) -> str:
    place = f"{ordinal(row.place.rank)} of {size_of(board).ranked}" if row.place else "Not ranked yet"
    attempts = f"{row.tally.attempts:,} attempt{pluralize(row.tally.attempts)}"
    source = row.contestant.source and f"from {row.contestant.source}"
    return " · ".join(filter(None, [place, attempts, source, "a sample" if row.contestant.sample else ""]))


def row_items(board: Board, rows: Sequence[Row]) -> list[CardItem]:
    pictures = render_hashes(board, [row.best_drawing for row in rows])
    return [score_item(row.name, row.score, standing(row, board), pictures.get(row.best_drawing, "")) for row in rows]


def board_card(board: Board) -> Card:
    if board.origin != Origin.UPLOAD:
        return Card("Which model draws best?", board.name, row_items(board, board_rows(board)[:MOST_ITEMS]))
    rows, _ = upload_page(board, None, MOST_ITEMS)
    pictures = render_hashes(board, [row.public_id for row in rows])
    items = [
        CardItem(
            name=row.name,
            figure=figure(row.score, 0),
            value=row.score,
            note=f"{ordinal(row.rank)} · self-reported",
            picture=pictures.get(row.public_id, ""),
        )
        for row in rows
    ]
    return Card("The best uploads", board.name, items)


def model_card(board: Board, row: Row) -> Card:
    return Card("", board.name, row_items(board, [row]))
