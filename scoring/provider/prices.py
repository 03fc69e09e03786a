"""Prices, and how an operator writes them. The settings import this, so it needs no Django."""

import re
from typing import NamedTuple

MILLION = 1_000_000
NUMBER = r"\$?(\d{1,6}(?:\.\d*)?|\.\d+)"
ONE_PRICE = re.compile(rf"[\s,;]*([^\s,;=]+)\s*=\s*{NUMBER}\s*,\s*{NUMBER}(?:[\s,;]+|$)")


class Price(NamedTuple):
    """USD per million tokens, and per image or request."""

    prompt: float
    completion: float
    image: float = 0
    request: float = 0

    def of(self, prompt_tokens: float, completion_tokens: float, images: int) -> float:
        tokens = (prompt_tokens * self.prompt + completion_tokens * self.completion) / MILLION
        return tokens + images * self.image + self.request


def parse_prices(text: str) -> dict[str, tuple[float, float]]:
    """Any number of `MODEL=IN,OUT`. Raises ValueError."""
    prices, position, text = {}, 0, text.strip()
    while position < len(text):
        if not (found := ONE_PRICE.match(text, position)):
            raise ValueError("Write a price as MODEL=IN,OUT in USD per million tokens, such as gpt-5=1.25,10.")
        prices[found[1]] = float(found[2]), float(found[3])
        position = found.end()
    return prices


def dollars(amount: float) -> str:
    return f"${amount:,.4f}" if 0.00005 <= amount < 0.01 else f"${max(amount, 0):,.2f}"
