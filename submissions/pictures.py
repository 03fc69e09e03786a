"""Pictures made from an entry's render."""

from io import BytesIO

from django.http import HttpResponse
from PIL import Image

from scoring import files

THUMBNAIL_SIZE = 440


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


def png_response(content: bytes) -> HttpResponse:
    # Private and brief, so that a hidden picture does not live on in a shared cache.
    return HttpResponse(content, content_type="image/png", headers={"Cache-Control": "private, max-age=300"})
