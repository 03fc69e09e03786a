"""The OpenAPI schema, with what the middleware adds to every operation."""

from typing import Any

from ninja import NinjaAPI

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
