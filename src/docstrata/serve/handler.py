"""The preview's answers: those of a static host, with a script that reloads, and errors in place of pages."""

import ipaddress
import re
from html import escape
from http import HTTPStatus
from typing import Protocol
from urllib.parse import parse_qs, quote, unquote

from docstrata.core import urls
from docstrata.core.findings import Failure
from docstrata.serve.live import LiveSite
from docstrata.serve.orders import as_findings
from docstrata.serve.views import API, error_page, error_panel, with_script
from docstrata.site.hosting import HTML, TEXT, Hosted, StaticHost


class _Server(Protocol):
    site: LiveSite
    state: str
    is_private: bool

    def wait_for_change(self, state: str) -> str: ...


class Handler(StaticHost):
    server: _Server  # type: ignore[assignment]
    redirect_status = HTTPStatus.FOUND  # A browser would remember a permanent one.

    def do_GET(self) -> None:
        target, _, query = self.path.partition("?")
        # It is noted before anything is read, so that a save from now on reloads this very page.
        self._state, site = self.server.state, self.server.site
        if self.server.is_private and not _is_local_name(self.headers.get("Host", "localhost")):
            # A site on the web could point a name of its own at this machine, and read the drafts.
            self.send(HTTPStatus.FORBIDDEN, TEXT, b"Open this preview as localhost or 127.0.0.1.\n")
        elif target.startswith(API):
            self._api(target.removeprefix(API), {key: values[0] for key, values in parse_qs(query).items()})
        else:
            try:
                super().do_GET()
            except (ConnectionError, TimeoutError):
                raise
            except (Failure, OSError) as error:
                self.send(
                    HTTPStatus.INTERNAL_SERVER_ERROR, HTML, error_page(site.settings, as_findings(error))
                )

    def base_path(self) -> str:
        return unquote(self.server.site.current_settings().base_path)

    def read(self, path: str) -> Hosted | None:
        return self.server.site.read(path)

    def finish_page(self, page: bytes, status: HTTPStatus) -> bytes:
        return with_script(page, self._state, is_broken=status != HTTPStatus.OK)

    def outside_the_site(self, base: str) -> None:
        link = f'<a href="{escape(quote(base))}">{escape(base)}</a>'
        page = (
            f"<!doctype html><title>Not found</title><p>The site is served at {link}, as site_url says.</p>"
        )
        self.send(HTTPStatus.NOT_FOUND, HTML, page.encode())

    def not_found(self, path: str, query: str) -> None:
        if renamed := self.server.site.new_name(urls.file_of(path)):
            self.redirect(self.base_path() + renamed.removesuffix("index.html"), query)
        else:
            super().not_found(path, query)

    def _api(self, name: str, query: dict[str, str]) -> None:
        site = self.server.site
        if name == "wait":
            self.send(HTTPStatus.OK, TEXT, self.server.wait_for_change(query.get("state", "")).encode())
        elif name == "errors":
            path = unquote(query.get("path", "")).removeprefix(unquote(site.settings.base_path))
            self.send(HTTPStatus.OK, TEXT, error_panel(site.settings, site.errors(urls.file_of(path))))
        else:
            self.send(HTTPStatus.NOT_FOUND, TEXT, b"Not found.\n")


def _is_local_name(host: str) -> bool:
    name = re.sub(r":\d*$", "", host.lower()).strip("[]")
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")
    return True
