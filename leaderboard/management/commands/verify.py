from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from leaderboard.evidence.reading import Altered, Unreadable
from leaderboard.evidence.records import has_sources_verdicts
from leaderboard.evidence.verifying import Proof, verify
from leaderboard.tracks import track_of
from scoring.judges.choice import BUILTIN
from scoring.judges.mock import LABEL


def printable(text: str) -> str:
    """Names in a bundle are a stranger's, and must not steer the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def report(proof: Proof, cited: bool) -> list[str]:
    header = proof.header
    lines = [
        f"Verified {header['slug']}, as of {header['as_of']}.",
        f"Scores recomputed: {proof.scores:,}. Zeros for attempts that were not valid: {proof.zeros:,}. "
        f"Rows recomputed: {proof.rows:,}. Files hashed: {proof.files:,}.",
    ]
    if "withheld" in header:
        lines.append("The suite is private. Only the ranks were recomputed: its rules and every value are on trust.")
    elif proof.gaps:
        lines.append(f"Gaps: {proof.gaps:,}. These were hidden, deleted or unlisted, and their values are on trust.")
    if header["demo"]:
        lines.append(f"These are samples: every score is a {LABEL}.")
    if has_sources_verdicts(header["setup"]):
        lines.append("It is an imported run, whose source kept the judges' points but not their raw replies.")
    if track_of(header["suite"]):
        lines.append("What each check saw is as recorded. To repeat one, judge its artifact with `pelicat judge`.")
    if BUILTIN in header["setup"]["judges"]:
        lines.append(
            "The built-in judge gives points and no raw reply, so its points are checked only by their hashes."
        )
    advice = (
        "It is the one given." if cited else "Compare it with a citation's to know that these are the same results."
    )
    return [*lines, f"Fingerprint: {header['fingerprint']}", advice]


class Command(BaseCommand):
    help = "Recompute every score and rank in an evidence bundle. It needs no database or network."
    requires_system_checks: Any = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip")
        parser.add_argument("--fingerprint", default="", help="from a snapshot's citation; the bundle must have it")

    def handle(self, *args: Any, file: Path, fingerprint: str, **options: Any) -> None:
        try:
            proof = verify(file, fingerprint)
        except Unreadable as error:
            raise CommandError(printable(f"{file} cannot be verified. {error}")) from None
        except Altered as error:
            raise CommandError(printable(f"{file} was altered: {error}")) from None
        for line in report(proof, bool(fingerprint.strip())):
            self.stdout.write(printable(line))
