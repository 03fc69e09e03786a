"""Find the artifact in a model's reply, and decide whether it is qualified."""

import ast
import re
import warnings
from collections.abc import Iterator
from itertools import islice

from lxml import etree

LARGEST_BYTES = 500 * 1024
# A fence may stand in a list item or a quotation. One that names a language may also follow a sentence.
FENCE = re.compile(
    r"^(?:[ \t>]*+(?:(?:[-*+]|\d+[.)])[ \t]+)?|[^`\n]++(?=```\w+$))(`{3,}+|~{3,}+)([^`\n]*)$", re.MULTILINE
)
# One that closes on the file's last line.
TRAILING_FENCE = re.compile(r"(?<![`~])(`{3,}+|~{3,}+)(?=[ \t]*$| )", re.MULTILINE)
MOST_FENCES = 60
OPENINGS = {"html": re.compile(r"<!doctype\s+html|<html[\s>]", re.IGNORECASE), "svg": re.compile(r"<svg[\s>]")}
ENDINGS = {"html": re.compile(r"</html\s*>", re.IGNORECASE), "svg": re.compile(r"</svg\s*>")}
SVG_ROOT = "{http://www.w3.org/2000/svg}svg"
LISTENS = re.compile(r"serve_forever|start_server|handle_request|\.listen\(")
IMPORTS_THE_APP = re.compile(r"^(import|from) app\b", re.MULTILINE)


def extract_artifact(reply: str, kind: str) -> str | None:
    """The file that a reply offers, or None. It may be incomplete: `disqualifications` says so."""
    reply = reply.removeprefix("\ufeff").replace("\r\n", "\n")
    if reply.lstrip().startswith("<think>"):
        reply = reply.partition("</think>")[2]
    if _is_whole(reply, kind) and (kind == "fullstack" or reply.lstrip().startswith("<")):
        return reply.strip()
    blocks = [block for block in _fenced_blocks(reply, kind) if _looks_like(block, kind)]
    if not blocks:
        return _unfenced(reply, kind)
    blocks = [block for block in blocks if _is_the_product(block, kind)] or blocks
    # Snippets are short, and a corrected file comes after its draft.
    longest = max(map(len, blocks))
    files = [block for block in blocks if 2 * len(block) >= longest]
    return ([block for block in files if _is_whole(block, kind)] or files)[-1].strip()


def disqualifications(source: str, kind: str) -> list[str]:
    """Why this is not one complete file of its kind, within the size limit."""
    data = source.removeprefix("\ufeff").encode(errors="replace")
    if len(data) > LARGEST_BYTES:
        return [f"The file is larger than {LARGEST_BYTES // 1024} KB."]
    if not data.strip():
        return ["The file is empty."]
    faults = {"html": _html_faults, "svg": _svg_faults, "fullstack": _python_faults}[kind]
    return list(dict.fromkeys(faults(data)))[:10]


def _fenced_blocks(reply: str, kind: str) -> Iterator[str]:
    fences = list(islice(FENCE.finditer(reply), MOST_FENCES))
    while fences:
        opening = fences.pop(0)
        end = _block_end(reply, opening, fences, kind)
        yield _without_margin(reply[opening.end() : end])
        fences = [fence for fence in fences if fence.start() > end]


def _block_end(reply: str, opening: re.Match[str], later: list[re.Match[str]], kind: str) -> int:
    """A file may hold fences of its own, as a Markdown editor's sample text does, so it ends where it is whole."""

    def text_up_to(end: int) -> str:
        return _without_margin(reply[opening.end() : end])

    closings = [fence.start() for fence in later if fence[1].startswith(opening[1]) and not fence[2].strip()]
    first = closings[0] if closings else len(reply)
    if not _looks_like(text_up_to(first), kind) or (kind == "svg" and _is_whole(text_up_to(first), "html")):
        return first
    # The next block in the same language is another file.
    limit = next((fence.start() for fence in later if fence.start() > first and fence[2] == opening[2] != ""), None)
    trailing = [
        fence.start()
        for fence in islice(TRAILING_FENCE.finditer(reply, opening.end()), MOST_FENCES)
        if fence[1].startswith(opening[1]) and not _ends_in_a_comment(reply[: fence.start()])
    ]
    ends = sorted(end for end in {*closings, *trailing} if end <= (limit or len(reply)))
    return next((end for end in ends if _is_whole(text_up_to(end), kind)), first)


def _ends_in_a_comment(text: str) -> bool:
    """Python that is cut off in a comment still parses."""
    last_line = text.rpartition("\n")[2]
    return "# " in last_line


def _without_margin(block: str) -> str:
    """Take off the indentation of a list item, or the marks of a quotation."""
    lines = block.split("\n")
    first = next((line for line in lines if line.strip(" \t>")), "")
    margin = first.removesuffix(first.lstrip(" \t>"))
    return "\n".join("" if line == margin.rstrip() else line.removeprefix(margin) for line in lines)


def _is_the_product(block: str, kind: str) -> bool:
    """As against a script or page that tests it, or shows how to use it."""
    if kind == "fullstack":
        return bool(LISTENS.search(block)) and not IMPORTS_THE_APP.search(block)
    wraps_it = "<iframe" in block or (kind == "svg" and OPENINGS["html"].search(block))
    return block.lstrip().startswith("<") and "testid" in block and not wraps_it


def _unfenced(reply: str, kind: str) -> str | None:
    if kind == "fullstack" or not (opening := OPENINGS[kind].search(reply)):
        return None
    ends = [ending.end() for ending in ENDINGS[kind].finditer(reply, opening.start())]
    return reply[opening.start() : ends[-1] if ends else None].strip()


def _looks_like(text: str, kind: str) -> bool:
    if kind == "fullstack":
        return re.search(r"^(import \w|from [\w.]+ import )", text, re.MULTILINE) is not None
    return OPENINGS[kind].search(text) is not None


def _is_whole(text: str, kind: str) -> bool:
    if not _looks_like(text, kind):
        return False
    if kind == "fullstack":
        return len(text) <= LARGEST_BYTES and isinstance(_parse_python(text.encode(errors="replace")), ast.Module)
    return text.rstrip().lower().endswith(f"</{kind}>")


def _html_faults(data: bytes) -> Iterator[str]:
    text = data.decode()
    if not OPENINGS["html"].search(text):
        yield "The file is not an HTML document: it has no doctype or <html> tag."
    elif not ENDINGS["html"].search(text):
        yield "The file is incomplete: it has no closing </html> tag."


def _svg_faults(data: bytes) -> Iterator[str]:
    try:
        root = etree.fromstring(data, etree.XMLParser(encoding="utf-8", resolve_entities=False))
    except etree.XMLSyntaxError as error:
        yield f"The file is not well-formed XML: {error.msg}."
        return
    if root.tag != SVG_ROOT:
        yield 'The root element is not <svg xmlns="http://www.w3.org/2000/svg">.'


def _python_faults(data: bytes) -> Iterator[str]:
    tree = _parse_python(data)
    if isinstance(tree, str):
        yield f"The file is not valid Python: {tree}."


def _parse_python(data: bytes) -> ast.Module | str:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(data)
    except SyntaxError as error:
        return f"{error.msg}, line {error.lineno}"
    except (ValueError, RecursionError, MemoryError) as error:
        return str(error) or "it is nested too deeply"
