"""Reading the providers' settings. Each named provider has variables of its own, such as PELICAT_KEY_LAB."""

from typing import Any

from config import environment as parse
from scoring.provider.prices import parse_prices

NAME = parse.matching("[a-z][a-z0-9_-]{0,29}")


def addresses(text: str) -> dict[str, str]:
    pairs = [entry.split("=", 1) for entry in text.split(",") if entry.strip()]
    found = {NAME(name.strip().lower()): parse.url(url.strip()) for name, url in pairs}
    # Two names that share a variable would share a key.
    if len({suffix_of(name) for name in found}) < len(pairs):
        raise ValueError
    return found


def suffix_of(name: str) -> str:
    return f"_{name}".upper().replace("-", "_")


def read_key(env: parse.Environment, variable: str) -> str:
    return env.read(variable, parse.matching("[!-~]+"), "", "A key is ASCII, with no spaces.")


def read_limits(env: parse.Environment, suffix: str = "") -> dict[str, int | None]:
    return {
        "deadline": env.read(f"PELICAT_DEADLINE{suffix}", parse.positive, None, "Give a number of seconds."),
        "concurrency": env.read(f"PELICAT_CONCURRENCY{suffix}", parse.positive, None, "Give a number of calls."),
    }


def read_providers(env: parse.Environment) -> dict[str, dict[str, Any]]:
    hint = "Give NAME=URL for each, with commas between them, such as lab=http://127.0.0.1:8080/v1."
    return {
        name: {"url": url, "key": read_key(env, f"PELICAT_KEY{suffix_of(name)}"), **read_limits(env, suffix_of(name))}
        for name, url in env.read("PELICAT_PROVIDERS", addresses, dict[str, str](), hint).items()
    }


def read_prices(env: parse.Environment) -> dict[str, tuple[float, float]]:
    return env.read("PELICAT_PRICES", parse_prices, {}, "Give MODEL=IN,OUT in USD per million tokens, for each model.")


def usd(text: str) -> float:
    return float(parse.matching(r"\d+(\.\d+)?")(text.removeprefix("$")))


def check_judges(env: parse.Environment, judges: list[str], providers: dict[str, Any]) -> None:
    """A slip in a provider's name must not pass for having no provider, which would choose another judge."""
    for judge in dict.fromkeys(judges):
        name, separator, _ = judge.partition("::")
        if separator and name not in providers:
            env.problems.append(f"The judge {judge} is at a provider that PELICAT_PROVIDERS does not name.")
