"""Which hosts a link check may contact. Pages come from strangers, and CI runs inside a private network."""

import ipaddress

_PRIVATE_NAMES = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".svc", ".home.arpa")
_EXAMPLE_NAMES = (".example", ".example.com", ".example.net", ".example.org")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class PrivateAddress(PermissionError):
    """Raised in place of a connection."""


def is_public(address: str) -> bool:
    """Tell whether an IP address is on the internet at large. Odd spellings, such as `127.1`, do not."""
    try:
        ip = ipaddress.ip_address(address)
    except ValueError:
        return False
    if isinstance(ip, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else None
        if inner := ip.ipv4_mapped or ip.sixtofour or translated:
            return is_public(str(inner))
        if ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def is_literal(host: str) -> bool:
    return ":" in host or host.rstrip(".").rpartition(".")[2].isdigit()


def looks_private(host: str) -> bool:
    """Tell without a look-up whether a host is private. Other names are judged by their addresses."""
    host = host.rstrip(".")
    return not is_public(host) if is_literal(host) else "." not in host or host.endswith(_PRIVATE_NAMES)


def is_example(host: str) -> bool:
    """Tell whether a name is reserved for examples in documentation."""
    return f".{host}".endswith(_EXAMPLE_NAMES)
