"""What a vision process does: from a PNG to the features that a head reads."""

import io
import os
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from scoring.builtin.encoder import Encoder

SIDE = 224
LAST_LAYERS = 4


@cache
def encoder_at(path: bytes) -> Encoder:
    return Encoder(Path(os.fsdecode(path)), SIDE)


def work(request: bytes) -> bytes:
    path, _, png = request.partition(b"\0")
    image = Image.open(io.BytesIO(png)).convert("RGB")
    square = ImageOps.pad(image, (SIDE, SIDE), Image.Resampling.BICUBIC, "white")
    layers = list(encoder_at(path).layers(square))[-LAST_LAYERS:]
    # The strongest patch, not the mean: scenery would drown a small subject.
    return np.array([(tokens[0], tokens[1:].max(axis=0)) for tokens in layers]).tobytes()
