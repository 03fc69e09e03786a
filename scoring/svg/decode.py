"""Turns an upload into text, and names the kinds of file that are not text at all."""

import codecs
import json
import re

import webencodings

from scoring.svg.findings import brief
from scoring.svg.limits import MAX_BYTES
from scoring.svg.refusal import Refusal
from scoring.svg.saved_reply import unwrap

OTHER_FORMATS = {
    rb"\x89PNG": "a PNG image",
    rb"\xff\xd8\xff": "a JPEG image",
    rb"GIF8[79]a": "a GIF image",
    rb"(?s)RIFF....WEBP": "a WebP image",
    rb"II\*\x00|MM\x00\*": "a TIFF image",
    rb"(?s)\x00\x00\x00.ftyp": "a photo or video",
    rb"%PDF-": "a PDF document",
    rb"%!PS": "a PostScript document",
    rb"\{\\rtf": "a rich text (RTF) document",
    rb"PK\x03\x04": "a ZIP archive or office document",
    rb"\x1f\x8b": "a compressed file (gzip or SVGZ)",
}
DECLARED = re.compile(
    rb"""\s*(?:<\?xml[^>]*?encoding|<(?:!doctype\s+)?html.*?<meta[^>]*?charset)\s*=\s*["']?([\w.:-]+)""", re.I | re.S
)


def decode(raw: bytes | str) -> str:
    """The text with Unix line ends, or the answer inside a saved API reply.

    Bytes that are not UTF-8 become surrogates: they matter only inside a drawing.
    """
    data = raw.encode(errors="replace") if isinstance(raw, str) else raw
    if len(data.removeprefix(codecs.BOM_UTF8)) > MAX_BYTES:
        raise Refusal(
            "too_large",
            f"The file is larger than the limit of {MAX_BYTES // 1024} KB. Simplify the drawing or round its numbers.",
        )
    text = (data.decode() if isinstance(raw, str) else _text(raw)).lstrip("\ufeff")
    text = unwrap(text)
    if not text.strip():
        raise Refusal("empty", "The file is empty. Send an SVG file, or a reply that holds one.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _text(raw: bytes) -> str:
    for signature, name in OTHER_FORMATS.items():
        if re.match(signature, raw):
            raise Refusal("not_svg", f"The file is {name}, not an SVG. Send the drawing's SVG code as plain text.")
    marked = json.detect_encoding(raw)  # JSON and XML mark the Unicode encodings alike
    if not marked.startswith("utf-8"):
        return raw.decode(marked, "replace")
    if declared := DECLARED.match(raw[:1024]):
        label = declared[1].decode()
        # A declaration that could be read as ASCII is wrong to say UTF-16.
        if not label.lower().startswith("utf"):
            return _declared_codec(label).decode(raw, "replace")[0]
    return raw.decode(errors="surrogateescape")


def _declared_codec(label: str) -> codecs.CodecInfo:
    """Browsers' names come first: to them Latin-1 means Windows-1252."""
    if encoding := webencodings.lookup(label) or webencodings.lookup(label.replace("-", "")):
        return encoding.codec_info
    raise Refusal("malformed", "The encoding on line 1 is unknown. Save the file as UTF-8.", brief(label))
