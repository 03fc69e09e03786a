"""Telling visitors apart without keeping their addresses."""

import hmac
import ipaddress
import secrets
from functools import cache

from django.conf import settings
from django.http import HttpRequest

from submissions.models import Salt


@cache
def salt() -> bytes:
    return Salt.objects.get_or_create(pk=1, defaults={"value": secrets.token_hex(32)})[0].value.encode()


def network_of(request: HttpRequest) -> str:
    """The visitor's IPv4 address or IPv6 /64. Only entries that our own proxies appended are believed."""
    hops = [*filter(None, request.headers.get("X-Forwarded-For", "").split(",")), request.META.get("REMOTE_ADDR", "")]
    hop = hops[-1 - settings.TRUSTED_PROXIES if len(hops) > settings.TRUSTED_PROXIES else -1].strip()
    # Some proxies add the port.
    host = hop[1:].partition("]")[0] if hop.startswith("[") else hop.partition(":")[0] if hop.count(":") == 1 else hop
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return "unknown"
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return str(address)


def address_hash(request: HttpRequest) -> str:
    return hmac.new(salt(), network_of(request).encode(), "sha256").hexdigest()[:32]
