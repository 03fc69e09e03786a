"""Getting one valid verdict from one judge: reused if stored, validated always, and every raw reply kept."""

import asyncio
import json
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from typing import Any
from weakref import WeakValueDictionary

from django.db import IntegrityError, transaction
from django.utils import timezone
from pydantic import BaseModel, ValidationError

from jobs.database import db
from scoring.hashing import digest, sha256
from scoring.models import Measurement
from scoring.provider import client
from scoring.provider.errors import CallFailed, ContentFiltered, PassingFault
from scoring.provider.providers import published_name
from scoring.provider.questions import Question
from scoring.provider.replies import Reply
from scoring.svg.reply import without_reasoning

TRIES = 3
OUTPUT_CAP = 8000
DEADLINE_SECONDS = 180
LOST = {"error": "The call was lost, and may have been billed."}

asking: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


@cache
def schema_of(form: type[BaseModel]) -> dict[str, Any]:
    """The form's JSON schema, closed at every level as strict mode demands."""
    schema = form.model_json_schema()
    for part in [schema, *schema.get("$defs", {}).values()]:
        part["additionalProperties"] = False
    return schema


def parse(text: str, form: type[BaseModel]) -> dict[str, Any]:
    """The verdict in a reply, fenced or not. Raises ValueError."""
    # PostgreSQL cannot store an escaped NUL.
    text = without_reasoning(text.replace("\\u0000", "\\ufffd"))
    try:
        return form.model_validate_json(text[text.find("{") : text.rfind("}") + 1], strict=True).model_dump()
    except ValidationError as error:
        problem = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, problem['loc'])) or 'reply'}: {problem['msg']}") from None


def lookup(key: str, since: datetime) -> tuple[Measurement | None, int, int]:
    """The stored verdict; and how many replies held none, and how many calls were lost."""
    found = list(Measurement.objects.filter(key=key))
    verdict = next((row for row in found if row.kind == Measurement.Kind.VERDICT), None)
    recent = [row for row in found if row.created_at >= since]
    lost = sum(row.data == LOST for row in recent)
    return verdict, len(recent) - lost, lost


def keep_loss(key: str, judge: str, fault: PassingFault) -> None:
    Measurement.objects.create(kind=Measurement.Kind.UNUSED, key=key, judge=judge, data=LOST, call={"cost": fault.cost})


def question_for(judge: str, system: str, prompt: str, images: tuple[bytes, ...], form: type[BaseModel]) -> Question:
    schema = schema_of(form)
    system = f"{system}\n\nReply with one JSON object that fits this schema:\n{json.dumps(schema)}"
    return Question(judge, system, prompt, images, schema, max_tokens=OUTPUT_CAP, seconds=DEADLINE_SECONDS)


def keep(key: str, judge: str, reply: Reply, form: type[BaseModel]) -> Measurement:
    fields = {"key": key, "judge": judge, "reply": reply.text, "call": reply.record()}
    try:
        data = parse(reply.text, form)
        with transaction.atomic():
            return Measurement.objects.create(kind=Measurement.Kind.VERDICT, data=data, **fields)
    except ValueError as error:
        return Measurement.objects.create(kind=Measurement.Kind.UNUSED, data={"error": str(error)}, **fields)
    except IntegrityError:
        Measurement.objects.create(kind=Measurement.Kind.UNUSED, data={"error": "Another came first."}, **fields)
        return Measurement.objects.get(key=key, kind=Measurement.Kind.VERDICT)


@dataclass(frozen=True)
class JudgeClient:
    """Gets the verdicts on one entry. Tries count from `since`, so a retry by staff starts afresh."""

    ask: client.Ask = client.ask
    since: datetime = field(default_factory=timezone.now)

    async def verdict(
        self, judge: str, system: str, prompt: str, images: tuple[bytes, ...], form: type[BaseModel], run: int = 1
    ) -> Measurement:
        """Raises ProviderError."""
        question = question_for(judge, system, prompt, images, form)
        key = digest([published_name(judge), judge, run, question.system, prompt, [sha256(image) for image in images]])
        lock = asking.setdefault(key, asyncio.Lock())
        async with lock:
            stored, spent, lost = await db(lookup, key, self.since)
            if stored:
                return stored
            ask = client.LossLimit(self.ask, lost, on_loss=lambda fault: db(keep_loss, key, judge, fault))
            for _ in range(spent, TRIES):
                reply = await client.persist(ask, question)
                kept = await db(keep, key, judge, reply, form)
                if kept.kind == Measurement.Kind.VERDICT:
                    return kept
                if reply.refused:
                    raise ContentFiltered(f"The judge {judge} refused to look at it.")
        raise CallFailed(f"{judge} gave no valid verdict in {TRIES} tries.")
