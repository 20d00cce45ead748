"""Real Chromium, kept on loopback, and a plain static host for it to read from."""

import contextlib
import functools
import http.server
import threading
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from support.install_browser import find_browser
from support.platforms import PATIENCE


@pytest.fixture(scope="session")
def browser():
    arguments = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser(), args=arguments)


@pytest.fixture
def tab(browser):
    """A page. `tab.errors` holds script and console errors, `tab.outside` what it asked for off loopback."""
    context = browser.new_context(viewport={"width": 1400, "height": 900})
    page = context.new_page()
    page.set_default_timeout(PATIENCE * 1000)
    page.errors, page.outside = [], []
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))

    def refuse(route):
        page.outside.append(route.request.url)
        route.abort()

    context.route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", None), refuse)
    yield page
    context.close()


class _Handler(http.server.SimpleHTTPRequestHandler):
    def __init__(self, base, *arguments, **options):
        self.base = base
        super().__init__(*arguments, **options)

    def translate_path(self, path):
        return super().translate_path(
            path[len(self.base) - 1 :] if path.startswith(self.base) else "/outside-the-site"
        )

    def list_directory(self, path):
        self.send_error(404)

    def send_error(self, code, message=None, explain=None):
        with open(f"{self.directory}/404.html", "rb") as file:
            body = file.read()
        self.send_response(code)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def static_host(folder, base="/"):
    """Serve a folder under a base path, with its 404.html, and give the site's URL."""
    server = http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(_Handler, base, directory=folder)
    )
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}{base}"
    finally:
        server.shutdown()
        server.server_close()
