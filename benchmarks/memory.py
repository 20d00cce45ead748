"""The memory of several processes together, on Linux. What forked processes share is counted once."""

from contextlib import suppress
from pathlib import Path


def of_tree(process: int | str) -> float:
    """Of a process and all below it, in MB."""
    total = 0.0
    with suppress(OSError, IndexError):
        total += int(Path(f"/proc/{process}/smaps_rollup").read_text().partition("Pss:")[2].split()[0]) / 1e3
        for children in Path(f"/proc/{process}/task").glob("*/children"):
            total += sum(map(of_tree, children.read_text().split()))
    return total
