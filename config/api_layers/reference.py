"""The interactive reference: the OpenAPI schema as one of the site's own pages, with a form for each operation."""

import json
import re
from collections import defaultdict
from functools import cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

from submissions.keys import KEY_FACTOR
from submissions.schemas import LARGEST_PAGE

Part = dict[str, Any]

PLAIN = {"string": "…", "integer": 0, "number": 0.0, "boolean": False}


class Reader:
    def __init__(self, schema: Part) -> None:
        self.named = schema["components"]["schemas"]

    def resolve(self, part: Part) -> Part:
        """A schema with its reference followed, and of several choices the first."""
        inner = self.named[part["$ref"].rpartition("/")[2]] if "$ref" in part else part.get("anyOf", [None])[0]
        own = {name: value for name, value in part.items() if name not in {"$ref", "anyOf"}}
        return self.resolve(inner) | own if inner else part

    def example(self, part: Part) -> Any:
        part = self.resolve(part)
        if choices := part.get("examples") or part.get("enum"):
            return choices[0]
        if part.get("type") == "array":
            return [self.example(part["items"])] if part.get("items") else []
        if part.get("format") == "date-time":
            return "2027-01-02T12:00:00Z"
        fields = {name: self.example(field) for name, field in part.get("properties", {}).items()}
        return PLAIN.get(part.get("type", ""), fields)

    def notes(self, part: Part, prefix: str = "") -> list[tuple[str, str]]:
        """The fields that have a description, by dotted name."""
        part = self.resolve(part)
        notes = []
        for name, field in self.resolve(part.get("items", part)).get("properties", {}).items():
            notes += [(prefix + name, field["description"])] if "description" in field else []
            notes += self.notes(field, f"{prefix}{name}.")
        return notes

    def field(self, name: str, place: str, part: Part, required: bool) -> Part:
        part = self.resolve(part)
        return {
            "name": name,
            "place": place,
            "required": required,
            "help": part.get("description", ""),
            "choices": ["true", "false"] if part.get("type") == "boolean" else part.get("enum"),
            "file": part.get("format") == "binary",
            "hint": part.get("examples", [part.get("default") or ""])[0],
        }

    def fields(self, operation: Part) -> list[Part]:
        fields = [self.field(p["name"], p["in"], p["schema"], p["required"]) for p in operation["parameters"]]
        for kind, body in operation.get("requestBody", {}).get("content", {}).items():
            form, place = self.resolve(body["schema"]), "json" if kind == "application/json" else "form"
            taken = {field["name"] for field in fields}
            fields += [
                self.field(name, place, part, name in form.get("required", []))
                for name, part in form.get("properties", {}).items()
                if name not in taken
            ]
        return fields

    def operation(self, method: str, path: str, operation: Part) -> Part:
        status, success = next(iter(operation["responses"].items()))
        shape = success.get("content", {}).get("application/json", {}).get("schema")
        return {
            "id": operation["operationId"].rpartition("_api_")[2],
            "method": method.upper(),
            "path": path,
            "short_path": path.removeprefix("/api/v1"),
            "summary": operation["summary"].capitalize().replace(" csv", " as CSV"),
            "description": operation.get("description", ""),
            "fields": self.fields(operation),
            "status": status,
            "kinds": [*success.get("content", {})],
            "example": shape and json.dumps(self.example(shape), indent=2, ensure_ascii=False),
            "notes": self.notes(shape or {}),
        }


@cache
def sections_of(api: NinjaAPI) -> str:
    schema = api.get_openapi_schema()
    reader, sections = Reader(schema), defaultdict(list)
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            sections[operation.get("tags", ["More"])[0]].append(reader.operation(method, path, operation))
    html = render_to_string("api/operations.html", {"sections": sections.items()})
    return mark_safe(re.sub(r"`([\w ./-]+)`", r"<code>\1</code>", html))


class Reference(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        context = {
            "operations": sections_of(api),
            "site": request.build_absolute_uri("/")[:-1],
            "rates": {"read": settings.API_RATE, "export": settings.EXPORT_RATE, "upload": settings.UPLOAD_RATE},
            "factor": KEY_FACTOR,
            "largest_page": LARGEST_PAGE,
        }
        return HttpResponse(render_to_string("api/reference.html", context, request))
