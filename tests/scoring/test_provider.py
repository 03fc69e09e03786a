import asyncio
import json
import random
import time
import urllib.request
from datetime import date

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.provider import transport
from scoring.provider.catalogue import listing_of
from scoring.provider.client import ask
from scoring.provider.errors import (
    CallFailed,
    ContentFiltered,
    ModelUnavailable,
    PassingFault,
    ProviderBlocked,
    ProviderError,
    RequestRejected,
)
from scoring.provider.prices import Price, parse_prices
from scoring.provider.providers import Provider, published_name
from scoring.provider.questions import Question
from scoring.provider.replies import Reply, read_reply
from scoring.provider.streams import Stream
from tests.support.provider import DONE, HANG_UP, Events, FakeProvider, Raw, completion, delta, error, listing


def call(model="acme/small", **fields):
    return asyncio.run(ask(Question(model, "System.", "Prompt.", **fields)))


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
        *[(error(status), RequestRejected) for status in (400, 422)],
        *[(error(status), ModelUnavailable) for status in (403, 404)],
        (error(413), CallFailed),
        (error(403, "Your input was flagged", metadata={"reasons": ["violence"]}), ContentFiltered),
        (error(403, "Key limit exceeded (total limit)"), ProviderBlocked),
        (error(403, "Budget limit exceeded (monthly limit)"), ProviderBlocked),
        (error(400, "Your credit balance is too low to access the Anthropic API."), ProviderBlocked),
        (Raw(400, [{"error": {"code": 400, "message": "API key not valid."}}]), ProviderBlocked),
        (Raw(404, b"404 page not found"), ProviderBlocked),
        (Raw(404, {"detail": "Not Found"}), ProviderBlocked),
        (Raw(308, b"", {"Location": "/elsewhere"}), ProviderBlocked),
        (Events([delta(content="<svg")]), PassingFault),
        (Events([delta(content="<svg"), {"error": {"code": 502}}, DONE]), PassingFault),
        (error(401), ProviderBlocked),
        (error(402), ProviderBlocked),
        (error(403, metadata={"limit_source": "key"}), ProviderBlocked),
        (error(429, code="insufficient_quota"), ProviderBlocked),
        (error(402, headers={"Retry-After": 2}), PassingFault),
        (error(404, availability={"retryable": True}), PassingFault),
        (Raw(body={"error": {"code": 502}}), PassingFault),
        (Raw(body={"choices": [{"finish_reason": "error", "message": {"content": "<svg"}}]}), PassingFault),
        (Raw(body=b" \n "), PassingFault),
        (Raw(body=b'{"choices": [{"mess'), PassingFault),
        (Raw(body=b"<html>Welcome</html>"), ProviderBlocked),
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
    assert asyncio.run(listing_of("router")).price is None


def test_the_price_is_that_of_the_dearest_hour(provider):
    overrides = [
        {"utc_start": 30, "utc_end": 1630, "completion": "0.000004"},
        {"min_prompt_tokens": 200_000, "prompt": "0.00009"},
    ]
    pricing = {"prompt": "0.00000028", "completion": "0.000002", "overrides": overrides}
    provider.models = [listing("acme/small", pricing=pricing, created=1_750_000_000)]
    found = asyncio.run(listing_of("acme/small"))
    assert (found.price, found.released) == (Price(0.28, 4), date(2025, 6, 15))
    call()
    assert provider.requests[0]["provider"] == {"max_price": {"prompt": 0.28, "completion": 4}}


def test_a_slow_stream_outlasts_the_deadline_while_it_writes(provider):
    thinking = [part for _ in range(12) for part in (delta(reasoning="Hm."), 0.25)]
    provider.script.append(Events([*thinking, delta("stop", content="Done."), DONE]))
    assert call(seconds=2).text == "Done."


@pytest.mark.parametrize("rest", [[30], [b": processing\n\n", 0.1] * 300], ids=["silence", "keep-alives"])
def test_a_stream_that_stops_writing_is_given_up(provider, monkeypatch, rest):
    monkeypatch.setattr(transport, "SILENCE_SECONDS", 0.5)
    provider.script.append(Events([delta(content="<svg"), *rest]))
    with pytest.raises(PassingFault, match="stopped answering") as raised:
        call(seconds=600 if rest == [30] else 1)
    assert raised.value.lost


def test_a_stream_reads_the_same_however_it_is_cut():
    rng = random.Random(1)
    for _ in range(100):
        pieces = ["".join(rng.choices("a é\u2028\n🦩:", k=rng.randrange(6))) for _ in range(8)]
        chunks = [*(delta(content=piece) for piece in pieces), delta("stop"), {"choices": [], "usage": {"cost": 2}}]
        gap = rng.choice(["\n\n", "\r\n\r\n"])
        data = "".join(f"data: {json.dumps(chunk, ensure_ascii=False)}{gap}" for chunk in chunks).encode()
        stream, size = Stream(), rng.randint(1, 90)
        for start in range(0, len(data), size):
            stream.feed(data[start : start + size])
        assert stream.whole()["choices"][0]["message"]["content"] == "".join(pieces)
        assert stream.complete and stream.whole()["usage"] == {"cost": 2}


def test_prices_read_the_same_however_they_are_typed():
    rng = random.Random(2)
    for _ in range(100):
        prices = {f"lab::m/{n}:x": (rng.randrange(999) / 100, float(rng.randrange(80))) for n in range(3)}
        gap, sign = rng.choice([",", " ", ", ", "\r\n", ";"]), rng.choice(["", "$"])
        assert parse_prices(gap.join(f"{name}={sign}{a:g},{sign}{b:g}" for name, (a, b) in prices.items())) == prices
    for wrong in "m=1", "m=-1,2", "m=nan,1", "=1,2", "m=1,2,3", "m=1,5,2,5":
        with pytest.raises(ValueError, match="MODEL=IN,OUT"):
            parse_prices(wrong)


def test_each_provider_gets_its_own_key_deadline_and_limit(provider, settings):
    async def six_at_once():
        await asyncio.gather(*(ask(Question("lab::acme/small", "", "Hello.")) for _ in range(6)))

    with FakeProvider() as lab:
        settings.PROVIDER_KEY, lab.delay = "cloud-key", 0.1
        settings.PROVIDERS = {
            "lab": {"url": lab.url, "key": "lab-key", "concurrency": 2},
            "open": {"url": lab.url, "deadline": 1},
        }
        call()
        asyncio.run(six_at_once())
        assert lab.peak_in_flight <= 2
        lab.script.append(Raw(drip_seconds=30))
        with pytest.raises(PassingFault, match="1 s; PELICAT_DEADLINE_OPEN"):
            call("open::acme/small")
    assert [headers["Authorization"] for headers in provider.headers] == ["Bearer cloud-key"]
    assert [headers.get("Authorization") for headers in lab.headers] == ["Bearer lab-key"] * 6 + [None]
    assert {request["model"] for request in lab.requests} == {"acme/small"}


def test_published_names_stay_as_they_were_released(settings):
    settings.PROVIDER_URL = "https://openrouter.ai/api/v1"
    assert published_name("a/b", "c/d") == "openrouter"
    settings.PROVIDER_URL = "http://127.0.0.1:8080/v1"
    assert (published_name("a/b"), published_name("lab::a/b")) == ("custom-88270499", "lab")


def test_proxies_come_from_the_environment_and_never_from_the_system(provider, monkeypatch):
    """On macOS, the system's lookup crashes a forked worker."""
    for module in urllib.request, httpx._utils:
        monkeypatch.setattr(module, "getproxies", lambda: pytest.fail("The system was asked."))
    for name, value in {"https_proxy": "proxy.test:3128", "http_proxy": "proxy.test", "no_proxy": ".lab.test"}.items():
        monkeypatch.setenv(name, value)
    assert transport.proxy_for(Provider("", "https://models.test/v1")) == "http://proxy.test:3128"
    assert transport.proxy_for(Provider("", "https://gpu.lab.test/v1")) is None
    assert call().text


KEYS = ["choices", "error", "message", "content", "usage", "cost", "code", "metadata", "finish_reason", "text"]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
)


@settings(derandomize=True, deadline=None, database=None)
@given(st.sampled_from([200, 400, 402, 503]), JSON)
def test_any_json_is_a_reply_or_a_named_failure(status, body):
    try:
        outcome = read_reply(
            Provider("", ""), "m", transport.RawResponse(status, body if isinstance(body, dict) else None)
        )
    except ProviderError as failure:
        outcome = str(failure)
    assert isinstance(outcome, Reply) or "provider" in outcome
