"""Who makes a model, by the names that OpenRouter gives makers."""

import re

from scoring.provider.providers import split_model

# Collected drawings and local servers name a model without its maker.
FAMILIES = {
    "claude": "anthropic",
    "deepseek": "deepseek",
    "doubao": "bytedance",
    "gemini": "google",
    "gemma": "google",
    "glm": "z-ai",
    "gpt": "openai",
    "grok": "x-ai",
    "kimi": "moonshotai",
    "llama": "meta-llama",
    "mimo": "xiaomi",
    "minimax": "minimax",
    "mistral": "mistralai",
    "qwen": "qwen",
}


def maker_of(model: str) -> str:
    """Empty if the id does not say. It may begin with a provider, as `lab::` does."""
    model = split_model(model)[1].casefold()
    maker, slash, _ = model.partition("/")
    return maker if slash else FAMILIES.get(re.split("[^a-z]", model)[0], "")
