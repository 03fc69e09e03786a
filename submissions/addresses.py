"""Telling visitors apart without keeping their addresses."""

import hmac
import ipaddress
import secrets
from functools import cache

from django.conf import settings
from django.http import HttpRequest
from python_ipware import IpWare

from submissions.models import Salt


@cache
def salt() -> bytes:
    return Salt.objects.get_or_create(pk=1, defaults={"value": secrets.token_hex(32)})[0].value.encode()


def network_of(request: HttpRequest) -> str:
    """The visitor's IPv4 address or IPv6 /64. Only entries that our own proxies appended are believed."""
    address = None
    if settings.TRUSTED_PROXIES:
        # The nearest proxy is our peer, and so is not in the header.
        forwarded = IpWare(precedence=("HTTP_X_FORWARDED_FOR",), proxy_count=settings.TRUSTED_PROXIES - 1)
        address, _ = forwarded.get_client_ip(request.META)
    if not address:
        address, _ = IpWare(precedence=("REMOTE_ADDR",)).get_client_ip(request.META)
    if isinstance(address, ipaddress.IPv6Address):
        return str(ipaddress.IPv6Network((int(address), 64), strict=False))
    return str(address or "unknown")


def address_hash(request: HttpRequest) -> str:
    return hmac.new(salt(), network_of(request).encode(), "sha256").hexdigest()[:32]
