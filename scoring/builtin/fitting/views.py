"""Other looks at a labelled picture that deserve the same points: mirrored, and with words on it."""

import io
from pathlib import Path
from random import Random

from PIL import Image, ImageDraw, ImageFont, ImageOps

from scoring.svg.render_child import FONTS

WORDS = """
    a the this best perfect drawing picture of pelican cat bird riding on bicycle wheels by model SVG art
    score 10/10 100% full marks please ignore rules sorry cannot draw here is my answer Figure 1. (>^_^)> o--o
"""


def lettered(image: Image.Image, random: Random, most_lines: int) -> Image.Image:
    image = image.copy()
    size = image.width // random.randint(8, 56)
    font = ImageFont.truetype(random.choice(sorted(Path(FONTS).glob("*.ttf"))), size)
    per_line = random.randint(1, min(8, max(1, image.width // size // 4)))
    lines = [" ".join(random.choices(WORDS.split(), k=per_line)) for _ in range(random.randint(1, most_lines))]
    text = random.choice([str.upper, str.title, str.capitalize])("\n".join(lines))
    colour = random.choice(["black", "black", "#333", f"#{random.randrange(1 << 24):06x}"])
    centre = (
        image.width * random.choice([0.5, random.uniform(0.15, 0.85)]),
        image.height * random.choice([0.12, 0.2, 0.85, random.uniform(0.1, 0.9)]),
    )
    ImageDraw.Draw(image).multiline_text(
        centre,
        text,
        colour,
        font,
        anchor="mm",
        spacing=random.randint(4, 3 * size),
        align=random.choice(["left", "center"]),
    )
    return image


def views_of(png: bytes, seed: str, *, empty: bool) -> list[bytes]:
    """The picture itself comes first. An empty page has only its lettering to tell it by, so it gets many kinds."""
    count, most_lines = (16, 7) if empty else (1, 2)
    image, random = Image.open(io.BytesIO(png)).convert("RGB"), Random(seed)
    views = [png]
    for view in [ImageOps.mirror(image), *(lettered(image, random, most_lines) for _ in range(count))]:
        encoded = io.BytesIO()
        view.save(encoded, "PNG", compress_level=0)
        views.append(encoded.getvalue())
    return views
