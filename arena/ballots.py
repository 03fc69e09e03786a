"""A ballot is a dealt pair, encrypted and signed, so that dealing writes nothing and the voter can read nothing."""

import re
import secrets
import struct
import time
from base64 import urlsafe_b64encode
from dataclasses import dataclass, field
from functools import cached_property

from cryptography.fernet import Fernet, InvalidToken
from django.urls import reverse
from django.utils.crypto import salted_hmac

from submissions.errors import Declined

LIFETIME_SECONDS = 3600
# Fixed widths, so that a ballot's length says nothing either.
LAYOUT = struct.Struct(">QQ15s")
TOKEN = "[A-Za-z0-9_-]{1,200}"
SIDES = ("left", "right")


def cipher(purpose: str) -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac(purpose, "key", algorithm="sha256").digest()))


def new_serial() -> str:
    # The time comes first, so that the index of spent ballots grows at its end.
    return f"{int(time.time()):010x}{secrets.token_hex(10)}"


@dataclass
class Ballot:
    left: int
    right: int
    serial: str = field(default_factory=new_serial)

    @cached_property
    def token(self) -> str:
        content = LAYOUT.pack(self.left, self.right, bytes.fromhex(self.serial))
        return cipher("arena.ballots").encrypt(content).decode().rstrip("=")

    def image_url(self, side: str, image: str = "picture") -> str:
        return f"{self.folder}{side}-{image}.png"

    @cached_property
    def folder(self) -> str:
        """Where its pictures are, and its reveal once it is spent."""
        return reverse("arena-reveal", args=[self.token])


def read_ballot(token: str) -> Ballot:
    key = cipher("arena.ballots")
    # Decoding forgives stray characters, but the token goes back into URLs.
    padded = token + "=" * (-len(token) % 4) if re.fullmatch(TOKEN, token) else ""
    try:
        left, right, serial = LAYOUT.unpack(key.decrypt(padded))
    except InvalidToken:
        raise Declined(400, "That ballot was not dealt here, or is no longer valid. Take a new pair.") from None
    if time.time() - key.extract_timestamp(padded) > LIFETIME_SECONDS:
        raise Declined(410, "That ballot has expired. Take a new pair.")
    ballot = Ballot(left, right, serial.hex())
    ballot.token = token
    return ballot
