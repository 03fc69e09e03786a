"""A long download holds a thread for as long as its reader likes, so only a few may run at once."""

import threading
from collections.abc import Iterator
from itertools import chain
from weakref import WeakValueDictionary

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse

from config.api_layers.limits import caller, count
from submissions.errors import Declined
from submissions.models import ApiKey

SHORT_BYTES = 128_000
AT_ONCE = 2
BUSY_SECONDS = 5


class Download:
    """Holds one of this process's places until the server closes it or drops it."""

    running: WeakValueDictionary[str, "Download"] = WeakValueDictionary()
    lock = threading.Lock()

    def __init__(self, who: str, chunks: Iterator[bytes]) -> None:
        self.who, self.chunks = who, chunks
        with self.lock:
            if who in self.running:
                raise Declined(429, "Take one large export at a time.", retry_after=BUSY_SECONDS)
            if len(self.running) >= AT_ONCE:
                raise Declined(503, "Other exports are running. Try again in a moment.", retry_after=BUSY_SECONDS)
            self.running[who] = self

    def __iter__(self) -> Iterator[bytes]:
        try:
            yield from self.chunks
        finally:
            self.close()

    def close(self) -> None:
        with self.lock:
            if self.running.get(self.who) is self:
                del self.running[self.who]


def limit_export(request: HttpRequest, key: ApiKey | None, response: StreamingHttpResponse) -> HttpResponseBase:
    """A short table goes freely. An archive or a long table needs a place. Raises Declined."""
    chunks = iter(response)
    start = b""
    while response["Content-Type"].startswith("text/") and len(start) < SHORT_BYTES:
        chunk = next(chunks, None)
        if chunk is None:
            return HttpResponse(start, headers=dict(response.headers))
        start += chunk
    if request.META["REQUEST_METHOD"] == "HEAD":
        response.streaming_content = []
        return response
    download = Download(caller(request, key), chain([start], chunks))
    try:
        count(request, key, "exports", settings.EXPORT_RATE)
    except Declined:
        download.close()
        raise
    response.streaming_content = download
    return response
