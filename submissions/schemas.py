"""Shapes that every part of the API shares."""

from typing import Annotated

from ninja import Schema
from pydantic import Field

PAGE = 100
LARGEST_PAGE = 500

PublicId = Annotated[str, Field(pattern=r"^[a-z0-9]+$", max_length=40)]


class Error(Schema):
    detail: str = Field(examples=["Not found."])
