"""A ballot's pictures, with nothing but their pixels in common with the entries' public ones."""

import secrets
import struct
import zlib

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from arena.ballots import read_ballot
from scoring import files
from submissions.errors import Declined
from submissions.models import Entry
from submissions.pictures import png_response

STEP_BYTES = 16_384
# The size of a PNG chunk that holds nothing, as the closing one does.
EMPTY_CHUNK = 12


def disguise(png: bytes) -> bytes:
    """Pad it to a round size with a chunk of noise that decoders skip, so neither length nor hash can be looked up."""
    noise = secrets.token_bytes(16 + -(len(png) + EMPTY_CHUNK + 16) % STEP_BYTES)
    body = b"paDd" + noise
    chunk = struct.pack(">I", len(noise)) + body + struct.pack(">I", zlib.crc32(body))
    return png[:-EMPTY_CHUNK] + chunk + png[-EMPTY_CHUNK:]


@require_safe
def image(request: HttpRequest, token: str, side: str, image: str) -> HttpResponse:
    try:
        ballot = read_ballot(token)
    except Declined as declined:
        raise Http404 from declined
    entries = Entry.objects.filter(pk__in=[ballot.left, ballot.right], pool_entry__isnull=False)
    pair = entries.only("render_hash", "animation_hash", "moves").in_bulk()
    if not (entry := pair.get(getattr(ballot, side))):
        raise Http404
    # Until both have been checked, one moving beside one that only waits its turn would be unfair.
    moving = image == "animation" and entry.animation_hash and all(one.moves is not None for one in pair.values())
    return png_response(disguise(files.get(entry.animation_hash if moving else entry.render_hash)))
