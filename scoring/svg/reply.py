"""Finds the drawing in a file, a chat reply or an HTML page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from scoring.svg.refusal import Refusal

REASONING = "think|thinking|thought|thoughts|reasoning|reflection|scratchpad|analysis|seed:think"
REASONING_TAG = re.compile(rf"<(/?)({REASONING})>|\[(/?)(think)\]|◁(/?)(think)▷", re.I)
SVG_NAME = r"(?:[\w.-]{1,40}:)?svg"
START_TAG = re.compile(r"""<(?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+>""")
FENCE = re.compile(r"^[ \t]*+(?:```|~~~)", re.M)
MARK = re.compile(
    rf"""(?P<open><{SVG_NAME}(?![^\s/>]))|(?P<close></{SVG_NAME}\s*>)|(?P<fence>{FENCE.pattern})
    |(?P<opaque><!--|<!\[CDATA\[|<script\b)|(?P<doctype><!DOCTYPE\s)|(?P<sheet><\?xml-stylesheet\b)
    |(?P<page><(?:html|head|body|div|main|section|article|figure|style|canvas|meta|center)(?=[\s>]))""",
    re.I | re.M | re.X,
)
OPAQUE_ENDS = {"<!--": "-->", "<![cdata[": "]]>", "<script": "</script"}
MORE_MARKUP = re.compile(r"\s*+(?:<|\Z)")
PAGE_GOES_ON = re.compile(r"\s*+<(?:script|style)\b", re.I)
PAGE_END = re.compile(r"</html\s*>(?!\s*+<(?:script|style)\b)", re.I)
CLOSES_BOX = re.compile(r"</(?:div|main|section|figure|body|html)\s*>", re.I)
STRAY_SHAPE = re.compile(
    r"(?:\s++|<!--.*?-->)*+(?=<(?:path|rect|circle|ellipse|line|polyline|polygon|g|use|text)\s)", re.S
)
ONLY_A_DRAFT = "the only <svg> is a draft inside the model's reasoning. Send the final answer, or the draft by itself"
ESCAPED = "the SVG code has been escaped. Send the code itself, starting with <svg"
NO_SVG = "there is no <svg> element. Send an SVG file, or a reply that holds one"


@dataclass
class Found:
    """Where a drawing lies in the text, and what stands before it in the same code block.

    On a page it is only a first guess, and is empty if the page has no svg element.
    """

    start: int
    end: int
    finished: bool = True
    page: int | None = None  # where the HTML around it starts
    doctype: int | None = None
    linked_sheet: int | None = None


def without_reasoning(text: str) -> str:
    """The reply without its reasoning blocks."""
    return _hide_reasoning(text, keep_places=False).strip()


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def find_drawing(text: str) -> tuple[str, Found]:
    """The text with its reasoning blanked, so that lines keep their numbers, and the drawing that counts."""
    answer = _hide_reasoning(text, keep_places=True)
    drawings = list(_drawings(answer))
    if not drawings:
        return answer, _page_without_drawing(text, answer)
    found = _final(answer, drawings)
    if found.page is None and PAGE_GOES_ON.match(answer, found.end):
        found.page = found.start
    # In HTML, the end of a box also ends a drawing that was left open inside it.
    if found.page is not None and (found.finished or CLOSES_BOX.search(answer, found.start, found.end)):
        return answer, found
    if not found.finished:
        raise Refusal(
            "cut_off",
            f"The reply was cut off: the drawing stops on line {line_at(answer, len(answer[: found.end].rstrip()))} "
            "without its closing </svg>. Copy the whole reply, or ask again with a higher output limit.",
        )
    if stray := STRAY_SHAPE.match(answer, found.end):
        raise Refusal(
            "malformed",
            f"Shapes follow the closing </svg>, on line {line_at(answer, stray.end())}. Move them inside the drawing.",
        )
    return answer, found


def page_end(text: str, found: Found) -> int:
    """At its closing tag, or at the end of its code block."""
    fence = next((mark.start() for mark in _marks(text, found.start) if mark.lastgroup == "fence"), len(text))
    closing = PAGE_END.search(text, found.start, fence)
    return closing.end() if closing else fence


def drawing_end(text: str, start: int) -> int:
    """Of the svg element that starts there."""
    return start + next((found.end for found in _drawings(text[start:])), 0)


def _page_without_drawing(text: str, answer: str) -> Found:
    start = next((mark.start() for mark in _marks(answer) if _opens_page(answer, mark)), None)
    if start is None:
        raise _why_no_drawing(text, answer)
    lowered = answer.lower()
    in_head = lowered.rfind("<style") > lowered.rfind("</style") or lowered.rfind("<head>") > lowered.rfind("</head>")
    if in_head and "</html" not in lowered and "<body" not in lowered:
        raise Refusal(
            "cut_off",
            f"The reply was cut off on line {line_at(answer, len(answer.rstrip()))}, before the page's picture. "
            "Copy the whole reply, or ask again with a higher output limit.",
        )
    return Found(start, start, page=start)


def _opens_page(text: str, mark: re.Match[str]) -> bool:
    if mark.lastgroup == "doctype":
        return text[mark.end() : mark.end() + 4].lower() == "html" and not _quoted(text, mark)
    return mark.lastgroup == "page" and _starts_markup(text, mark)


def _reasoning(text: str) -> Iterator[tuple[int, int]]:
    """Spans of reasoning. Some providers drop the opening tag, and a reply that was cut off lacks the closing one."""
    is_file = re.match(rf"\s*<(\?xml|!--|!DOCTYPE|html|{SVG_NAME})", text, re.I)
    if is_file and not re.search(r"^</think>", text, re.M | re.I):
        return  # such a tag is then the author's own text
    start, name, last = 0, "", 0
    for tag in REASONING_TAG.finditer(text):
        slash, word = (group for group in tag.groups() if group is not None)
        if not name and text[tag.start() - 1 : tag.start()] in ("`", '"'):
            continue
        if not slash and not name:
            start, name = tag.start(), word.lower()
        elif slash and (word.lower() == name or not (name or last)):
            yield start, tag.end()
            name, last = "", tag.end()
    if name and not text[:start].rpartition("\n")[2].strip():
        yield start, len(text)


def _hide_reasoning(text: str, *, keep_places: bool) -> str:
    pieces, position = [], 0
    for start, end in _reasoning(text):
        pieces += [text[position:start], "\n" * text.count("\n", start, end) if keep_places else ""]
        position = end
    return "".join([*pieces, text[position:]])


def _marks(text: str, position: int = 0) -> Iterator[re.Match[str]]:
    """Tags and fences, apart from those in comments, CDATA and scripts."""
    unclosed = set()
    while mark := MARK.search(text, position):
        position = mark.end()
        if mark.lastgroup != "opaque":
            yield mark
        elif (closer := OPAQUE_ENDS.get(mark[0].lower())) and closer not in unclosed and not _quoted(text, mark):
            if (end := text.find(closer, position)) < 0:
                unclosed.add(closer)
            position = max(position, end)


def _drawings(text: str) -> Iterator[Found]:
    """Each outermost svg element. A code fence ends one that is still open, unless the text is an SVG file."""
    depth, found, first = 0, Found(0, 0), len(text) - len(text.lstrip())
    for mark in _marks(text):
        kind = mark.lastgroup
        if kind == "open":
            tag = START_TAG.match(text, mark.start())
            if not depth:
                if _mentioned(text, mark, tag):
                    continue
                found.start = mark.start()
            if not (tag and tag[0].endswith("/>")):
                depth += 1
            elif not depth:
                yield replace(found, end=tag.end())
        elif kind == "close" and depth:
            depth -= 1
            if not depth:
                yield replace(found, end=mark.end())
        elif kind == "fence" and not (depth and found.start == first):
            if depth:
                yield Found(found.start, mark.start(), finished=False)
            depth, found = 0, Found(0, 0)
        elif not depth and (_starts_markup(text, mark) or (kind != "page" and not _quoted(text, mark))):
            if _opens_page(text, mark) and (found.page is None or kind == "doctype"):
                found.page = mark.start()
            if kind == "doctype" and found.doctype is None:
                found.doctype = mark.start()
            elif kind == "sheet":
                found.linked_sheet = mark.start()
    if depth:  # if it does end in a closing tag, the parser will say what is wrong
        yield replace(found, end=len(text), finished=text.rstrip().endswith("</svg>"))


def _quoted(text: str, mark: re.Match[str]) -> bool:
    """In inline code, which is not a fence on the same line."""
    before = text[max(0, mark.start() - 2) : mark.start()]
    return before.endswith("`") and before != "``"


def _starts_markup(text: str, mark: re.Match[str]) -> bool:
    """At the start of a line, or after a tag or fence, rather than in a sentence."""
    before = text[max(0, mark.start() - 200) : mark.start()].rstrip(" \t")
    return before[-1:] in ("", "\n", ">") or before.endswith(("```", "```html", "```svg", "```xml"))


def _mentioned(text: str, mark: re.Match[str], tag: re.Match[str] | None) -> bool:
    """Whether prose is only talking about the tag."""
    if tag is None:
        return _quoted(text, mark)
    signs = ("=" in tag[0], _starts_markup(text, mark), bool(MORE_MARKUP.match(text, tag.end())))
    return sum(signs) < 2


def _final(text: str, drawings: list[Found]) -> Found:
    """The last real attempt in a reply, or the largest drawing on a page. Snippets and icons are passed over."""
    last = drawings[-1]
    sizes = [text.count("<", found.start, found.end) for found in drawings]
    if not last.finished and last.end == len(text) and sizes[-1] > 1:
        return last
    finished = [pair for pair in zip(sizes, drawings, strict=True) if pair[1].finished]
    enough = max(max(sizes) / 3, min(max(sizes), 3))  # three tags: there is something inside
    attempts = [(size, found) for size, found in finished if size >= enough]
    if not attempts:
        return drawings[sizes.index(max(sizes))]
    final = attempts[-1][1]
    if final.page is None:
        return final
    on_its_page = [(size, found) for size, found in attempts if found.page == final.page]
    return max(on_its_page, key=lambda pair: pair[0])[1]


def _why_no_drawing(text: str, answer: str) -> Refusal:
    only_reasoning = answer != text and not answer.strip()
    ends_in_closing_tag = re.search(r"/[\w:]+[>\]▷]\s*\Z", text[-100:].replace("/svg", ""))
    if only_reasoning and not ends_in_closing_tag:
        return Refusal(
            "cut_off",
            f"The reply was cut off on line {line_at(text, len(text.rstrip()))}, while the model was still reasoning. "
            "Ask again with a higher output limit.",
        )
    if any(_drawings(text)):
        return no_drawing(ONLY_A_DRAFT)
    is_escaped = re.search(r'&lt;svg|\\u003csvg|<svg \w+=\\"', text)  # for HTML, or in JSON that could not be read
    return no_drawing(ESCAPED if is_escaped else NO_SVG)


def no_drawing(cause: str) -> Refusal:
    return Refusal("no_drawing", f"No drawing was found: {cause}.")
