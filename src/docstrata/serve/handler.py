"""Answers as a static host would. A URL is only ever looked up among the site's files, never on disk."""

import ipaddress
import mimetypes
import re
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qs, quote, unquote

from docstrata.core import urls
from docstrata.core.findings import Failure
from docstrata.serve.builder import as_findings
from docstrata.serve.views import API, error_page, error_panel, with_script

if TYPE_CHECKING:
    from docstrata.serve.server import Server

_HTML, _TEXT = "text/html; charset=utf-8", "text/plain; charset=utf-8"
# Python's own table: the system's may be wrong, as it is for scripts on some Windows machines.
_TYPES = mimetypes.types_map | {
    **{".js": "text/javascript", ".mjs": "text/javascript", ".md": "text/plain", ".yml": "text/plain"},
    **{".yaml": "text/plain", ".webp": "image/webp", ".woff": "font/woff", ".woff2": "font/woff2"},
}


class Handler(BaseHTTPRequestHandler):
    server: "Server"
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 120

    def do_GET(self) -> None:
        target, mark, query = self.path.partition("?")
        # Before anything is read, so that a save from now on reloads this very page.
        state = self.server.state
        if self.server.is_private and not _is_local_name(self.headers.get("Host", "localhost")):
            # A site on the web could point a name of its own at this machine, and read the drafts.
            self._send(HTTPStatus.FORBIDDEN, _TEXT, b"Open this preview as localhost or 127.0.0.1.\n")
        elif target.startswith(API):
            self._api(target.removeprefix(API), {key: values[0] for key, values in parse_qs(query).items()})
        else:
            try:
                self._file(unquote(target), mark + query, state)
            except (Failure, OSError) as error:
                if isinstance(error, ConnectionError | TimeoutError):
                    raise
                page = error_page(self.server.site.settings, as_findings(error))
                self._send(HTTPStatus.INTERNAL_SERVER_ERROR, _HTML, with_script(page, state, is_broken=True))

    do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _api(self, name: str, query: dict[str, str]) -> None:
        site = self.server.site
        if name == "wait":
            self._send(HTTPStatus.OK, _TEXT, self.server.wait_for_change(query.get("state", "")).encode())
        elif name == "errors":
            path = unquote(query.get("path", "")).removeprefix(unquote(site.settings.base_path))
            self._send(HTTPStatus.OK, _HTML, error_panel(site.settings, site.errors(urls.file_of(path))))
        else:
            self._send(HTTPStatus.NOT_FOUND, _TEXT, b"Not found.\n")

    def _file(self, target: str, query: str, state: str) -> None:
        site = self.server.site
        base = unquote(site.current_settings().base_path)
        path = target.removeprefix(base)
        if not target.startswith(base):
            if base.startswith(target.removesuffix("/") + "/"):
                return self._redirect(base, query)
            text = f"The site is served at {base}, as site_url says.\n"
            return self._send(HTTPStatus.NOT_FOUND, _TEXT, text.encode())
        may_be_folder = path and not path.endswith("/")
        if may_be_folder and "." not in path[-6:] and site.read(f"{path}/index.html", is_guess=True):
            return self._redirect(f"{target}/", query)
        if found := site.read(file := urls.file_of(path)):
            return self._found(file, *found, state)
        if may_be_folder and site.read(f"{path}/index.html"):
            return self._redirect(f"{target}/", query)
        _, page = site.read("404.html") or ("", b"<!doctype html><title>Not found</title><h1>Not found</h1>")
        return self._send(HTTPStatus.NOT_FOUND, _HTML, with_script(page, state, is_broken=True))

    def _found(self, file: str, digest: str, content: bytes, state: str) -> None:
        kind = _TYPES.get("." + file.rpartition(".")[2].lower(), "application/octet-stream")
        kind += "; charset=utf-8" * kind.startswith("text/")
        part = re.fullmatch(r"bytes=(\d{1,18})-(\d{0,18})", self.headers.get("Range", ""))
        if kind == _HTML:
            self._send(HTTPStatus.OK, kind, with_script(content, state))
        elif self.headers.get("If-None-Match") == f'"{digest}"':
            self._send(HTTPStatus.NOT_MODIFIED, kind, content, {"ETag": f'"{digest}"'})
        elif part and (piece := content[(start := int(part[1])) : int(part[2] or len(content)) + 1]):
            extent = f"bytes {start}-{start + len(piece) - 1}/{len(content)}"
            self._send(HTTPStatus.PARTIAL_CONTENT, kind, piece, {"Content-Range": extent})
        else:
            self._send(HTTPStatus.OK, kind, content, {"ETag": f'"{digest}"', "Accept-Ranges": "bytes"})

    def _redirect(self, path: str, query: str) -> None:
        self._send(HTTPStatus.FOUND, _TEXT, b"", {"Location": quote(path) + query})

    def _send(
        self, status: HTTPStatus, kind: str, body: bytes, headers: dict[str, str] | None = None
    ) -> None:
        self.send_response(status)
        common = {"Content-Type": kind, "Content-Length": str(len(body)), "Cache-Control": "no-cache"}
        for name, value in (common | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD" and status != HTTPStatus.NOT_MODIFIED:
            self.wfile.write(body)


def _is_local_name(host: str) -> bool:
    name = re.sub(r":\d*$", "", host.lower()).strip("[]")
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")
    return True
