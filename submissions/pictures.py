"""Pictures made from an entry's render."""

import textwrap
from io import BytesIO

from django.conf import settings
from django.http import HttpResponse
from PIL import Image, ImageDraw, ImageFont

from scoring import files
from scoring.judges.mock import LABEL
from scoring.methods import method_of
from submissions.models import Entry

THUMBNAIL_SIZE = 440
PAPER, INK, FAINT, BILL = "#f8f2e4", "#241e16", "#e2d7bf", "#e8700f"
FONT = settings.ASSETS / "static/fonts/fraunces-600.woff2"


def encode(image: Image.Image) -> bytes:
    buffer = BytesIO()
    image.save(buffer, "PNG")
    return buffer.getvalue()


def shrink(png: bytes, size: int) -> Image.Image:
    image = Image.open(BytesIO(png)).convert("RGB")
    image.thumbnail((size, size), Image.Resampling.LANCZOS)
    return image


def make_thumbnail(png: bytes) -> bytes:
    image = shrink(png, THUMBNAIL_SIZE)
    # Max-coverage would shift flat colours; median cut keeps white white.
    return encode(image.quantize(192, Image.Quantize.MEDIANCUT))


def thumbnail(render_hash: str) -> bytes:
    return files.derive(render_hash, "thumbnail", make_thumbnail)


def headline(entry: Entry) -> tuple[float, int, str]:
    """The figure to share, its maximum, and what it is."""
    if entry.score:
        maximum = method_of(entry.score.engine.description).maximum
        return entry.score.value, maximum, LABEL if entry.mock else str(entry.score.engine).split()[0]
    return entry.report.data.get("total", 0) if entry.report else 0, 20, "Machine checks only"


def share_image(entry: Entry) -> bytes:
    card = Image.new("RGB", (1200, 630), PAPER)
    draw = ImageDraw.Draw(card)
    draw.rectangle((39, 39, 590, 590), "white", INK, 2)
    picture = shrink(files.get(entry.render_hash), 546)
    card.paste(picture, (315 - picture.width // 2, 315 - picture.height // 2))
    value, maximum, label = headline(entry)
    name = textwrap.fill(entry.name + (" (self-reported)" if entry.claimed_model else ""), 26, max_lines=3)
    figure = f"{round(value, 1):g}/{maximum}"
    for text, top, size in ("Pelicat", 44, 40), (figure, 130, 140), (label, 356, 36), (name, 460, 32):
        draw.text((640, top), text, INK, ImageFont.truetype(FONT, size))
    draw.rectangle((640, 316, 1150, 334), FAINT)
    draw.rectangle((640, 316, 640 + 510 * value / maximum, 334), BILL)
    return encode(card)


def png_response(content: bytes) -> HttpResponse:
    # Private and brief, so that a hidden picture does not live on in a shared cache.
    return HttpResponse(content, content_type="image/png", headers={"Cache-Control": "private, max-age=300"})
