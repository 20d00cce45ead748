"""A built site on loopback, served from memory as a plain static host would serve it."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from typing import ClassVar

from docstrata.links.addresses import SiteMap
from docstrata.site.hosting import Hosted, StaticHost


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def served(sitemap: SiteMap) -> Iterator[str]:
    """Serve the site, and give its root URL. Links that spell out `site_url` lead to this copy too."""
    files, site_url = sitemap.site.files, sitemap.site.settings.site_url

    class Handler(StaticHost):
        # LinkChecker keeps to ten requests a second unless a server sends this header.
        extra_headers: ClassVar[Mapping[str, str]] = {"LinkChecker": "1"}

        def base_path(self) -> str:
            return sitemap.base

        def read(self, path: str) -> Hosted | None:
            if path not in files:
                return None
            content = files[path].read()
            if site_url and path.endswith((".html", ".xml")):
                content = content.replace(site_url.encode(), root.encode())
            return Hosted(files[path].digest, content)

    with _Server(("127.0.0.1", 0), Handler) as server:
        root = f"http://127.0.0.1:{server.server_port}{sitemap.site.settings.base_path}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield root
        finally:
            server.shutdown()
