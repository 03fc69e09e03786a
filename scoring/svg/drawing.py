"""One inspection, from the bytes of an upload or reply to everything that later steps need."""

import logging
from dataclasses import dataclass

from scoring.svg.allowlist import ANIMATIONS
from scoring.svg.decode import decode
from scoring.svg.findings import Finding, Findings
from scoring.svg.flatten import flatten
from scoring.svg.geometry import Size
from scoring.svg.judge_source import judge_source
from scoring.svg.parse import parse
from scoring.svg.refusal import Refusal
from scoring.svg.reply import find_drawing
from scoring.svg.sanitize import sanitize
from scoring.svg.tree import Element, serialize

__all__ = ["SANITIZER_VERSION", "Drawing", "Finding", "read_drawing"]

logger = logging.getLogger(__name__)

SANITIZER_VERSION = "sanitizer-v2"


@dataclass(frozen=True)
class Drawing:
    source: str  # as the author wrote it
    judge_source: str  # the same without comments, titles, descriptions and metadata
    safe: str  # sanitized, with its styles and animation, for a browser
    markup: str  # sanitized and flattened, for resvg
    elements: int  # without the root
    animated: bool  # has animation markup, which is not to say that it moves
    findings: tuple[Finding, ...]
    size: Size  # of `markup`, in pixels


def read_drawing(raw: bytes | str) -> Drawing:
    """Raises only Refusal."""
    try:
        return inspect(raw)
    except (Refusal, MemoryError):
        raise
    except Exception as error:  # from some corner of CSS or XML that a library or we have not met
        logger.exception("A drawing could not be inspected.")
        raise Refusal("unrenderable", "The drawing uses something that cannot be read. Simplify its CSS.") from error


def inspect(raw: bytes | str) -> Drawing:
    findings = Findings()
    text, found = find_drawing(decode(raw))
    if found.page is None:
        source, page_sheet = text[found.start : found.end], ""
        written = parse(text, found, findings)
        root = sanitize(written, findings)
    else:
        from scoring.svg.pages.reading import read_page  # slow to import, and most drawings are not on a page

        source, written, page_sheet, root = read_page(text, found, findings)
    elements = sum(1 for _ in written.iterdescendants())
    markup, size = flatten(root, findings)
    return Drawing(
        source=source,
        judge_source=judge_source(written, page_sheet),
        safe=serialize(root),
        markup=markup,
        elements=elements,
        animated=_is_animated(root),
        findings=findings.listed(),
        size=size,
    )


def _is_animated(root: Element) -> bool:
    keyframes = any("keyframes " in (style.text or "") for style in root.iter("style"))
    return keyframes or next(root.iter(*ANIMATIONS), None) is not None
