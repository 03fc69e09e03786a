"""Parses a drawing as strict XML, and explains what is wrong when it is not."""

import re

from lxml import etree

from scoring.svg.findings import MISSING_XLINK, MISSING_XMLNS, Findings, brief
from scoring.svg.limits import MAX_ATTRIBUTES, MAX_DEPTH, MAX_ELEMENTS
from scoring.svg.refusal import Refusal
from scoring.svg.reply import START_TAG, Found, line_at
from scoring.svg.tree import SVG, XLINK, Element

STANDARD_DOCTYPE = re.compile(
    r"""<!DOCTYPE\s+(?:\w+:)?svg\s+PUBLIC\s+["']-//W3C//DTD\ SVG\ [\w. ]+//EN["']
    \s+["']https?://www\.w3\.org/[\w./-]+["']\s*(?:\[\s*\]\s*)?>""",
    re.X,
)
HTML_DOCTYPE = re.compile(r"<!DOCTYPE\s+html[^>\[]*>", re.I)
# libxml2's error names, with the cause and the fix in our words.
FAULTS = {
    "ERR_UNDECLARED_ENTITY": ("an undefined entity", "Write the character itself, or a number such as &#160;."),
    "ERR_HYPHEN_IN_COMMENT": ("two hyphens in a comment", "Remove the extra hyphens, or the comment."),
    "ERR_COMMENT_NOT_FINISHED": ("a comment that never ends", "End it with -->."),
    "ERR_ATTRIBUTE_REDEFINED": ("a repeated attribute", "Give each attribute once on an element."),
    "ERR_TAG_NAME_MISMATCH": ("a closing tag that does not match", "Close each element, innermost first."),
    "ERR_ENTITYREF_SEMICOL_MISSING": ("a bare ampersand", "Write it as &amp;."),
    "ERR_NAME_REQUIRED": ("a stray <, & or other sign", "Mend the tag, or write the sign as &lt; or &amp;."),
    "ERR_ATTRIBUTE_NOT_STARTED": ("an attribute without straight quotes", 'Write it as name="value".'),
    "ERR_ATTRIBUTE_WITHOUT_VALUE": ("an attribute without a value", 'Write it as name="value".'),
    "ERR_LT_IN_ATTRIBUTE": ("a < inside an attribute", "Look for a missing closing quote."),
    "ERR_SPACE_REQUIRED": ("a missing space or stray quote in a tag", "Put a space between attributes."),
    "ERR_INVALID_CHAR": ("a character that XML does not allow", "Remove it."),
    "ERR_RESERVED_XML_NAME": ("an XML declaration inside the drawing", "Remove it."),
    "NS_ERR_UNDEFINED_NAMESPACE": ("an undeclared prefix", "Declare it with xmlns, or remove it."),
}


def parse(text: str, found: Found, findings: Findings) -> Element:
    """The author's tree, with line numbers that count from the top of `text`."""
    check_prolog(text, found, findings)
    check_encoding(text, found.start, found.end)
    line = line_at(text, found.start)
    source = _with_namespaces(text[found.start : found.end], findings, line)
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, collect_ids=False)
    try:
        root = etree.fromstring(("\n" * (line - 1) + source).encode(), parser)
    except etree.XMLSyntaxError as error:
        raise _malformed(parser, error) from None
    check_size(root)
    return root


def too_deep(line: int | None) -> Refusal:
    return Refusal("too_complex", f"Elements are nested more than {MAX_DEPTH} deep on line {line}. Use fewer groups.")


def check_prolog(text: str, found: Found, findings: Findings) -> None:
    if found.linked_sheet is not None:
        findings.add("prohibited", "a link to an external style sheet", line_at(text, found.linked_sheet))
    if found.doctype is None:
        return
    if (entity := text.find("<!ENTITY", found.doctype, found.start)) >= 0:
        raise Refusal(
            "entities",
            f"The file is refused because it declares custom entities, on line {line_at(text, entity)}; "
            "export it again as plain SVG.",
        )
    if not (STANDARD_DOCTYPE.match(text, found.doctype) or HTML_DOCTYPE.match(text, found.doctype)):
        raise Refusal(
            "doctype",
            f"The DOCTYPE on line {line_at(text, found.doctype)} is not the standard one for SVG. Remove it.",
        )


def check_encoding(text: str, start: int, end: int) -> None:
    if undecoded := re.search("[\ud800-\udfff]", text[start:end]):
        raise Refusal(
            "malformed",
            f"The text on line {line_at(text, start + undecoded.start())} is not UTF-8, and the file declares "
            "no other encoding. Save the file as UTF-8.",
        )


def _with_namespaces(source: str, findings: Findings, line: int) -> str:
    if not (start := START_TAG.match(source)):
        return source
    tag, added = start[0], ""
    name = re.split(r"[\s/>]", tag[1:], maxsplit=1)[0]
    declaration = f"xmlns:{name[:-4]}" if ":" in name else "xmlns"
    declared = re.search(rf"""\s{re.escape(declaration)}\s*=\s*(["'])(.*?)\1""", tag, re.S)
    if not declared or declared[2] != SVG:
        findings.add("repaired", MISSING_XMLNS, line)
        added += f' {declaration}="{SVG}"'
        if declared:
            tag = tag.replace(declared[0], "\n" * declared[0].count("\n"), 1)
    if "xmlns:xlink" not in tag and re.search(r"\sxlink:\w+\s*=", source):
        added += f' xmlns:xlink="{XLINK}"'
        if "xmlns:xlink" not in source:
            findings.add("repaired", MISSING_XLINK, line)
    return f"<{name}{added}{tag[len(name) + 1 :]}{source[start.end() :]}"


def _malformed(parser: etree.XMLParser, error: etree.XMLSyntaxError) -> Refusal:
    first = next(iter(parser.error_log.filter_from_errors()), None)
    name, line, detail = (first.type_name, first.line, first.message) if first else ("", error.lineno, error.msg)
    if "depth" in detail and name in ("ERR_RESOURCE_LIMIT", "ERR_INTERNAL_ERROR"):
        return too_deep(line)
    cause, fix = FAULTS.get(name, ("a syntax error", "Mend that line, or ask the model for well-formed SVG."))
    message = f"The drawing is not well-formed XML: {cause} on line {line}. {fix}"
    return Refusal("malformed", message, brief(detail.strip(), 90))


def check_size(root: Element) -> None:
    depth, count = 0, -1
    for event, element in etree.iterwalk(root, events=("start", "end")):
        depth += 1 if event == "start" else -1
        count += event == "start"
        if depth > MAX_DEPTH:
            raise too_deep(element.sourceline)
        if count > MAX_ELEMENTS:
            raise Refusal(
                "too_complex",
                f"The drawing passes the limit of {MAX_ELEMENTS:,} elements on line {element.sourceline}. "
                "Merge or remove some shapes.",
            )
        # libxml2 takes time quadratic in an element's attributes to read them.
        if len(element.attrib) > MAX_ATTRIBUTES:
            raise Refusal(
                "too_complex",
                f"An element on line {element.sourceline} has more than {MAX_ATTRIBUTES} attributes. Remove some.",
            )
