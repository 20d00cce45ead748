"""A process that runs the preview's builds. They fork, which a server with threads must not."""

import gc
import multiprocessing
import multiprocessing.connection
import os
import signal
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from docstrata.core.cache import Cache
from docstrata.core.findings import Failure
from docstrata.core.settings import Settings
from docstrata.core.workers import start_method
from docstrata.serve.orders import Built, Order, carry_out
from docstrata.sources.model import Listed


class Builder:
    """It takes one order at a time: hold `lock` while calling `build`. Make it before any thread starts."""

    def __init__(self, cache_folder: Path, is_urgent: bool) -> None:
        self.lock = threading.Lock()
        self._arguments = cache_folder, is_urgent
        self._is_closed = False
        self._starting = threading.Lock()
        self._start(start_method())

    def build(self, order: Order, settings: Settings, published: tuple[Listed, ...]) -> Built:
        with self._starting:
            if not self._is_closed and not self._process.is_alive():
                self._start("spawn")
        if not self._is_closed:
            with suppress(EOFError, OSError):
                self._pipe.send((order, settings, published))
                built: Built = self._pipe.recv()
                return built
        if self._is_closed:
            raise ConnectionAbortedError
        return Built(errors=Failure("the build stopped; it may have run out of memory").findings)

    def close(self) -> None:
        """Stop for good, as Python would wait at its exit for a process that a late request started."""
        with self._starting:
            self._is_closed = True
            self._process.kill()
            self._process.join()

    def _start(self, method: str) -> None:
        context: Any = multiprocessing.get_context(method)
        self._pipe, theirs = context.Pipe()
        with theirs:
            self._process = context.Process(target=_take_orders, args=(theirs, *self._arguments))
            self._process.start()


def _take_orders(pipe: Any, cache_folder: Path, is_urgent: bool) -> None:
    """Carry out orders until the server is gone, however it went."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    server = multiprocessing.parent_process()
    assert server is not None
    if is_urgent:
        import docstrata.engine.loop  # noqa: F401  It loads while the server starts.
    elif hasattr(os, "nice"):
        os.nice(5)  # The page that the author waits for comes first.
    gc.freeze()
    with suppress(EOFError, OSError):
        while server.sentinel not in multiprocessing.connection.wait([pipe, server.sentinel]):
            order, settings, published = pipe.recv()
            pipe.send(carry_out(order, settings, Cache(cache_folder), published))
            gc.collect()
