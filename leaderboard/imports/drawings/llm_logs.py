"""Reading what `llm logs --json` prints."""

import json
import re
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Json, TypeAdapter, ValidationError

from leaderboard.imports.drawings.collection import CollectedDrawing, Collection, check_size, choose_task
from leaderboard.imports.files import BrokenInput, raise_for
from scoring.provider.values import storable
from scoring.suite import Suite

LARGEST_BYTES = 200 * 1024**2
PROMPTS_SHOWN = 5
# Each of llm's plugins has its own name for it.
EFFORT_OPTIONS = ["reasoning_effort", "thinking_effort", "thinking_level", "effort"]
TRUNCATED_LENGTH = 100


class LoggedCall(BaseModel):
    id: str | int | None = None
    model: str
    prompt: str | None = None
    system: str | None = None
    response: str | None
    conversation_id: str | None = None
    datetime_utc: datetime | None = None
    duration_ms: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    options_json: dict[str, Any] | Json[dict[str, Any]] | None = None
    response_json: Any = None

    @property
    def wording(self) -> str:
        return wording_of(self.prompt or "")

    def detail(self, *keys: str | int) -> Any:
        """From the provider's own reply, whose shape depends on the plugin."""
        value = self.response_json
        try:
            for key in keys:
                value = value[key]
        except (LookupError, TypeError):
            return None
        return value


def wording_of(prompt: str) -> str:
    """Case, spacing and punctuation do not make another prompt."""
    return " ".join(re.findall(r"\w+", prompt.casefold()))


def load_calls(path: Path) -> list[LoggedCall]:
    try:
        with path.open("rb") as file:
            raw = file.read(LARGEST_BYTES + 1)
    except OSError as error:
        raise BrokenInput(f"{path}: {error.strerror}.") from None
    if len(raw) > LARGEST_BYTES:
        raise BrokenInput(f"{path}: it is larger than {LARGEST_BYTES >> 20} MB. Choose calls with `llm logs -q WORDS`.")
    advice = "Name a folder, or a file from `llm logs --json -n 0`."
    try:
        return TypeAdapter(list[LoggedCall]).validate_python(json.loads(raw))
    except ValidationError as error:
        problem = error.errors()[0]
        where = "".join(f"record {key + 1}: " if isinstance(key, int) else f"{key}: " for key in problem["loc"][:2])
        raise BrokenInput(f"{path}: {where}{problem['msg']}. {advice}") from None
    except (ValueError, RecursionError) as error:
        raise BrokenInput(f"{path}: it is not JSON ({error}). {advice}") from None


def quoted(prompts: list[str]) -> str:
    counts = Counter(prompt[:60] for prompt in prompts)
    more = ", and more" if len(counts) > PROMPTS_SHOWN else ""
    return ", ".join(f"{count:,} × {prompt!r}" for prompt, count in counts.most_common(PROMPTS_SHOWN)) + more


def tasks_by_wording(calls: list[LoggedCall], suite: Suite, task: str) -> dict[str, str]:
    """A log holds whatever its owner asked, and an answer to another question must not score 0."""
    ours = {wording_of(one.prompt): one.id for one in suite.tasks if task in {"", one.id}}
    if any(call.wording in ours for call in calls):
        return ours
    # Reversed, so that each conversation's first call is the one left in the dict.
    openings = {call.conversation_id or id(call): call for call in reversed(calls)}.values()
    others = {wording_of(one.prompt) for one in suite.tasks}
    drawn = [call for call in openings if "<svg" in (call.response or "") and call.wording not in others]
    if not drawn:
        raise BrokenInput(f"No call in the log has the prompt of {task or suite.id}, or a drawing for another.")
    if len({call.wording for call in drawn}) > 1:
        prompts = quoted([call.prompt or "" for call in drawn])
        raise BrokenInput(f"None of the prompts is {suite.id}'s own: {prompts}. Choose one with `llm logs -q WORDS`.")
    return {drawn[0].wording: choose_task(task, suite)}


def drawing_of(call: LoggedCall, task: str) -> CollectedDrawing:
    reply = call.response or ""
    if len(reply) == TRUNCATED_LENGTH and reply.endswith("...") and not call.response_json:
        raise BrokenInput("Its reply is truncated. Save the log again without -t.")
    options = call.options_json or {}
    record = {
        "id": call.id,
        "prompt": call.prompt,
        "system": call.system,
        "finish": call.detail("finish_reason") or call.detail("choices", 0, "finish_reason"),
        "seconds": call.duration_ms and call.duration_ms / 1000,
        "prompt_tokens": call.input_tokens,
        "completion_tokens": call.output_tokens,
    }
    when = call.datetime_utc
    return CollectedDrawing.checked(
        model=call.model.removeprefix("openrouter/"),
        effort=next((str(options[name]) for name in EFFORT_OPTIONS if options.get(name)), ""),
        task=task,
        reply=storable(reply),
        drawn_at=when and when.replace(tzinfo=when.tzinfo or UTC).astimezone(UTC),
        cost=call.detail("usage", "cost"),
        call={name: storable(value) if isinstance(value, str) else value for name, value in record.items() if value},
    )


def read_log(path: Path, suite: Suite, task: str) -> Collection:
    """With a `task`, only its calls are taken. Raises BrokenInput."""
    calls = load_calls(path)
    tasks = tasks_by_wording(calls, suite, task)
    drawings, problems, others = [], [], []
    for number, call in enumerate(calls, 1):
        if call.wording not in tasks:
            others.append(call.prompt or "")
            continue
        try:
            drawings.append(drawing_of(call, tasks[call.wording]))
        except BrokenInput as error:
            problems.append(f"{path}: record {number}: {error}")
    raise_for(problems)
    check_size(len(drawings))
    notes = [f"Left out, as answers to other prompts: {quoted(others)}."] if others else []
    if tasks.keys().isdisjoint(wording_of(one.prompt) for one in suite.tasks):
        notes.append(f"The prompt is not the suite's own: {quoted([one.call.get('prompt', '') for one in drawings])}.")
    return Collection(drawings, notes)
