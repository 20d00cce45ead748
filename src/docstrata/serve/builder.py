"""Real builds, in a process of their own: they fork, which a server with threads must not."""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure, Finding, as_failure
from docstrata.sources.model import Listed

_BUILDS_PER_PROCESS = 100
"""Then it is replaced, with whatever the libraries have kept of earlier texts."""


class Order(NamedTuple):
    config: Path
    cache: Path
    published: tuple[Listed, ...]
    only: tuple[str, ...]


class Built(NamedTuple):
    files: Mapping[str, Blob] = {}
    findings: tuple[Finding, ...] = ()
    errors: tuple[Finding, ...] = ()
    """Why the build failed, if it did."""
    packs: Mapping[tuple[str, str], set[str]] = {}
    """The files in the cache that hold each version, by language and name."""


class Builder:
    """It takes one order at a time: hold `lock` while calling `build`."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._process: Any = None
        self._pipe: Any = None
        self._count = 0
        self._is_closed = False
        self._starting = threading.Lock()

    def build(self, order: Order) -> Built:
        with self._starting:
            is_due = self._count % _BUILDS_PER_PROCESS == 0 or not (
                self._process and self._process.is_alive()
            )
            if is_due and not self._is_closed:
                self._replace_process()
        self._count += 1
        if not self._is_closed:
            with suppress(EOFError, OSError):
                self._pipe.send(order)
                built: Built = self._pipe.recv()
                return built
        if self._is_closed:
            raise ConnectionAbortedError
        return Built(errors=Failure("the build stopped; it may have run out of memory").findings)

    def close(self) -> None:
        """For good: Python would wait at its exit for a process that a late request started."""
        with self._starting:
            self._is_closed = True
            self._kill()

    def _replace_process(self) -> None:
        self._kill()
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        with theirs:
            (process := context.Process(target=_take_orders, args=(theirs,))).start()
        self._process = process

    def _kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()


def as_findings(error: Exception) -> tuple[Finding, ...]:
    """A server goes on whatever one request meets."""
    if isinstance(error, Failure | OSError):
        return as_failure(error).findings
    return Failure("".join(traceback.format_exception(error))).findings


def _take_orders(pipe: Any) -> None:
    """Until the server is gone, however it went."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)  # The page that the author waits for comes first.
    with suppress(EOFError, OSError):
        while True:
            order = pipe.recv()
            try:
                built = _build(order)
            except Exception as error:
                built = Built(errors=as_findings(error))
            pipe.send(built)


def _build(order: Order) -> Built:
    from docstrata.core.settings import load_settings
    from docstrata.engine.pack import packs_of
    from docstrata.links.internal import judge
    from docstrata.site.build import build_site

    cache = Cache(order.cache)
    site = build_site(load_settings(order.config), cache, only=order.only, published=order.published)
    packs = {
        (language, name): packs_of(cache, [*edition.files.values(), *edition.shared.values()])
        for language, own in {"": site, **site.translations}.items()
        for name, edition in own.editions.items()
    }
    return Built(site.files, (*site.findings, *(judge(site) if order.only else ())), (), packs)
