"""The model names that uploaders type. They are never verified, and never make a contestant."""

import re
import unicodedata

KEY_LENGTH = 120

# `openai/` or `OpenAI: `. With a digit it is more likely the model itself, as in `gpt-5/high`.
MAKER = re.compile(r"^(?:[^\d\s/]+/(?=\w))+|^[^\d:]+: (?=\w)")
BETWEEN_DIGITS = re.compile(r"(?<=\d) +(?=\d)")


def model_key(name: str) -> str:
    """What the spellings of one name share: `GPT-5`, `gpt5` and `openai/gpt-5` all give `gpt5`."""
    name = unicodedata.normalize("NFKC", name).casefold().strip()
    name = MAKER.sub("", name).replace("+", "plus")
    words = re.sub(r"[\W_]", " ", name)
    # 3.5 and 3-5 are one version, and 35 is another.
    key = BETWEEN_DIGITS.sub(".", words).replace(" ", "")
    return (key or name)[:KEY_LENGTH]
