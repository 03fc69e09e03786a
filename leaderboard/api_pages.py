"""What the lists have in common: filters, keyset pages, and the URL of the next one."""

from typing import Annotated, Any, TypeVar

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Schema
from pydantic import Field

from arena.api import next_page
from leaderboard.paging import CURSOR
from submissions.schemas import LARGEST_PAGE, PAGE

T = TypeVar("T")

Name = Annotated[str, Field(pattern=r"^[a-zA-Z0-9_-]+$", max_length=160)]
Number = Annotated[int, Field(ge=1, lt=2**63)]
Next = Annotated[str | None, Field(description="The URL of the next page; null on the last.", examples=[None])]
FROM_NEXT = "From the `next` of the page before."


class Sized(Schema):
    page_size: int = Field(PAGE, ge=1, le=LARGEST_PAGE)


class ById(Sized):
    cursor: Number | None = Field(None, description=FROM_NEXT)


class ByValue(Sized):
    cursor: str | None = Field(None, pattern=CURSOR, description=FROM_NEXT)


def newest_first(request: HttpRequest, rows: QuerySet[Any, T], page: ById) -> tuple[list[T], str | None]:
    """A page of models or dicts, and the next one's URL."""
    found = list((rows.filter(pk__lt=page.cursor) if page.cursor else rows).order_by("-pk")[: page.page_size + 1])
    if len(found) <= page.page_size:
        return found, None
    last: Any = found[-2]
    return found[:-1], next_page(request, str(last["id"] if isinstance(last, dict) else last.pk))


def given(**filters: Any) -> dict[str, Any]:
    return {name: value for name, value in filters.items() if value is not None}
