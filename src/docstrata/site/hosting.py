"""Answer HTTP requests as a static host would. A URL is looked up among the site's files, never on disk."""

import mimetypes
import re
from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import ClassVar, NamedTuple
from urllib.parse import quote, unquote

from docstrata.core import urls

HTML, TEXT = "text/html; charset=utf-8", "text/plain; charset=utf-8"
# Python's own table: the system's may be wrong, as it is for scripts on some Windows machines.
_TYPES = mimetypes.types_map | {
    **{".js": "text/javascript", ".mjs": "text/javascript", ".md": "text/plain", ".yml": "text/plain"},
    **{".yaml": "text/plain", ".webp": "image/webp", ".woff": "font/woff", ".woff2": "font/woff2"},
}
_NOT_FOUND = b"<!doctype html><title>Not found</title><h1>Not found</h1>"


class Hosted(NamedTuple):
    digest: str
    content: bytes


class StaticHost(BaseHTTPRequestHandler):
    """A subclass says where the site lies and what its files hold."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 120
    extra_headers: ClassVar[Mapping[str, str]] = {}
    redirect_status = HTTPStatus.MOVED_PERMANENTLY

    def base_path(self) -> str:
        """Return the site's path on the host, not percent-encoded, with a slash at both ends."""
        raise NotImplementedError

    def read(self, path: str) -> Hosted | None:
        """Return the file at a path within the site."""
        raise NotImplementedError

    def finish_page(self, page: bytes, status: HTTPStatus) -> bytes:
        """Return an HTML page as it is sent."""
        return page

    def do_GET(self) -> None:
        target, mark, query = self.path.partition("?")
        target, query, base = unquote(target), mark + query, self.base_path()
        path = target.removeprefix(base)
        if not target.startswith(base):
            if base.startswith(target.removesuffix("/") + "/"):
                self.redirect(base, query)
            else:
                self.outside_the_site(base)
            return
        may_be_folder = bool(path) and not path.endswith("/")
        looks_like_folder = may_be_folder and "." not in path[-6:]
        if looks_like_folder and self.read(f"{path}/index.html"):
            self.redirect(f"{target}/", query)
        elif found := self.read(urls.file_of(path)):
            self._send_file(urls.file_of(path), found)
        elif may_be_folder and not looks_like_folder and self.read(f"{path}/index.html"):
            self.redirect(f"{target}/", query)
        else:
            self.not_found(path, query)

    def do_HEAD(self) -> None:
        self.do_GET()

    def outside_the_site(self, base: str) -> None:
        self.send(HTTPStatus.NOT_FOUND, HTML, _NOT_FOUND)

    def not_found(self, path: str, query: str) -> None:
        page = self.read("404.html")
        self.send(HTTPStatus.NOT_FOUND, HTML, page.content if page else _NOT_FOUND)

    def redirect(self, path: str, query: str) -> None:
        self.send(self.redirect_status, TEXT, b"", {"Location": quote(path) + query})

    def send(
        self, status: HTTPStatus, kind: str, body: bytes, headers: Mapping[str, str] | None = None
    ) -> None:
        if kind == HTML:
            body = self.finish_page(body, status)
        self.send_response(status)
        common = {"Content-Type": kind, "Content-Length": str(len(body)), "Cache-Control": "no-cache"}
        for name, value in {**common, **self.extra_headers, **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD" and status != HTTPStatus.NOT_MODIFIED:
            self.wfile.write(body)

    def handle(self) -> None:
        # A browser drops its requests when it reloads, and a crawler those whose answer it need not read.
        with suppress(ConnectionError, TimeoutError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Log nothing, as only findings are shown."""

    def _send_file(self, path: str, file: Hosted) -> None:
        kind = _TYPES.get("." + path.rpartition(".")[2].lower(), "application/octet-stream")
        if kind.startswith("text/"):
            kind += "; charset=utf-8"
        content, tag = file.content, f'"{file.digest}"'
        asked = re.fullmatch(r"bytes=(\d{1,18})-(\d{0,18})", self.headers.get("Range", ""))
        start = int(asked[1]) if asked else 0
        part = content[start : int(asked[2] or len(content)) + 1] if asked else b""
        if kind == HTML:
            self.send(HTTPStatus.OK, kind, content)
        elif self.headers.get("If-None-Match") == tag:
            self.send(HTTPStatus.NOT_MODIFIED, kind, content, {"ETag": tag})
        elif part:
            extent = f"bytes {start}-{start + len(part) - 1}/{len(content)}"
            self.send(HTTPStatus.PARTIAL_CONTENT, kind, part, {"Content-Range": extent})
        else:
            self.send(HTTPStatus.OK, kind, content, {"ETag": tag, "Accept-Ranges": "bytes"})
