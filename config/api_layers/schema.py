"""The OpenAPI schema, with what the middleware adds to every operation."""

from typing import Any

from django.conf import settings
from ninja import NinjaAPI

from submissions.keys import KEY_FACTOR
from submissions.schemas import LARGEST_PAGE

ERROR = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}
EVERYWHERE: dict[int, dict[str, Any]] = {
    401: {"description": "The API key is wrong or revoked", "content": ERROR},
    422: {"description": "A parameter or the body is not valid", "content": ERROR},
    429: {"description": "Too many requests", "content": ERROR, "headers": RETRY_AFTER},
    503: {"description": "Busy, or the storage is out of reach", "content": ERROR, "headers": RETRY_AFTER},
}
NOT_MODIFIED = {304: {"description": "It has not changed since the ETag in If-None-Match"}}
NOT_FOUND = {404: {"description": "Not found", "content": ERROR}}
KEY = {"type": "http", "scheme": "bearer", "description": "Optional. It raises the limits."}


def overview() -> str:
    return f"""Everything public on [this site](/), without scraping. Reading needs no key.

**Pages.** Follow the link in *next* until it is null. A page holds {LARGEST_PAGE} at most.

**Errors** are always {{"detail": "What went wrong."}}.

**Polling.** Send the ETag back as If-None-Match, and get a 304 while nothing has changed.

**Browsers.** Any web page may read. None may write.

**Limits** per address: {settings.API_RATE} reads, {settings.EXPORT_RATE} large exports and {settings.UPLOAD_RATE}
uploads. Past them comes a 429 with Retry-After. A key from the site's staff gives {KEY_FACTOR} times as many.
"""


class Api(NinjaAPI):
    schema: Any = None

    def get_openapi_schema(self, **options: Any) -> Any:
        # Building it takes far longer than any other answer, so it is built once.
        if not self.schema:
            schema = super().get_openapi_schema(**options)
            schema["components"]["securitySchemes"] = {"key": KEY}
            schema["security"] = [{}, {"key": []}]
            for path, operations in schema["paths"].items():
                for method, operation in operations.items():
                    shared = EVERYWHERE | (NOT_MODIFIED if method == "get" else {}) | (NOT_FOUND if "{" in path else {})
                    operation["responses"] = dict(sorted((operation["responses"] | shared).items()))
            self.schema = schema
        return self.schema
