"""Whom a failed sign-in, or a public request, counts against."""

from ipaddress import IPv6Address, ip_address, ip_network

from django.http import HttpRequest

_UNKNOWN = "::"


def client_address(request: HttpRequest) -> str:
    return subscriber(request.META.get("REMOTE_ADDR", ""))


def subscriber(host: str) -> str:
    """Behind a proxy that it trusts, uvicorn gives the forwarded address as the host, unchecked."""
    try:
        address = ip_address(host)
    except ValueError:
        return _UNKNOWN
    if isinstance(address, IPv6Address):
        # One subscriber has a whole /64 to choose from.
        return str(address.ipv4_mapped or ip_network((address.packed, 64), strict=False)[0])
    return str(address)
