"""Link checks, within the site and of other sites, beside lychee."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness import Bench, remove
from harness import run as run_command

from docstrata.core.settings import load_settings

CHECK = ["docstrata", "links", "check"]
URLS_BY_HOST = [186, 50, 30, 20, 15, 10, 10, *[5] * 8, *[3] * 10, *[2] * 12, *[1] * 19]
"""434 URLs on 56 hosts: as on a real site, one host has many and most have few."""
REPLY_SECONDS = 0.1


def run(bench: Bench) -> None:
    _internal(bench)
    _external(bench)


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
