import asyncio
import json
import time
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.provider.catalogue import catalogue
from scoring.provider.client import Question, ask
from scoring.provider.errors import AccountBlocked, CallFailed, PassingFault
from scoring.provider.replies import Reply, read_reply
from tests.support.provider import HANG_UP, Raw, completion, error, listing


def call(**fields):
    return asyncio.run(ask(Question("acme/small", "System.", "Prompt.", **fields)))


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (completion([{"type": "thinking", "text": "x"}, {"type": "text", "text": "a"}, {"text": "b"}]), {"text": "ab"}),
        (completion(None, "length"), {"text": "", "cut_off": True}),
        (completion("", "content_filter"), {"refused": True}),
        (Raw(body={"choices": [{"message": {"refusal": "No."}}]}), {"refused": True, "text": "No.", "cost": None}),
        (error(400, metadata={"error_type": "content_policy_violation"}), {"refused": True}),
        (Raw(body=completion("slow").body, drip_seconds=0.2), {"text": "slow", "provider": "Fake", "cost": 0.001}),
        (completion("a\0\ud800"), {"text": "a\ufffd\ufffd"}),
        (
            completion("a", usage={"cost": 1, "is_byok": True, "cost_details": {"upstream_inference_cost": 2}}),
            {"cost": 3},
        ),
    ],
)
def test_replies(provider, answer, expected):
    provider.script.append(answer)
    reply = call()
    assert {name: getattr(reply, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        *[(error(status), PassingFault) for status in (408, 429, 500, 502, 503, 504, 524, 529)],
        *[(error(status), CallFailed) for status in (400, 403, 404, 413, 422)],
        (error(401), AccountBlocked),
        (error(402), AccountBlocked),
        (error(403, metadata={"limit_source": "key"}), AccountBlocked),
        (error(429, code="insufficient_quota"), AccountBlocked),
        (error(402, headers={"Retry-After": 2}), PassingFault),
        (error(404, availability={"retryable": True}), PassingFault),
        (Raw(body={"error": {"code": 502}}), PassingFault),
        (Raw(body={"choices": [{"finish_reason": "error", "message": {"content": "<svg"}}]}), PassingFault),
        (Raw(body=b" \n "), PassingFault),
        (Raw(body=b'{"choices": [{"mess'), PassingFault),
        (Raw(body=b"<html>Welcome</html>"), CallFailed),
        (completion(None, None), PassingFault),
        (HANG_UP, PassingFault),
    ],
)
def test_failures(provider, answer, kind):
    provider.script.append(answer)
    with pytest.raises(Exception) as raised:
        call()
    assert raised.type is kind


def test_dripping_whitespace_does_not_extend_the_deadline(provider):
    provider.script.append(Raw(drip_seconds=30))
    began = time.monotonic()
    with pytest.raises(PassingFault) as raised:
        call(seconds=0.3)
    assert raised.value.lost and time.monotonic() - began < 20


def test_only_listed_parameters_are_sent(provider):
    provider.models = [listing("acme/small", supported_parameters=[], top_provider={"max_completion_tokens": 4096})]
    assert call(temperature=1, schema={"type": "object"}).parameters == {"max_tokens": 4096}
    assert provider.headers[0]["X-OpenRouter-Cache"] == "false" and "Authorization" not in provider.headers[0]


def test_parameters_that_a_server_rejects_are_changed_and_recorded(provider):
    provider.models = []
    provider.script.extend([error(400, param="max_tokens"), error(400, param="temperature")])
    assert call(temperature=1).parameters == {"max_completion_tokens": 32_000}


def test_unknown_prices_are_not_free(provider):
    provider.models = [listing("router", pricing={"prompt": "-1", "completion": "0.000002", "overrides": []})]
    router = asyncio.run(catalogue())["router"]
    assert (router.prompt_price, router.completion_price) == (None, Decimal("0.000002"))


KEYS = ["choices", "error", "message", "content", "usage", "cost", "code", "metadata", "finish_reason", "text"]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
)


@settings(derandomize=True, deadline=None, database=None)
@given(st.sampled_from([200, 400, 402, 503]), JSON)
def test_any_json_is_a_reply_or_a_named_failure(status, body):
    try:
        outcome = read_reply(status, json.dumps(body).encode())
    except (CallFailed, PassingFault) as failure:
        outcome = str(failure)
    assert isinstance(outcome, Reply) or "provider" in outcome
