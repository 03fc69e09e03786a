from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string


class Declined(Exception):
    """A request that we turn down, with the HTTP status and the words for the visitor."""

    def __init__(self, status: int, message: str, *, retry_after: int = 0) -> None:
        super().__init__(message)
        self.status = status
        self.headers = {"Retry-After": str(retry_after)} if retry_after else {}

    def render(self, request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
        return HttpResponse(render_to_string(template, context, request), status=self.status, headers=self.headers)
