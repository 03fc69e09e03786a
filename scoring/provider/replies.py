"""Reading a chat completion in any of the shapes that servers send."""

import json
import re
from dataclasses import asdict, dataclass, field
from typing import Any

from scoring.provider.errors import CallFailed, PassingFault, failure, is_refusal, mapping

# JSON can carry these, but PostgreSQL and UTF-8 cannot.
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


@dataclass(frozen=True)
class Reply:
    text: str
    finish: str = "stop"
    refused: bool = False
    id: str = ""
    model: str = ""
    provider: str = ""
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cost: float | None = None
    seconds: float = 0
    parameters: dict[str, Any] = field(default_factory=dict)

    @property
    def cut_off(self) -> bool:
        return self.finish == "length"

    def record(self) -> dict[str, Any]:
        """Everything about the call but its text."""
        return {name: value for name, value in asdict(self).items() if name != "text"}


def storable(text: Any) -> str:
    return UNSTORABLE.sub("\ufffd", str(text or ""))


def amount(value: Any) -> Any:
    return value if isinstance(value, int | float) and 0 <= value < 1e9 else None


def first(value: Any) -> dict[str, Any]:
    return mapping(value[0]) if isinstance(value, list) and value else {}


def read_body(status: int, body: bytes, retry_after: str | None = None) -> dict[str, Any]:
    try:
        return mapping(json.loads(body))
    except ValueError:
        if status != 200:
            raise failure(status, {}, retry_after) from None
        if body.lstrip().startswith(b"<"):
            raise CallFailed("The provider answered with a web page; check PELICAT_PROVIDER_URL.") from None
        raise PassingFault("The provider's reply ended early.", lost=True) from None


def text_of(content: Any) -> str:
    if isinstance(content, list):
        parts = map(mapping, content)
        return "".join(storable(part.get("text")) for part in parts if part.get("type", "text") == "text")
    return storable(content)


def serving_provider(data: dict[str, Any]) -> str:
    endpoints = mapping(mapping(data.get("openrouter_metadata")).get("endpoints")).get("available") or []
    selected = first([endpoint for endpoint in endpoints if mapping(endpoint).get("selected")])
    return storable(data.get("provider") or selected.get("provider"))


def billed(usage: dict[str, Any]) -> float | None:
    cost: float | None = amount(usage.get("cost"))
    upstream = amount(mapping(usage.get("cost_details")).get("upstream_inference_cost"))
    return (cost or 0) + upstream if usage.get("is_byok") and upstream else cost


def read_reply(status: int, body: bytes, retry_after: str | None = None) -> Reply:
    """Raises when the call failed. A refusal or a cut-off is the model's doing, and so a reply."""
    data = read_body(status, body, retry_after)
    choice = first(data.get("choices"))
    reported = data.get("error") or choice.get("error")
    if status != 200 or reported or choice.get("finish_reason") == "error":
        error = mapping(reported) or {"message": reported}
        if is_refusal(error):
            return Reply(storable(error.get("message")), finish="refusal", refused=True)
        raise failure(status, error, retry_after)
    message, usage = mapping(choice.get("message")), mapping(data.get("usage"))
    text, finish = text_of(message.get("content")), storable(choice.get("finish_reason"))
    refused = bool(message.get("refusal")) or finish == "content_filter"
    # A cold start sends nothing and bills nothing; a model that spent tokens on silence has answered.
    if not (text.strip() or refused or finish == "length" or (finish and usage.get("completion_tokens"))):
        raise PassingFault("The provider sent an empty reply.")
    return Reply(
        text=text or storable(message.get("refusal")),
        finish=finish,
        refused=refused,
        id=storable(data.get("id")),
        model=storable(data.get("model")),
        provider=serving_provider(data),
        prompt_tokens=amount(usage.get("prompt_tokens")),
        completion_tokens=amount(usage.get("completion_tokens")),
        cost=billed(usage),
    )
