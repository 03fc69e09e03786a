"""The fake provider with the habits of real servers, taken from their documentation and their users' reports."""

import json
import threading

from tests.support.provider import JUDGES, MODELS, FakeProvider, Raw, error, is_completion, listing


def cap_of(request):
    return request.get("max_tokens") or request["max_completion_tokens"]


def has_bounds(request):
    return '"maximum"' in json.dumps(request.get("response_format"))


def openai_error(message, param=None, status=400):
    return Raw(status, {"error": {"message": message, "type": "invalid_request_error", "param": param, "code": None}})


class OpenRouter(FakeProvider):
    """Routes to a seller that is dearer than the list says, unless the request sets a ceiling."""

    model, judge = "acme/small:nitro", "anthropic/claude"
    DEARER = 4.5

    def __init__(self):
        super().__init__()
        efforts = {"mandatory": True, "supported_efforts": ["low", "medium", "high"]}
        self.models += [listing(self.judge), listing("acme/thinker", reasoning=efforts)]
        self.billed = 0

    def objection(self, path, request):
        if request["model"] == self.judge and has_bounds(request):
            raw = '{"error":{"message":"For \'integer\' type, properties maximum, minimum are not supported"}}'
            return error(400, "Provider returned error", metadata={"raw": raw, "provider_name": "Anthropic"})
        return None

    def answer(self, request, headers):
        answer = super().answer(request, headers)
        if is_completion(answer):
            usage = answer.body["usage"]
            rate = 1 if "max_price" in request.get("provider", {}) else self.DEARER
            cost = rate * (usage["prompt_tokens"] + 2 * usage["completion_tokens"]) / 1e6
            answer = Raw(body={**answer.body, "usage": {**usage, "cost": cost}})
            with self.lock:
                self.billed += cost
        return answer


class Plain(FakeProvider):
    """Lists ids and nothing more, and reports tokens but no cost."""

    model, judge = MODELS[0], JUDGES[0]

    def __init__(self):
        super().__init__()
        self.models = [self.listed(model) for model in (self.model, self.judge)]

    def listed(self, model):
        return {"id": model, "object": "model", "created": 1_790_000_000}

    def answer(self, request, headers):
        answer = super().answer(request, headers)
        if is_completion(answer):
            return Raw(body={**answer.body, "usage": {"prompt_tokens": 100, "completion_tokens": 50}})
        return answer


class OpenAI(Plain):
    model, judge = "gpt-small", "gpt-large"

    def objection(self, path, request):
        if "provider" in request:
            return openai_error("Unknown parameter: 'provider'.", "provider")
        if "max_tokens" in request:
            return openai_error("Unsupported parameter: use 'max_completion_tokens' instead.", "max_tokens")
        if cap_of(request) > 16_384:
            words = f"max_tokens is too large: {cap_of(request)}. This model supports at most 16384 completion tokens."
            return openai_error(words, "max_tokens")
        if request.get("stream"):
            return openai_error("Your organization must be verified to stream this model.", "stream")
        if "stream_options" in request:
            return openai_error("Only allowed when 'stream' is enabled.", "stream_options")
        return None


class Anthropic(Plain):
    model, judge = "claude-small", "claude-large"

    def catalogue(self, path, headers):
        return Raw(401, {"type": "error", "error": {"type": "authentication_error", "message": "Invalid bearer token"}})

    def objection(self, path, request):
        if has_bounds(request):
            return openai_error("For 'integer' type, properties maximum, minimum are not supported")
        if cap_of(request) > 64_000:
            return openai_error(f"max_tokens: {cap_of(request)} > 64000, which is the maximum allowed")
        return None


class Gemini(Plain):
    model, judge = "gemini-small", "gemini-large"

    def listed(self, model):
        return super().listed(f"models/{model}")

    def answer(self, request, headers):
        answer = super().answer(request, headers)
        return answer if answer.status == 200 else Raw(answer.status, [answer.body])


class VLLM(Plain):
    CONTEXT = 8192

    def listed(self, model):
        return {**super().listed(model), "owned_by": "vllm", "max_model_len": self.CONTEXT}

    def objection(self, path, request):
        if cap_of(request) + 100 <= self.CONTEXT:
            return None
        words = f"This model's maximum context length is {self.CONTEXT} tokens. However, you requested more."
        return Raw(400, {"object": "error", "message": words, "type": "BadRequestError", "param": None, "code": 400})

    def answer(self, request, headers):
        answer = super().answer(request, headers)
        return answer if answer.status == 200 else Raw(answer.status, {"object": "error", **answer.body["error"]})


class Queueing(Plain):
    """Serves a few calls at a time, and keeps the rest waiting."""

    SLOTS = 1

    def __init__(self):
        super().__init__()
        self.slots = threading.Semaphore(self.SLOTS)
        self.queued = 0

    def answer(self, request, headers):
        if not self.slots.acquire(blocking=False):
            self.queued += 1
            self.slots.acquire()
        try:
            return super().answer(request, headers)
        finally:
            self.slots.release()


class Ollama(Queueing):
    model, judge = "llama", "llava"

    def listed(self, model):
        return {**super().listed(f"{model}:latest"), "owned_by": "library"}


class LMStudio(Queueing):
    SLOTS = 4

    def objection(self, path, request):
        if not path.startswith("/v1/"):
            return Raw(body={"error": f"Unexpected endpoint or method. (POST {path}). Returning 200 anyway"})
        return None

    def catalogue(self, path, headers):
        return self.objection(path, None) or super().catalogue(path, headers)


PROFILES = [OpenRouter, OpenAI, Anthropic, Gemini, VLLM, Ollama, LMStudio]
