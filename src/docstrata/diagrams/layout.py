"""Turns DOT into a picture, with the Graphviz in pygraphviz's wheel."""

import atexit
import marshal
import os
import re
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from docstrata.diagrams import limits


class LayoutError(Exception):
    """Why Graphviz drew nothing."""

    mend = ""


class NoGraphviz(LayoutError):
    """pygraphviz has no wheel for some platforms, so docstrata may be installed without it."""

    mend = "install pygraphviz; on Alpine or Windows on ARM it needs a compiler and Graphviz's headers"


class _Graphviz:
    """A running layout_process.py, which is started on first use and kept until this process ends."""

    def __init__(self) -> None:
        spec = find_spec("pygraphviz")
        if not spec or not spec.origin:
            raise NoGraphviz("pygraphviz is not installed")
        script = Path(__file__).with_name("layout_process.py")
        arguments = [script, Path(spec.origin).parent, limits.LAYOUT_SECONDS, limits.LAYOUT_BYTES]
        self.errors = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-I", "-S", *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.errors,
        )

    def draw(self, source: str, kind: str) -> bytes:
        assert self.process.stdin and self.process.stdout
        self.errors.seek(0)
        self.errors.truncate()
        with suppress(EOFError, OSError):
            marshal.dump((source.encode(errors="replace"), kind), self.process.stdin)
            self.process.stdin.flush()
            if picture := marshal.load(self.process.stdout):
                return bytes(picture)
        self.errors.seek(0)
        words = self.errors.read(10_000).decode(errors="replace")
        if re.search(r"^Timeout \(", words, re.MULTILINE):
            raise LayoutError(f"the layout takes longer than the limit of {limits.LAYOUT_SECONDS} seconds")
        cause = re.search(r"^Error: (.*)", words, re.MULTILINE)
        raise LayoutError(cause[1] if cause else words.strip().rpartition("\n")[2] or "it gave no picture")

    def close(self) -> None:
        self.process.kill()
        with suppress(OSError), self.errors, self.process:
            pass


_running: dict[int, _Graphviz] = {}
"""Each process's own Graphviz, by process id, as a forked worker must not speak to its parent's."""
_lock = threading.Lock()


def lay_out(source: str, kind: Literal["svg", "png"] = "svg") -> bytes:
    """Return the picture of a DOT graph."""
    with _lock:
        if os.getpid() not in _running:
            _running[os.getpid()] = _Graphviz()
        try:
            return _running[os.getpid()].draw(source, kind)
        except BaseException:
            # Its parser keeps state after a fault.
            _stop()
            raise


@atexit.register
def _stop() -> None:
    if graphviz := _running.pop(os.getpid(), None):
        graphviz.close()
