"""The crawl of the served site, beside LinkChecker and lychee."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path

from harness import ENV, Bench
from harness import run as run_command

_LINKCHECKER = "[checking]\nthreads=2\nmaxrequestspersecond=100000\nrobotstxt=0\nresultcachesize=10000000\n"
"""As `links crawl` sets it for loopback. By default it would keep to ten requests a second."""


def run(bench: Bench) -> None:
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
