"""Link checks, within the site and of other sites, and the crawl, beside lychee and LinkChecker."""

import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile
from pathlib import Path

from harness import ENV, Bench, remove
from harness import run as run_command

from docstrata.settings import load_settings

CHECK = ["docstrata", "links", "check"]
URLS_BY_HOST = [186, 50, 30, 20, 15, 10, 10, *[5] * 8, *[3] * 10, *[2] * 12, *[1] * 19]
"""434 URLs on 56 hosts: as on a real site, one host has many and most have few."""
REPLY_SECONDS = 0.1
_LINKCHECKER = "[checking]\nthreads=2\nmaxrequestspersecond=100000\nrobotstxt=0\nresultcachesize=10000000\n"
"""As `links crawl` sets it for loopback. By default it would keep to ten requests a second."""


def run(bench: Bench) -> None:
    _internal(bench)
    _external(bench)
    _crawl(bench)


def _internal(bench: Bench) -> None:
    site, work = bench.copy("links"), "Internal links and anchors"
    bench.measure(work, "docstrata", [(site, [*CHECK, "--no-cache"])], codes=(0, 1))
    if bench.has("lychee"):
        root = bench.folder / "links-host"
        built = root / load_settings(site / "mkdocs.yml").base_path.strip("/")
        run_command(site, ["docstrata", "build", "-d", built], codes=(0, 1))
        lychee = [
            "lychee",
            "--offline",
            "--include-fragments",
            "--index-files",
            "index.html",
            "--no-progress",
        ]
        bench.measure(
            work, "lychee, on the built site", [(site, [*lychee, "--root-dir", root, built])], codes=(0, 2)
        )


def _external(bench: Bench) -> None:
    site, requests = bench.folder / "links-external", []
    work = f"{sum(URLS_BY_HOST)} URLs on {len(URLS_BY_HOST)} hosts"
    (site / "docs").mkdir(parents=True, exist_ok=True)
    (site / "mkdocs.yml").write_text("site_name: Links\ntheme: {name: material}\n")
    with _hosts(requests) as hosts:
        urls = [f"{host}/{n}" for host, count in zip(hosts, URLS_BY_HOST, strict=True) for n in range(count)]
        (site / "docs" / "index.md").write_text("".join(f"- [link]({url})\n" for url in urls))
        check = [(site, [*CHECK, "--external", "--allow-private"])]
        bench.measure(work, "docstrata", check, before=lambda: remove(site / ".cache"))
        if len(requests) != len(urls) * bench.runs:
            raise SystemExit(f"{len(requests)} requests were sent for {len(urls)} URLs in {bench.runs} runs")
        requests.clear()
        bench.measure(f"{work}, again", "docstrata", check)
        if requests:
            raise SystemExit(f"a repeat run sent {len(requests)} requests")
        if bench.has("lychee"):
            limits = ["--host-concurrency", "10", "--host-request-interval", "50ms"]
            bench.measure(work, "lychee", [(site, ["lychee", "--no-progress", *limits, "docs/index.md"])])


def _crawl(bench: Bench) -> None:
    """All start from the same pages, and none asks another host. docstrata's time includes a rebuild."""
    site, work = bench.copy("crawl"), "Crawl the served site"
    run_command(site, ["docstrata", "build"], codes=(0, 1))
    bench.measure(work, "docstrata", [(site, ["docstrata", "links", "crawl"])], codes=(0, 1), runs=1)
    if not bench.has("linkchecker"):
        return
    with _served(site) as urls:
        (site / "urls").write_text("\n".join(urls))
        (site / "linkcheckerrc").write_text(_LINKCHECKER)
        direct = ["env", "no_proxy=*", "NO_PROXY=*", f"XDG_CONFIG_HOME={site}", f"XDG_DATA_HOME={site}"]
        # Without --check-extern, it only reads the spelling of a link to another host.
        linkchecker = ["sh", "-c", "exec linkchecker -f linkcheckerrc --no-status --stdin < urls"]
        bench.measure(work, "LinkChecker", [(site, [*direct, *linkchecker])], codes=(0, 1), runs=1)
        if bench.has("lychee"):
            only_here = ["--exclude", ".*", "--include", f"^{re.escape(urls[0])}"]
            lychee = ["lychee", "--no-progress", "--host-request-interval", "0ms", "--files-from", "urls"]
            tool = "lychee, which follows no link further"
            bench.measure(work, tool, [(site, [*direct, *lychee, *only_here])], codes=(0, 2), runs=1)


@contextmanager
def _served(site: Path) -> Iterator[list[str]]:
    """The URLs of the root and of each page, on the server that `links crawl` uses."""
    command = [sys.executable, Path(__file__).parents[1] / "host.py", site / "mkdocs.yml"]
    with subprocess.Popen(command, env=ENV, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as host:
        if not (urls := list(takewhile(bool, map(str.strip, host.stdout)))):
            raise SystemExit(f"{site} could not be served")
        yield urls


@contextmanager
def _hosts(requests: list[str]) -> Iterator[list[str]]:
    """Each host has a loopback address of its own, since lychee's limits ignore the port."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            requests.append(self.path)
            time.sleep(REPLY_SECONDS)
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(b"<h1 id=top>A page</h1>")

        def log_message(self, *_arguments: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

        def server_bind(self) -> None:
            self.socket.bind(self.server_address)  # HTTPServer would look up the address's name.

    servers = [Server((f"127.0.0.{n + 1}", 0), Handler) for n in range(len(URLS_BY_HOST))]
    for server in servers:
        threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield ["http://{}:{}".format(*server.socket.getsockname()) for server in servers]
    finally:
        stopping = [threading.Thread(target=server.shutdown) for server in servers]
        for thread in stopping:
            thread.start()
        for thread, server in zip(stopping, servers, strict=True):
            thread.join()
            server.server_close()
