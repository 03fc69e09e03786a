"""What the judge does with a screenshot once it has one."""

from io import BytesIO

from PIL import Image, ImageDraw

from scoring.browser.geometry import Box

MARK_MARGIN = 8


def is_blank(screenshot: bytes) -> bool:
    """Whether it is all one colour."""
    return Image.open(BytesIO(screenshot)).getcolors(maxcolors=1) is not None


def marked(screenshot: bytes, place: Box) -> bytes:
    """With a frame around the place: magenta edged in white, which shows on any background."""
    picture = Image.open(BytesIO(screenshot)).convert("RGB")
    pen = ImageDraw.Draw(picture)
    for margin, colour, width in (MARK_MARGIN + 2, "white", 7), (MARK_MARGIN, "magenta", 3):
        frame = place.left - margin, place.top - margin, place.right + margin, place.bottom + margin
        pen.rectangle(frame, outline=colour, width=width)
    output = BytesIO()
    picture.save(output, "JPEG", quality=85)
    return output.getvalue()
