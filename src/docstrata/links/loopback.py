"""A built site on loopback, served from memory as a plain static host would serve it."""

import mimetypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote, unquote

from docstrata.core import urls
from docstrata.links.addresses import Address, SiteMap


@contextmanager
def served(sitemap: SiteMap) -> Iterator[str]:
    """Serve the site, and give its root URL. Links that spell out `site_url` lead to this copy too."""
    files, public = sitemap.site.files, sitemap.site.settings.site_url.encode()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            path = unquote(Address.of(self.path).path)
            url = sitemap.within(path)
            if url is not None and (blob := files.get(urls.file_of(url))):
                kind = mimetypes.guess_type(urls.file_of(url))[0] or "application/octet-stream"
                is_text = public and kind.endswith(("html", "xml"))
                body = blob.read().replace(public, root.encode()) if is_text else blob.read()
                self._answer(200, {"Content-Type": kind + "; charset=utf-8" * kind.startswith("text/")}, body)
            elif f"{url}/index.html" in files:
                self._answer(301, {"Location": quote(path) + "/"})
            else:
                self._answer(404, {})

        def _answer(self, status: int, headers: dict[str, str], body: bytes = b"") -> None:
            self.send_response(status)
            # LinkChecker keeps to ten requests a second unless a server sends this header.
            for name, value in {**headers, "Content-Length": str(len(body)), "LinkChecker": "1"}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def handle(self) -> None:
            with suppress(ConnectionError):  # It hangs up on files that it need not read.
                super().handle()

        def log_message(self, format: str, *args: object) -> None:
            """Log nothing, as only findings are shown."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler, bind_and_activate=False) as server:
        server.request_queue_size = 64
        server.server_bind()
        server.server_activate()
        root = f"http://127.0.0.1:{server.server_port}{sitemap.site.settings.base_path}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield root
        finally:
            server.shutdown()
