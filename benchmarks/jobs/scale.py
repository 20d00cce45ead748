"""Ten times the pages and ten times the versions, on made-up sites. The largest needs 7 GB of disk."""

import subprocess
import time
from pathlib import Path

import memory
from generate import generate
from harness import ENV, HEADING, Bench, edits, remove

BUILD = ["docstrata", "build"]
SIZES = [(7, 100), (7, 1000), (70, 100), (70, 1000)]


def run(bench: Bench) -> None:
    for versions, pages in SIZES:
        site = generate(bench.folder / "scale", versions, pages, "docusaurus").parent
        size = f"{versions} versions of {pages:,} pages"
        bench.notes.append(f"Cold build, {size}: all processes together peak at {_peak(site):.0f} MB.")
        bench.measure_cold(f"Cold build, {size}", "docstrata", [site], BUILD)
        build, docs = [(site, BUILD)], site / "docs"
        bench.measure(f"Rebuild, one edit, {size}", "docstrata", build, before=edits(docs))
        bench.measure(f"Rebuild, a new heading, {size}", "docstrata", build, before=edits(docs, HEADING))
        remove(site)


def _peak(site: Path) -> float:
    """In a run of its own, since reading the memory of a large process slows that process down."""
    peak = 0.0
    with subprocess.Popen(BUILD, cwd=site, env=ENV, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, memory.of_tree(process.pid))
            time.sleep(0.05)
    return peak
