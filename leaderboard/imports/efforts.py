"""One spelling for each reasoning effort, so that `High` and `high` are one contestant."""

import re

SYNONYMS = {"default": "", "med": "medium", "extrahigh": "xhigh", "maximum": "max"}


def normal_effort(text: str) -> str:
    """Harnesses have efforts of their own, such as `ultra`, so an unknown word is kept."""
    word = re.sub(r"[\s_@-]", "", text.lower())
    return SYNONYMS.get(word, word)
