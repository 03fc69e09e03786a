"""What a render process does."""

import os

from resvg_py import svg_to_bytes

FONTS = os.path.join(os.path.dirname(os.path.abspath(__file__)), "fonts")
SANS, SERIF, MONO = "Liberation Sans", "Liberation Serif", "Liberation Mono"


def work(markup: bytes) -> bytes:
    return svg_to_bytes(
        svg_string=markup.decode(),
        background="#ffffff",
        dpi=96,
        languages=["en", "en-US"],
        skip_system_fonts=True,
        font_dirs=[FONTS] if b"<text" in markup else None,
        font_family=SERIF,
        serif_family=SERIF,
        sans_serif_family=SANS,
        cursive_family=SANS,
        fantasy_family=SANS,
        monospace_family=MONO,
    )
