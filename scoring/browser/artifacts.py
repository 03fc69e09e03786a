"""Find the artifact in a model's reply, and decide whether it is qualified."""

import ast
import re
import sys
import warnings
from collections.abc import Iterator

from lxml import etree

LARGEST_BYTES = 500 * 1024
FENCE = re.compile(r"^[ \t]*(`{3,}+|~{3,}+)([^`\n]*)$", re.MULTILINE)
MOST_FENCES = 60
OPENINGS = {"html": re.compile(r"<!doctype\s+html|<html[\s>]", re.IGNORECASE), "svg": re.compile(r"<svg[\s>]")}
ENDINGS = {"html": re.compile(r"</html\s*>", re.IGNORECASE), "svg": re.compile(r"</svg\s*>")}
SVG_ROOT = "{http://www.w3.org/2000/svg}svg"
LOADED_BY = {
    "src": {"script", "img", "iframe", "embed", "audio", "video", "source", "track"},
    "href": {"script", "image", "use", "feImage", "link"},
    "data": {"object"},
}
INLINE = re.compile(r"\s*(#|data:|blob:|about:|$)", re.IGNORECASE)
CSS_ADDRESS = re.compile(r"""(?:url\(\s*["']?|@import\s*["'])((?:https?:)?//[^"')\s]+)""", re.IGNORECASE)
CSS_COMMENT_OR_DATA = re.compile(r"/\*.*?(?:\*/|\Z)|\"data:[^\"]*|'data:[^']*", re.DOTALL)
SCRIPT_IMPORT = re.compile(r"""^[ \t]*import\b[^\n"'(]{0,200}["'](https?://[^"']+)""", re.MULTILINE)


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
    # Snippets are short, and a corrected file comes after its draft.
    longest = max(map(len, blocks))
    files = [block for block in blocks if 2 * len(block) >= longest]
    return ([block for block in files if _is_whole(block, kind)] or files)[-1].strip()


def disqualifications(source: str, kind: str) -> list[str]:
    """Why this is not one complete file of its kind, within the size limit, that needs nothing external."""
    data = source.removeprefix("\ufeff").encode(errors="replace")
    if len(data) > LARGEST_BYTES:
        return [f"The file is larger than {LARGEST_BYTES // 1024} KB."]
    if not data.strip():
        return ["The file is empty."]
    faults = {"html": _html_faults, "svg": _svg_faults, "fullstack": _python_faults}[kind]
    return list(dict.fromkeys(faults(data)))[:10]


def _fenced_blocks(reply: str, kind: str) -> Iterator[str]:
    fences = list(FENCE.finditer(reply))[:MOST_FENCES]
    while fences:
        opening = fences.pop(0)
        closings = [fence for fence in fences if fence[1].startswith(opening[1]) and not fence[2].strip()]
        ends = [fence.start() for fence in closings] or [len(reply)]
        end = ends[0]
        if _looks_like(reply[opening.end() : end], kind):
            # The file may hold fences of its own, as a Markdown editor's sample text does.
            restart = next((f.start() for f in fences if f.start() > end and f[2] == opening[2] != ""), len(reply))
            end = next((e for e in ends if e <= restart and _is_whole(reply[opening.end() : e], kind)), end)
        yield reply[opening.end() : end]
        fences = [fence for fence in fences if fence.start() > end]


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
    elif (root := etree.fromstring(data, etree.HTMLParser(encoding="utf-8"))) is not None:
        yield from _external(root)


def _svg_faults(data: bytes) -> Iterator[str]:
    try:
        root = etree.fromstring(data, etree.XMLParser(encoding="utf-8", resolve_entities=False))
    except etree.XMLSyntaxError as error:
        yield f"The file is not well-formed XML: {error.msg}."
        return
    if root.tag != SVG_ROOT:
        yield 'The root element is not <svg xmlns="http://www.w3.org/2000/svg">.'
    yield from _external(root)


def _external(root: etree._Element) -> Iterator[str]:
    for element in root.iter("*"):
        tag, text = str(element.tag).rpartition("}")[2], element.text or ""
        addresses = [
            str(value)
            for name, value in element.items()
            if tag in LOADED_BY.get(str(name).rpartition("}")[2], ()) and not INLINE.match(str(value))
        ]
        if tag == "link" and "stylesheet" not in element.get("rel", "").lower():
            addresses = []  # The page works without its icon or a hint to connect early.
        styles = element.get("style", "") + (text if tag == "style" else "")
        addresses += CSS_ADDRESS.findall(CSS_COMMENT_OR_DATA.sub("", styles))
        addresses += SCRIPT_IMPORT.findall(text) if tag == "script" else []
        yield from (f"The file needs something external: {address[:200]}" for address in addresses)


def _python_faults(data: bytes) -> Iterator[str]:
    tree = _parse_python(data)
    if isinstance(tree, str):
        yield f"The file is not valid Python: {tree}."
        return
    for node in tree.body:  # An import inside `try` may be optional.
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        names += ["." * node.level + (node.module or "")] if isinstance(node, ast.ImportFrom) else []
        for name in names:
            if name.partition(".")[0] not in sys.stdlib_module_names:
                yield f"The file imports {name}, which is not in the standard library."


def _parse_python(data: bytes) -> ast.Module | str:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(data)
    except SyntaxError as error:
        return f"{error.msg}, line {error.lineno}"
    except (ValueError, RecursionError, MemoryError) as error:
        return str(error) or "it is nested too deeply"
