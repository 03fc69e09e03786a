"""The environment variables that settings come from. A field's description is the hint for a wrong value."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    DirectoryPath,
    Field,
    HttpUrl,
    TypeAdapter,
    ValidationError,
)

from scoring.provider.prices import parse_prices

Model = TypeVar("Model", bound=BaseModel)

OPENROUTER = "https://openrouter.ai/api/v1"
OWN_JUDGES = {"builtin", "mock"}


def base_url(text: str) -> str:
    url = HttpUrl(text)
    if url.query or url.fragment:
        raise ValueError
    return text.rstrip("/")


def panel_of(text: str) -> list[str]:
    judges = text.replace(",", " ").split()
    if len(judges) == 1 and judges[0] in OWN_JUDGES:
        return judges
    if len(judges) != 3 or len(set(judges) - OWN_JUDGES) != 3:
        raise ValueError
    return judges


def suffix_of(provider: str) -> str:
    return f"_{provider}".upper().replace("-", "_")


def named_urls(text: str) -> dict[str, str]:
    pairs = [entry.split("=", 1) for entry in text.split(",") if entry.strip()]
    urls = {name.strip().lower(): url.strip() for name, url in pairs}
    # Two names that share a variable would share a key.
    if len({suffix_of(name) for name in urls}) < len(pairs):
        raise ValueError
    return urls


def variable(default: Any, hint: str, **rules: Any) -> Any:
    return Field(default, description=hint, **rules)


BaseUrl = Annotated[str, AfterValidator(base_url)]
Origin = Annotated[
    str,
    Field(pattern=r"^(https://[^/@]+|http://(localhost|127\.0\.0\.1)(:\d+)?)$"),
    BeforeValidator(lambda text: base_url(text).lower()),
]
Rate = Annotated[str, Field(pattern=r"^\d+/([1-9]\d*)?[smhd]$")]
Folders = Annotated[list[DirectoryPath], BeforeValidator(lambda text: text.split(os.pathsep))]
ProviderName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_-]{0,29}$")]
Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False), BeforeValidator(lambda text: text.removeprefix("$"))]


class ProviderLimits(BaseModel):
    PELICAT_DEADLINE: int | None = variable(None, "Give a number of seconds.", gt=0)
    PELICAT_CONCURRENCY: int | None = variable(None, "Give a number of calls.", gt=0)

    @property
    def limits(self) -> dict[str, int | None]:
        return {"deadline": self.PELICAT_DEADLINE, "concurrency": self.PELICAT_CONCURRENCY}


class NamedProvider(ProviderLimits):
    """Each of PELICAT_PROVIDERS has these with its name at the end, such as PELICAT_KEY_LAB."""

    PELICAT_KEY: str = variable("", "A key is ASCII, with no spaces.", pattern=r"^[!-~]+$")


class Local(ProviderLimits):
    PELICAT_ENV: Literal["local", "production"] = variable("local", "Use local or production.")
    PELICAT_DEBUG: bool = variable(False, "Use true or false.")
    PELICAT_URL: Origin = variable("", "Give the public HTTPS origin, such as https://pelicat.example.")
    SECRET_KEY: str = ""
    PELICAT_TRUSTED_PROXIES: int = variable(0, "Give the number of proxies in front of the site.", ge=0)

    PELICAT_DATA: Path = user_data_path("pelicat")
    DATABASE_URL: str = variable(
        "", "Use postgres://user:password@host/name.", pattern=r"^(postgres|postgresql|sqlite)://."
    )
    REDIS_URL: str = variable("", "Use redis://host:6379/0.", pattern=r"^(rediss?|unix)://.")
    PELICAT_BUCKET: str = variable("", "Give the bucket's name alone.", pattern=r"^[a-z0-9][a-z0-9.-]{2,62}$")

    PELICAT_PROVIDER_URL: BaseUrl = variable(OPENROUTER, f"Give a base URL, such as {OPENROUTER}.")
    OPENROUTER_API_KEY: str = variable("", "A key is ASCII, with no spaces.", pattern=r"^[!-~]+$")
    PELICAT_PROVIDERS: Annotated[dict[ProviderName, BaseUrl], BeforeValidator(named_urls)] = variable(
        {}, "Give NAME=URL for each, with commas between them, such as lab=http://127.0.0.1:8080/v1."
    )
    PELICAT_PRICES: Annotated[dict[str, tuple[float, float]], BeforeValidator(parse_prices)] = variable(
        {}, "Give MODEL=IN,OUT in USD per million tokens, for each model."
    )

    PELICAT_JUDGE: str = variable("google/gemini-3.5-flash", "Give one model id, or builtin.", pattern=r"^\S{1,200}$")
    PELICAT_JUDGE_RUNS: int | None = variable(None, "Use 1 or 2.", ge=1, le=2)
    PELICAT_PANEL: Annotated[list[str], BeforeValidator(panel_of)] = variable(
        ["google/gemini-3.5-flash", "x-ai/grok-4.3", "qwen/qwen3-vl-235b-a22b-instruct"],
        "Give three different model ids, separated by commas, or builtin alone.",
    )
    PELICAT_SUITES: Folders = variable([], "Name folders that exist.")

    PELICAT_UPLOAD_RATE: Rate = variable("30/h", "Give a rate such as 30/h or 5/10m.")
    PELICAT_API_RATE: Rate = variable("6000/m", "Give a rate such as 6000/m or 100/s.")
    PELICAT_EXPORT_RATE: Rate = variable("60/h", "Give a rate such as 60/h.")
    PELICAT_DAILY_UPLOADS: int = variable(300, "Give a whole number.", ge=0)
    PELICAT_DAILY_BUDGET: Dollars = variable(10.0, "Give an amount of US dollars, such as 2.50.")
    PELICAT_REVIEW_UPLOADS: bool = variable(False, "Use true or false.")


class Production(Local):
    PELICAT_DEBUG: Annotated[Literal[False], BeforeValidator(TypeAdapter(bool).validate_python)] = variable(
        False, "Debug pages show settings and code, so production refuses them."
    )
    PELICAT_URL: Origin = variable(..., "Give the public HTTPS origin, such as https://pelicat.example.")
    SECRET_KEY: str = variable(
        ..., "Give 50 or more random characters, such as the output of: openssl rand -hex 32", min_length=50
    )
    PELICAT_TRUSTED_PROXIES: int = variable(..., "Give the number of proxies in front of the site.", ge=0)


class Trial(Production):
    PELICAT_TRUSTED_PROXIES: int = variable(0, "Give the number of proxies in front of the site.", ge=0)


def cannot_start(*problems: str) -> SystemExit:
    return SystemExit("\n  ".join(["Pelicat cannot start:", *problems]))


def given_variables() -> dict[str, str]:
    """An empty variable counts as unset."""
    return {name: value.strip() for name, value in os.environ.items() if value.strip()}


def read(model: type[Model], suffix: str = "") -> Model:
    """Fill each field from the variable of its name and the suffix. If any is wrong, stop and name them all."""
    given = given_variables()
    values = {field: given[field + suffix] for field in model.model_fields if field + suffix in given}
    try:
        return model.model_validate(values)
    except ValidationError as error:
        problems = {}
        for problem in error.errors():
            field = str(problem["loc"][0])
            # The value is left out of the message, since it may hold a password.
            fault = "is not valid" if field in values else "is not set"
            problems[field] = f"{field}{suffix} {fault}. {model.model_fields[field].description}"
        raise cannot_start(*problems.values()) from None


def read_environment() -> Local:
    if given_variables().get("PELICAT_ENV") != "production":
        return read(Local)
    # Plain HTTP is allowed on localhost only, so it is a trial, with no proxy in front.
    env = read(Trial if given_variables().get("PELICAT_URL", "").startswith("http://") else Production)
    if "mock" in [env.PELICAT_JUDGE, *env.PELICAT_PANEL]:
        raise cannot_start("Production has no mock judge. Give PELICAT_JUDGE and PELICAT_PANEL models, or builtin.")
    return env


def read_providers(env: Local) -> dict[str, dict[str, Any]]:
    # A slip in a provider's name must not pass for having no provider, which would choose another judge.
    for judge in env.PELICAT_JUDGE, *env.PELICAT_PANEL:
        name, separator, _ = judge.partition("::")
        if separator and name not in env.PELICAT_PROVIDERS:
            raise cannot_start(f"The judge {judge} is at a provider that PELICAT_PROVIDERS does not name.")
    providers = {}
    for name, url in env.PELICAT_PROVIDERS.items():
        own = read(NamedProvider, suffix_of(name))
        providers[name] = {"url": url, "key": own.PELICAT_KEY, **own.limits}
    return providers
