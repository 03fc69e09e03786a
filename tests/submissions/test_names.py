import random

import pytest

from submissions.names import KEY_LENGTH, model_key

SPELLINGS = [
    ["GPT-5", "gpt5", "openai/gpt-5", "OpenAI: GPT-5", "openrouter/openai/gpt_5", "\uff27\uff30\uff34\u20115"],
    ["gpt-5.1", "GPT 5-1"],
    ["gpt-51"],
    ["gpt-5/high", "GPT-5: high", "gpt-5 (high)", "openai/gpt-5@high"],
    ["Claude 3.5 Sonnet", "anthropic/claude-3-5-sonnet"],
    ["Command R+", "cohere/command-r-plus"],
    ["Command R"],
    ["qwen3:8b", "Qwen3 8B"],
    ["通义千问 3", "通义千问3"],
    ["🦆"],
    [""],
]


@pytest.mark.parametrize("names", SPELLINGS, ids=lambda names: names[0])
def test_spellings_of_one_model_share_a_key(names):
    assert len({model_key(name) for name in names}) == 1


def test_different_models_keep_different_keys():
    assert len({model_key(names[0]) for names in SPELLINGS}) == len(SPELLINGS)


def test_any_name_has_a_key_that_fits_its_column():
    rng = random.Random(1)
    for _ in range(500):
        name = "".join(rng.choices("aZ5/:+-. \ufdfa", k=rng.randint(1, 80))).strip() or "a"
        assert 0 < len(model_key(name)) <= KEY_LENGTH
