"""Ten times the pages and ten times the versions, on made-up sites. The largest needs 7 GB of disk."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from generate import generate
from harness import Bench, edit, largest_page, remove

BUILD = ["docstrata", "build"]
SIZES = [(7, 100), (7, 1000), (70, 100), (70, 1000)]


def run(bench: Bench) -> None:
    for versions, pages in SIZES:
        site = generate(bench.folder / "scale", versions, pages, "docusaurus").parent
        size, runs = f"{versions} versions of {pages:,} pages", min(bench.runs, 3)
        made, page = (site / "site", site / ".cache"), largest_page(site / "docs")
        build = [(site, BUILD)]
        with _memory_of_children() as peak:
            cold = bench.measure(
                f"Cold build, {size}",
                "docstrata",
                build,
                before=lambda m=made: remove(*m),
                output=made[:1],
                runs=runs,
            )
        bench.notes.append(f"{cold.work}: all processes together peak at {max(peak):.0f} MB.")
        bench.measure(f"Rebuild, one edit, {size}", "docstrata", build, before=lambda page=page: edit(page))
        remove(site)


@contextmanager
def _memory_of_children() -> Iterator[list[float]]:
    """Samples in MB, on Linux. Memory that forked processes share is counted once."""
    samples, stop = [0.0], threading.Event()

    def sample() -> None:
        while not stop.wait(0.2):
            samples.append(sum(map(_proportional_size, _descendants("self"))))

    (thread := threading.Thread(target=sample)).start()
    try:
        yield samples
    finally:
        stop.set()
        thread.join()


def _descendants(process: str) -> list[str]:
    with suppress(OSError):
        children = [
            c for file in Path("/proc", process, "task").glob("*/children") for c in file.read_text().split()
        ]
        return children + [inner for child in children for inner in _descendants(child)]
    return []


def _proportional_size(process: str) -> float:
    with suppress(OSError, IndexError):
        return int(Path("/proc", process, "smaps_rollup").read_text().partition("Pss:")[2].split()[0]) / 1e3
    return 0
