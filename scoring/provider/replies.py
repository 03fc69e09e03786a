"""Reading a chat completion in any of the shapes that servers send."""

from dataclasses import asdict, dataclass, field
from typing import Any

from scoring.provider.diagnosis import diagnose, error_in, is_refusal, seconds_to_wait, wrong_address
from scoring.provider.errors import PassingFault, Unreachable
from scoring.provider.providers import Provider
from scoring.provider.streams import text_of
from scoring.provider.transport import RawResponse
from scoring.provider.values import amount, first, items, mapping, storable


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


def serving_provider(body: dict[str, Any]) -> str:
    endpoints = items(mapping(mapping(body.get("openrouter_metadata")).get("endpoints")).get("available"))
    selected = first([endpoint for endpoint in endpoints if mapping(endpoint).get("selected")])
    return storable(body.get("provider") or selected.get("provider"))


def reported_cost(usage: dict[str, Any]) -> float | None:
    cost: float | None = amount(usage.get("cost"))
    upstream = amount(mapping(usage.get("cost_details")).get("upstream_inference_cost"))
    return (cost or 0) + upstream if usage.get("is_byok") and upstream else cost


def output_tokens(usage: dict[str, Any]) -> int | None:
    """xAI and Gemini leave reasoning out of `completion_tokens`, though they bill it and count it in the total."""
    prompt, completion, total = (amount(usage.get(f"{kind}_tokens")) for kind in ("prompt", "completion", "total"))
    tokens: int | None = completion if None in (prompt, completion, total) else max(completion, total - prompt)
    return tokens


def body_of(provider: Provider, subject: str, response: RawResponse) -> dict[str, Any]:
    if response.body is not None:
        return response.body
    if response.is_page and response.status in {502, 503}:
        wait = seconds_to_wait(response.retry_after)
        raise Unreachable(
            f"{provider} is down, perhaps for maintenance.\nIt answered {response.status} with a web page.", wait
        )
    if response.status != 200:
        raise diagnose(provider, subject, response.status, {}, response.retry_after)
    if response.is_page:
        raise wrong_address(provider, "It answered with a web page.")
    raise PassingFault("The provider's reply ended early.", lost=True)


def read_reply(provider: Provider, model: str, response: RawResponse) -> Reply:
    """Raises when the call failed. A refusal or a cut-off is the model's doing, and so a reply."""
    body = body_of(provider, model, response)
    choice, usage = first(body.get("choices")), mapping(body.get("usage"))
    message, finish = mapping(choice.get("message")), storable(choice.get("finish_reason"))
    text, cost = storable(text_of(message.get("content"))), reported_cost(usage)

    if response.status != 200 or body.get("error") or choice.get("error") or finish == "error":
        error = error_in(choice if choice.get("error") else body)
        if is_refusal(error):
            return Reply(storable(error.get("message")), finish="refusal", refused=True, cost=cost)
        fault = diagnose(provider, model, response.status, error, response.retry_after)
        # Whatever the error, a call that was billed, or had begun to write, must be booked.
        if cost or (cost is None and text):
            raise PassingFault(str(fault), lost=True, cost=cost)
        raise fault

    refused = bool(message.get("refusal")) or finish == "content_filter"
    # A cold start sends nothing; a model that spent tokens on silence has answered.
    if not (text.strip() or refused or finish == "length" or (finish and output_tokens(usage))):
        maybe_billed = cost is None and bool(finish or output_tokens(usage) or usage.get("prompt_tokens"))
        raise PassingFault(f"{provider} sent an empty reply.\nThe model was {model}.", lost=maybe_billed, cost=cost)
    return Reply(
        text=text or storable(message.get("refusal")),
        finish=finish,
        refused=refused,
        id=storable(body.get("id")),
        model=storable(body.get("model")),
        provider=serving_provider(body),
        prompt_tokens=amount(usage.get("prompt_tokens")),
        completion_tokens=output_tokens(usage),
        cost=cost,
    )
