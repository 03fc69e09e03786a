"""Drawing a share image. It is laid out as SVG, since resvg shapes every script without help from the system."""

from contextlib import suppress
from html import escape
from io import BytesIO
from typing import NamedTuple

from django.core.cache import caches
from django.http import HttpResponse
from PIL import Image
from resvg_py import svg_to_bytes

from scoring import files
from scoring.hashing import digest
from submissions import pictures
from submissions.share.lettering import FONTS, SERIF, fit, width_of

WIDTH, HEIGHT, MARGIN, GUTTER = 1200, 630, 48, 28
PAPER, INK, MUTED, TRACK, BILL = "#f8f2e4", "#241e16", "#665b49", "#e2d7bf", "#e8700f"
MOST_ITEMS = 4


class CardItem(NamedTuple):
    """A score, as `figure` in words and as `value` for its bar. `picture` is a render's hash."""

    name: str
    figure: str
    value: float
    low: float | None = None
    high: float | None = None
    note: str = ""
    picture: str = ""


class Card(NamedTuple):
    """`board` names the board that the scores are from. One item with no title fills the card."""

    title: str
    board: str
    items: list[CardItem]
    maximum: int = 100


class Sheet:
    def __init__(self, maximum: int) -> None:
        self.maximum = maximum
        self.shapes: list[str] = []
        self.pictures: list[tuple[str, int, int, int]] = []

    def box(self, x: float, y: float, width: float, height: float, fill: str) -> None:
        self.shapes.append(f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"/>')

    def text(self, text: str, box: tuple[float, ...], size: int, fill: str = INK, *, serif: bool = False) -> float:
        """Fitted to the box. Returns where it ends."""
        x, y, width, height = box
        lines, size, family = fit(text, width, height, size, serif=serif)
        style = f'font-family="{family}" font-size="{size}" fill="{fill}"'
        for number, line in enumerate(lines):
            self.shapes.append(f'<text x="{x}" y="{y + size * (0.95 + 1.2 * number)}" {style}>{escape(line)}</text>')
        return y + 1.2 * size * len(lines)

    def figure(self, item: CardItem, x: float, y: float, width: float, size: float) -> None:
        """On the baseline `y`, with its maximum after it."""
        natural = width_of(item.figure, 1, SERIF) + 1 / 12 + width_of(f"/{self.maximum}", 0.42, SERIF)
        size = min(size, width / natural)
        after = x + width_of(item.figure, size, SERIF) + size / 12
        for text, start, points, fill in (item.figure, x, size, INK), (f"/{self.maximum}", after, size * 0.42, MUTED):
            style = f'font-family="{SERIF}" font-size="{points}" fill="{fill}"'
            self.shapes.append(f'<text x="{start}" y="{y}" {style}>{escape(text)}</text>')

    def bar(self, item: CardItem, x: float, y: float, width: float) -> None:
        scale = width / self.maximum
        self.box(x, y, width, 14, TRACK)
        self.box(x, y, item.value * scale, 14, BILL)
        if item.low is not None and item.high is not None:
            low, high = x + item.low * scale, x + item.high * scale
            path = f"M{low} {y - 4}v22m0 -11H{high}m0 -11v22"
            self.shapes.append(f'<path d="{path}" stroke="{INK}" stroke-width="2.5" fill="none"/>')

    def picture(self, item: CardItem, x: int, y: int, side: int) -> None:
        self.box(x, y, side, side, MUTED)
        self.box(x + 1, y + 1, side - 2, side - 2, "#fff" if item.picture else PAPER)
        if item.picture:
            self.pictures.append((item.picture, x + 1, y + 1, side - 2))
        else:
            self.text("No picture", (x + 20, y + 20, side - 40, 30), 22, MUTED)

    def png(self) -> bytes:
        markup = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}">{"".join(self.shapes)}</svg>'
        )
        drawn = svg_to_bytes(svg_string=markup, background=PAPER, skip_system_fonts=True, font_dirs=[str(FONTS)])
        image = Image.open(BytesIO(drawn)).convert("RGB")
        for render_hash, x, y, side in self.pictures:
            # It may have been deleted since the card was chosen.
            with suppress(FileNotFoundError):
                picture = pictures.shrink(files.get(render_hash), side)
                image.paste(picture, (x + (side - picture.width) // 2, y + (side - picture.height) // 2))
        return pictures.encode(image)


def draw_one(sheet: Sheet, item: CardItem, board: str) -> None:
    left = MARGIN
    if item.picture:
        sheet.picture(item, MARGIN, MARGIN, HEIGHT - 2 * MARGIN)
        left = HEIGHT
    width = WIDTH - MARGIN - left
    sheet.text("Pelicat", (left, MARGIN - 6, width, 44), 34, BILL, serif=True)
    sheet.text(item.name, (left, 104, width, 132), 54, serif=True)
    sheet.figure(item, left, 360, width, 140)
    sheet.bar(item, left, 392, width)
    sheet.text(item.note, (left, 424, width, 66), 26)
    sheet.text(board, (left, 506, width, 80), 22, MUTED)


def draw_columns(sheet: Sheet, items: list[CardItem]) -> None:
    column = (WIDTH - 2 * MARGIN + GUTTER) // max(len(items), 2)
    width = column - GUTTER
    for number, item in enumerate(items):
        x = MARGIN + number * column
        if len(items) <= 2:
            side = 320
            sheet.picture(item, x, 170, side)
            sheet.text(item.name, (x, 504, width, 44), 36, serif=True)
            sheet.text(item.note, (x, 552, width, 30), 22, MUTED)
            sheet.figure(item, x + side + 20, 440, width - side - 20, 64)
            sheet.bar(item, x + side + 20, 466, width - side - 20)
        else:
            sheet.picture(item, x, 158, 255)
            sheet.figure(item, x, 464, 255, 46)
            sheet.bar(item, x, 478, 255)
            below = sheet.text(item.name, (x, 506, width, 60), 24, serif=True)
            sheet.text(item.note, (x, below + 4, width, 44), 18, MUTED)


def draw_rows(sheet: Sheet, items: list[CardItem]) -> None:
    for number, item in enumerate(items):
        y = 180 + number * 104
        sheet.text(item.name, (MARGIN, y, 480, 44), 34, serif=True)
        sheet.text(item.note, (MARGIN, y + 44, 480, 28), 20, MUTED)
        sheet.figure(item, 560, y + 48, 190, 52)
        sheet.bar(item, 770, y + 24, WIDTH - MARGIN - 770)


def draw(card: Card) -> bytes:
    sheet, items = Sheet(card.maximum), card.items[:MOST_ITEMS]
    sheet.box(0, 0, WIDTH, 10, BILL)
    if not card.title:
        draw_one(sheet, items[0], card.board)
        return sheet.png()
    sheet.text(card.title, (MARGIN, 40, 950, 58), 46, serif=True)
    sheet.text("Pelicat", (WIDTH - MARGIN - 116, 48, 120, 44), 34, BILL, serif=True)
    sheet.text(card.board, (MARGIN, 102, WIDTH - 2 * MARGIN, 44), 24, MUTED)
    if any(item.picture for item in items):
        draw_columns(sheet, items)
    else:
        draw_rows(sheet, items)
    return sheet.png()


def card_response(card: Card) -> HttpResponse:
    # Keyed by all that it shows, so it cannot be out of date.
    return pictures.png_response(caches["pages"].get_or_set(f"card:{digest(card)}", lambda: draw(card)) or b"")
