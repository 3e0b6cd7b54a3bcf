"""Telling apart people who have not signed in."""

from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network


def network_of(address: str) -> str:
    """One IPv6 customer has a whole /64 to choose from."""
    if ":" not in address:
        return address
    with suppress(ValueError):
        parsed = IPv6Address(address)
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address
