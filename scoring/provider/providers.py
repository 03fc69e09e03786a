"""The OpenAI-compatible servers that the settings name. `lab::MODEL` is at `lab`, and a bare id at the default one."""

from dataclasses import dataclass, field
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from django.conf import settings

from scoring.hashing import digest
from scoring.provider.errors import ProviderBlocked

SEPARATOR = "::"
THIS_MACHINE = {"localhost", "host.docker.internal"}


@cache
def ip_of(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


@dataclass(frozen=True)
class Provider:
    """The default provider's name is empty. Without a deadline or a concurrency, the client chooses one."""

    name: str
    url: str = field(repr=False)
    key: str = field(default="", repr=False)
    deadline: int | None = None
    concurrency: int | None = None

    def __str__(self) -> str:
        return f"The provider {self.name}".rstrip()

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def on_this_machine(self) -> bool:
        if ip := ip_of(self.host):
            return ip.is_loopback or ip.is_unspecified
        return self.host in THIS_MACHINE

    @property
    def on_this_network(self) -> bool:
        if ip := ip_of(self.host):
            return ip.is_private
        return "." not in self.host or self.host.endswith((".local", ".lan", ".internal"))

    @property
    def fingerprint(self) -> str:
        """Tells servers apart, port and path included. Addresses can be guessed from it, so it is never published."""
        # Adding a forgotten /v1 mends an address, and names no other server.
        return digest(self.url.removesuffix("/v1").removesuffix("/api"))

    @property
    def url_setting(self) -> str:
        return "PELICAT_PROVIDERS" if self.name else "PELICAT_PROVIDER_URL"

    @property
    def key_setting(self) -> str:
        return self.setting("KEY") if self.name else "OPENROUTER_API_KEY"

    def setting(self, word: str) -> str:
        """The environment variable for this provider's DEADLINE or CONCURRENCY."""
        return f"PELICAT_{word}_{self.name}".rstrip("_").upper().replace("-", "_")


def providers() -> dict[str, Provider]:
    found = {name: Provider(name, **fields) for name, fields in settings.PROVIDERS.items()}
    if settings.PROVIDER_URL:
        found[""] = Provider("", settings.PROVIDER_URL, settings.PROVIDER_KEY, **settings.PROVIDER_LIMITS)
    return found


def split_model(model: str) -> tuple[str, str]:
    """The provider's name, and the id that it knows the model by."""
    name, separator, api_id = model.partition(SEPARATOR)
    return (name, api_id) if separator else ("", model)


def is_configured(*models: str) -> bool:
    """Whether any of them has a provider here."""
    return any(split_model(model)[0] in providers() for model in models)


def provider_of(model: str) -> Provider:
    name = split_model(model)[0]
    if provider := providers().get(name):
        return provider
    if name:
        raise ProviderBlocked(f"There is no provider named {name}. Add {name}=URL to PELICAT_PROVIDERS.")
    raise ProviderBlocked(
        f"No provider is configured for {model}. Set OPENROUTER_API_KEY, or PELICAT_PROVIDER_URL for another server."
    )


def published_name(*judges: str) -> str:
    """What engines and stored verdicts call these judges' providers. It holds no address."""
    host = urlsplit(settings.PROVIDER_URL or settings.OPENROUTER).hostname
    default = "openrouter" if host == "openrouter.ai" else f"custom-{digest(host)[:8]}"
    return ", ".join(sorted({split_model(judge)[0] or default for judge in judges}))
