"""The contributor's loop: the live preview, then check, diff and backport on one edit."""

import http.client
import itertools
import os
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import memory
import peers
from harness import ENV, Bench, Result, edit, largest_page, remove, size_of
from jobs.publish import add_plugins
from repository import commit_all

from docstrata.core.cache import open_cache
from docstrata.core.settings import load_settings
from docstrata.dialects.catalog import read_catalog

SAVES = 15
LONG_SESSION = 500
FIRST, SAVE = "Serve, first page", "Serve, from a save to the new page"


def run(bench: Bench) -> None:
    site = bench.copy("loop")
    settings = load_settings(site / "mkdocs.yml")
    with open_cache(site, keep=False) as cache:
        editions = read_catalog(settings, cache).editions
    edition = editions[settings.unreleased]
    page = max(edition.pages.values(), key=lambda page: page.source.size)
    file, folder = Path(page.source.location), settings.base_path + quote(edition.version.url)
    original = file.read_bytes()

    _preview(bench, "docstrata", ["docstrata", "serve"], site, file, folder + quote(page.url))
    if bench.has("zensical"):
        plain = bench.plain[settings.unreleased]
        largest, path = _largest(plain)
        _preview(bench, "Zensical, one version", ["zensical", "serve"], plain, largest, path)
    _with_plugins(bench)
    _long_session(bench, site, file, folder + quote(page.url), folder)

    file.write_bytes(original)
    commit_all(site, "Start")
    edit(file)
    check = [(site, ["docstrata", "check", "--since", "HEAD"])]
    bench.measure("Check one edit, cold", "docstrata", check, before=lambda: remove(site / ".cache"))
    bench.measure("Check one edit, warm", "docstrata", check, before=lambda: edit(file))
    backport = [(site, ["docstrata", "backport", "--to", "all"])]
    bench.measure("Backport to all versions", "docstrata", backport, codes=(0, 1))
    names = list(editions)
    bench.measure("Diff, oldest to newest", "docstrata", [(site, ["docstrata", "diff", names[-1], names[0]])])


def _largest(project: Path) -> tuple[Path, str]:
    """Return a plain project's largest page, and its path on the server."""
    page = largest_page(project / "docs")
    url = page.relative_to(project / "docs").with_suffix("").as_posix().removesuffix("index")
    return page, "/" + quote(url and url.rstrip("/") + "/")


def _with_plugins(bench: Bench) -> None:
    """Time the mkdocs dialect with a hook and mkdocs-redirects. MkDocs serves only docs/."""
    site = peers.mkdocs_dialect(bench.plain, bench.folder / "serve-plugins")
    add_plugins(site)
    page, path = _largest(site)
    suffix = ", with a hook and a plugin"
    _preview(bench, "docstrata", ["docstrata", "serve"], site, page, "/next" + path, suffix, saves=3)
    _preview(
        bench, "MkDocs, one version", ["mkdocs", "serve", "--livereload"], site, page, path, suffix, saves=3
    )
    remove(site)


def _preview(
    bench: Bench,
    tool: str,
    command: list[str],
    site: Path,
    file: Path,
    path: str,
    suffix: str = "",
    saves: int = SAVES,
) -> None:
    """Both tools are asked for the largest page every two milliseconds, until it has the expected text."""
    firsts, later = [], []
    for _ in range(bench.runs):
        remove(site / ".cache", site / "site")
        word, start = _save(file), time.perf_counter()
        with _serving(command, site) as (_, port):
            _wait_for(port, path, word)
            firsts.append(time.perf_counter() - start)
            time.sleep(2)
            for _ in range(saves):
                time.sleep(0.3)
                word, start = _save(file), time.perf_counter()
                _wait_for(port, path, word)
                later.append(time.perf_counter() - start)
    bench.record(Result(FIRST + suffix, tool, statistics.median(firsts)))
    bench.record(Result(SAVE + suffix, tool, statistics.median(later)))


def _long_session(bench: Bench, site: Path, file: Path, path: str, folder: str) -> None:
    """Every tenth page is followed by the request for the search index, which has its version built."""
    if not sys.platform.startswith("linux"):
        print("the server's memory is read from /proc, so that is left out", file=sys.stderr)
        return
    with _serving(["docstrata", "serve"], site) as (process, port):
        times = []
        for count in range(1, LONG_SESSION + 1):
            word, start = _save(file), time.perf_counter()
            _wait_for(port, path, word)
            times.append(time.perf_counter() - start)
            if count % 10 == 0:
                _get(port, folder + "search/search_index.json")
            if count in (LONG_SESSION // 5, LONG_SESSION):
                wall, size = statistics.median(times[-50:]), size_of([site / ".cache"])
                work = f"Serve, after {count} saves"
                bench.record(Result(work, "docstrata", wall, None, memory.of_tree(process.pid), size))


@contextmanager
def _serving(command: list[str], site: Path) -> Iterator[tuple[subprocess.Popen, int]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, "-a", f"127.0.0.1:{port}"], cwd=site, env=ENV, **quiet) as process:
        try:
            yield process, port
        finally:
            process.terminate()


_words = (f"saved{os.getpid()}x{number}x" for number in itertools.count())


def _save(file: Path) -> bytes:
    """Replaces the word of the last save, so that the page does not grow."""
    word = next(_words).encode()
    file.write_bytes(file.read_bytes().partition(b"\n\nsaved%d" % os.getpid())[0] + b"\n\n" + word + b"\n")
    return word


def _wait_for(port: int, path: str, word: bytes) -> None:
    deadline = time.monotonic() + 300
    while word not in _get(port, path):
        if time.monotonic() > deadline:
            sys.exit(f"{path} never showed the edit")
        time.sleep(0.002)


def _get(port: int, path: str) -> bytes:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=300)
    try:
        with suppress(OSError, http.client.HTTPException):
            connection.request("GET", path)
            return connection.getresponse().read()
        return b""
    finally:
        connection.close()
