"""One polite, guarded GET request."""

import asyncio
import os
import re
import socket
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from urllib.parse import quote, urljoin

import aiohttp
from selectolax.lexbor import LexborHTMLParser
from yarl import URL

from docstrata import __version__
from docstrata.links import reach
from docstrata.links.addresses import Address, host_of
from docstrata.links.hosts import Host, retry_after
from docstrata.links.options import LinkOptions
from docstrata.links.proxies import Proxies
from docstrata.links.verdicts import REDIRECTS, Event, Reply, event_of_status

BODY_BYTES = 5_000_000
NO_SUCH_HOST = "no such host"

CONNECTIONS = 100
_HEADER_BYTES = 65_536
_HEADERS = {"User-Agent": f"docstrata/{__version__} (link check)", "Accept": "text/html,*/*;q=0.8"}
_UNKNOWN_NAME = (socket.EAI_NONAME, getattr(socket, "EAI_NODATA", socket.EAI_NONAME))
_SENT_AS_WRITTEN = "%/!$&()*+,:;=@[]|"
_LEAST_STATIC_TEXT = 200
"""A page with scripts and less text than this is drawn in the browser."""


class Client:
    def __init__(
        self,
        direct: aiohttp.ClientSession,
        proxied: aiohttp.ClientSession,
        options: LinkOptions,
        allow_private: bool,
    ) -> None:
        self._direct, self._proxied = direct, proxied
        self._options, self._allow_private, self._proxies = options, allow_private, Proxies(allow_private)
        self._hosts: dict[str, Host] = {}
        self._connections = asyncio.Semaphore(CONNECTIONS)

    async def get(self, url: str) -> Reply:
        try:
            target = _as_a_browser_asks(url)
            if target.scheme not in ("http", "https") or not target.raw_host:
                return Reply(url, "refused", f"it leads to {url}, which is no web address")
        except ValueError:
            return Reply(url, "refused", f"it leads to the malformed URL {url}")
        is_private = reach.looks_private(target.raw_host)
        if is_private and not self._allow_private:
            return Reply(url, "private", "a private address")
        name = host_of(url)
        host = self._hosts.setdefault(name, Host(self._options.of_host(name), self._options.max_wait))
        # Anybody can write `http://` before a host for which the settings hold a token.
        headers = host.options.headers if target.scheme == "https" or is_private else {}
        proxy = self._proxies.proxy_for(target)
        async with host.turn(), self._connections:
            if host.given_up:
                return Reply(url, "refused", host.given_up)
            try:
                async with await self._send(target, headers, proxy) as response:
                    host.record(timed_out=False)
                    wait = retry_after(response.headers.get("Retry-After", ""))
                    if response.status == 429 or (response.status == 503 and wait is not None):
                        host.pause(self._options.retry_delay if wait is None else wait)
                    return await _read(url, response)
            except TimeoutError:
                host.record(timed_out=True)
                return Reply(url, "busy", f"no answer within {self._options.timeout:g} s")
            except (aiohttp.ClientError, OSError, ValueError) as error:
                return _failed_by_proxy(url, error) if proxy else _failed(url, error)

    async def _send(
        self, target: URL, headers: Mapping[str, str], proxy: URL | None
    ) -> aiohttp.ClientResponse:
        if not proxy:
            return await self._direct.get(target, headers=headers, allow_redirects=False)
        async with asyncio.timeout(self._options.timeout):
            request = await self._proxies.request_for(target, dict(headers))
        return await self._proxied.get(**request, proxy=proxy, allow_redirects=False)


@asynccontextmanager
async def open_client(options: LinkOptions, allow_private: bool) -> AsyncIterator[Client]:
    """Open a client without cookies and .netrc, which would carry credentials to where a page points."""

    def guarded_socket(info: aiohttp.AddrInfoType) -> socket.socket:
        # This sees the very address that is connected to, so a name cannot resolve differently afterwards.
        if not allow_private and not reach.is_public(str(info[4][0])):
            raise reach.PrivateAddress
        return socket.socket(*info[:3])

    def session(
        socket_factory: aiohttp.SocketFactoryType | None = None, force_close: bool = False
    ) -> aiohttp.ClientSession:
        connector = aiohttp.TCPConnector(
            limit=0,
            ttl_dns_cache=None,
            resolver=aiohttp.ThreadedResolver(),
            socket_factory=socket_factory,
            force_close=force_close,
        )
        return aiohttp.ClientSession(
            connector=connector,
            cookie_jar=aiohttp.DummyCookieJar(),
            headers=_HEADERS,
            timeout=aiohttp.ClientTimeout(total=options.timeout),
            max_field_size=_HEADER_BYTES,
        )

    # The second connects only to the proxy, which may well have a private address. Names share addresses,
    # so a tunnel to an address is not used twice: its certificate was checked for one name.
    async with (
        session(socket_factory=guarded_socket) as direct,
        session(force_close=not allow_private) as proxied,
    ):
        yield Client(direct, proxied, options, allow_private)


def _as_a_browser_asks(url: str) -> URL:
    """Encode only what a browser encodes. To a server, `%2F` and `/` may well be different paths."""
    address = Address.of(re.sub(r"[\t\r\n]", "", url))
    segments: list[str] = []
    written = address.path.replace("\\", "/").split("/")[1:]
    for segment in written:
        if segment == "..":
            del segments[-1:]
        elif segment != ".":
            segments.append(segment)
    if written[-1:] in (["."], [".."]):
        segments.append("")
    path = quote("/" + "/".join(segments), safe=_SENT_AS_WRITTEN + "'", errors="surrogateescape")
    query = quote(address.query, safe=_SENT_AS_WRITTEN + "?\\^`{}", errors="surrogateescape")
    return URL(f"{URL(address.origin)}{path}{query}", encoded=True)


def _failed_by_proxy(url: str, error: Exception) -> Reply:
    """Explain a failed request through a proxy. The proxy's own trouble never makes a link dead."""
    if isinstance(error, aiohttp.ClientHttpProxyError):
        event: Event = "busy" if event_of_status(error.status) == "busy" else "refused"
        return Reply(url, event, f"the proxy answers HTTP {error.status}")
    if isinstance(error, aiohttp.ClientProxyConnectionError | aiohttp.ClientConnectorDNSError):
        return Reply(url, "busy", "the proxy cannot be reached")
    if isinstance(error, socket.gaierror):
        return Reply(
            url, "refused", "its name has no address here; with --allow-private the proxy looks it up"
        )
    return _failed(url, error)


def _failed(url: str, error: Exception) -> Reply:
    cause = error.os_error if isinstance(error, aiohttp.ClientConnectorError) else error
    if isinstance(cause, reach.PrivateAddress):
        return Reply(url, "private", "a private address")
    if isinstance(cause, socket.gaierror):
        is_final = cause.errno in _UNKNOWN_NAME
        return (
            Reply(url, "missing", NO_SUCH_HOST) if is_final else Reply(url, "busy", "no name server answers")
        )
    if isinstance(error, aiohttp.ClientSSLError):
        return Reply(url, "refused", f"TLS error: {getattr(cause, 'verify_message', 'the handshake failed')}")
    if isinstance(cause, OSError) and cause.errno:
        return Reply(url, "busy", os.strerror(cause.errno).lower())
    if isinstance(error, ValueError):
        return Reply(url, "refused", "the request cannot be made")
    return Reply(url, "busy", "the server gave no valid answer")


async def _read(url: str, response: aiohttp.ClientResponse) -> Reply:
    status, location = response.status, response.headers.get("Location", "").strip()
    reply = Reply(url, event_of_status(status), f"HTTP {status}", status)
    if status in REDIRECTS and location:
        with suppress(ValueError):  # The next hop refuses what is malformed.
            location = urljoin(url, location)
        return reply._replace(event="redirected", location=location)
    if reply.event != "ok" or "html" not in response.content_type:
        return reply
    body = bytearray()
    # The status has settled the verdict. A body that breaks off or never ends only hides the anchors.
    with suppress(TimeoutError, aiohttp.ClientError):
        async for chunk in response.content.iter_chunked(1 << 16):
            body += chunk
            if len(body) > BODY_BYTES:
                return reply
        return _with_anchors(reply, bytes(body))
    return reply


def _with_anchors(reply: Reply, body: bytes) -> Reply:
    """Add a page's title and anchors. The anchors stay unknown if scripts draw the page."""
    page = LexborHTMLParser(body)
    title = node.text()[:200] if (node := page.css_first("title")) else ""
    anchors = {node.attrs.get(name) or "" for node in page.css("[id], a[name]") for name in ("id", "name")}
    # GitHub prefixes the ids of what its users write, and may hold that HTML in a script.
    prefixed = re.findall(rb"""user-content-([^\s"'\\<>&]+)""", body)
    anchors |= {name.decode(errors="replace") for name in prefixed}
    has_scripts = page.css_first("script, meta[http-equiv=refresh i]") is not None
    page.strip_tags(["script", "style", "noscript"])
    is_drawn = has_scripts and len(page.body.text(strip=True) if page.body else "") < _LEAST_STATIC_TEXT
    is_unreadable = any("\ufffd" in anchor for anchor in anchors)
    return reply._replace(title=title, anchors=None if is_drawn or is_unreadable else frozenset(anchors))
