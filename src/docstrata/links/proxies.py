"""The way to a URL through the proxy that the environment names, with private addresses kept out of reach."""

import asyncio
import socket
from typing import Any
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

from yarl import URL

from docstrata.links import reach


class Proxies:
    def __init__(self, allow_private: bool) -> None:
        self._allow_private = allow_private
        self._variables = getproxies_environment()
        # For plain http a proxy looks the name up itself, so nobody here could vouch for the address.
        schemes = ("http", "https") if allow_private else ("https",)
        self._by_scheme = {scheme: _parse(self._variables.get(scheme, "")) for scheme in schemes}

    def proxy_for(self, target: URL) -> URL | None:
        host = target.raw_host or ""
        if reach.looks_private(host) or proxy_bypass_environment(f"{host}:{target.port}", self._variables):
            return None
        return self._by_scheme.get(target.scheme)

    async def request_for(self, target: URL, headers: dict[str, str]) -> dict[str, Any]:
        """Return aiohttp's arguments. Unless private addresses are allowed, they name a vetted address."""
        if self._allow_private:
            return {"url": target, "headers": headers}
        loop = asyncio.get_running_loop()
        found = await loop.getaddrinfo(target.raw_host, target.port, type=socket.SOCK_STREAM)
        # Not every proxy has IPv6.
        addresses = [str(info[4][0]) for info in sorted(found, key=lambda info: info[0] != socket.AF_INET)]
        address = next(filter(reach.is_public, addresses), None)
        if address is None:
            raise reach.PrivateAddress
        return {
            "url": target.with_host(address),
            "headers": headers | {"Host": target.host_port_subcomponent},
            "server_hostname": (target.raw_host or "").rstrip("."),
        }


def _parse(value: str) -> URL | None:
    """Read a proxy's URL. One that aiohttp cannot use, such as a SOCKS proxy, gives None."""
    try:
        proxy = URL(value if "://" in value else f"http://{value}")
    except ValueError:
        return None
    return proxy if proxy.scheme in ("http", "https") and proxy.raw_host else None
