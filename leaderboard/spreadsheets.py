"""CSV that is safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from typing import Any

from django.http import StreamingHttpResponse

from scoring.hashing import digest

FORMULA_STARTS = tuple("=+-@＝＋－＠")
CHUNK_CHARACTERS = 64_000


def as_text(value: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running a name. Numbers are left as numbers."""
    risky = isinstance(value, str) and (
        value.startswith(("\t", "\r", "\n")) or value.lstrip().startswith(FORMULA_STARTS)
    )
    return f"'{value}" if risky else value


def csv_chunks(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> Iterator[str]:
    buffer = StringIO()
    csv.writer(buffer).writerow(map(as_text, header))
    # Quoted, so that a spreadsheet which splits at semicolons or tabs cannot find a formula inside a name.
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow(map(as_text, row))
        if buffer.tell() > CHUNK_CHARACTERS:
            yield buffer.getvalue()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue()


def download_headers(filename: str, version: str = "") -> dict[str, str]:
    """A stream cannot be hashed before it is sent, so its ETag comes from the version of what it shows."""
    etag = {"ETag": f'W/"{digest([filename, version])}"'} if version else {}
    return {"Content-Disposition": f'attachment; filename="{filename}"', **etag}


def csv_response(
    name: str, header: Sequence[str], rows: Iterable[Iterable[Any]], *, version: str = ""
) -> StreamingHttpResponse:
    headers = download_headers(f"{name}.csv", version)
    return StreamingHttpResponse(csv_chunks(header, rows), content_type="text/csv; charset=utf-8", headers=headers)
