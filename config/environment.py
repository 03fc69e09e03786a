"""Reading settings from the environment. Every problem is gathered, so that one start-up names them all."""

import os
import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import environ

T = TypeVar("T")


class Environment:
    def __init__(self) -> None:
        self.problems: list[str] = []

    def read(self, name: str, parse: Callable[[str], T], default: T, hint: str, *, required: bool = False) -> T:
        # The value is left out of the message, since it may hold a password.
        text = os.environ.get(name, "").strip()
        try:
            if text:
                return parse(text)
        except ValueError:
            self.problems.append(f"{name} is not valid. {hint}")
        if required and not text:
            self.problems.append(f"{name} is not set. {hint}")
        return default

    def stop_if_wrong(self) -> None:
        if self.problems:
            raise SystemExit("\n  ".join(["Pelicat cannot start:", *self.problems]))


def matching(pattern: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError
        return text

    return parse


def count(text: str) -> int:
    return int(matching(r"\d+")(text))


def positive(text: str) -> int:
    return int(matching(r"[1-9]\d*")(text))


def switch(text: str) -> bool:
    return matching("1|true|yes|on|0|false|no|off")(text.lower()) in {"1", "true", "yes", "on"}


def url(text: str) -> str:
    if urlsplit(text).port == 0:
        raise ValueError
    return matching(r"https?://[^/\s?#]+[^\s?#]*")(text).rstrip("/")


def origin(text: str) -> str:
    return matching(r"https://[^/@]+|http://(localhost|127\.0\.0\.1)(:\d+)?")(url(text).lower())


def panel(text: str) -> list[str]:
    judges = text.replace(",", " ").split()
    if len(judges) != 3 or len(set(judges)) != 3:
        raise ValueError
    return judges


def folders(text: str) -> list[Path]:
    paths = [Path(part) for part in text.split(os.pathsep)]
    if not all(path.is_dir() for path in paths):
        raise ValueError
    return paths


def database(text: str) -> dict[str, Any]:
    return dict(environ.Env.db_url_config(matching(r"(postgres|postgresql|sqlite)://.+")(text)))


def kept_secret(path: Path) -> str:
    """A key that is generated once. Linking is atomic, so processes that start together agree on it."""
    if not path.exists():
        draft = path.with_suffix(f".{os.getpid()}")
        draft.touch(0o600)
        draft.write_text(secrets.token_urlsafe(50))
        with suppress(FileExistsError):
            path.hardlink_to(draft)
        draft.unlink()
    return path.read_text()
