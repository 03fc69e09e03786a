"""The drawings that a visitor has seen, so that dealing can avoid them."""

import struct
from contextlib import suppress

from cryptography.fernet import InvalidToken
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from arena.ballots import Ballot, cipher
from arena.sql import rows
from submissions.addresses import address_hash

COOKIE = "pelicat_seen"
VOTES_REMEMBERED = 250
# As many as fit in about a kilobyte of cookie.
PAIRS_REMEMBERED = 50
PAIR = struct.Struct(">QQ")
VOTED_ON = """SELECT left_id, right_id FROM arena_vote WHERE voter_id = (SELECT id FROM arena_voter WHERE hash = %s)
    ORDER BY created_at DESC LIMIT %s"""


def seen_by(request: HttpRequest) -> list[int]:
    """Entry ids, the latest first. The cookie knows of skipped pairs; the log serves visitors who keep no cookies."""
    pairs = [*dealt_pairs(request), *rows(VOTED_ON, address_hash(request), VOTES_REMEMBERED)]
    return list(dict.fromkeys(entry for pair in pairs for entry in pair))


def dealt_pairs(request: HttpRequest) -> list[tuple[int, ...]]:
    with suppress(InvalidToken, ValueError):
        return list(PAIR.iter_unpack(cipher("arena.seen").decrypt(request.COOKIES.get(COOKIE, ""))))
    return []


def remember(request: HttpRequest, response: HttpResponse, ballot: Ballot) -> None:
    """Encrypted, since it names a pair that is still anonymous."""
    pairs = [(ballot.left, ballot.right), *dealt_pairs(request)][:PAIRS_REMEMBERED]
    value = cipher("arena.seen").encrypt(b"".join(PAIR.pack(*pair) for pair in pairs)).decode()
    response.set_cookie(COOKIE, value, path=reverse("arena"), secure=settings.HTTPS, httponly=True, samesite="Lax")
