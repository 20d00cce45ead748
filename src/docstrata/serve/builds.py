"""The builds that are current, each made when it is first needed after a change."""

import threading
from collections.abc import Callable
from pathlib import Path

from docstrata.serve.builder import Builder, Built, Order


class Builds:
    def __init__(self, on_built: Callable[[Built], None]) -> None:
        self._on_built = on_built
        # A build of all versions may take minutes, and must not hold up the one that is being edited.
        self._builders = Builder(), Builder()
        self._current: dict[Order, Built] = {}
        self._packs: dict[tuple[str, str], set[str]] = {}
        self._lock = threading.Lock()

    def get(self, order: Order) -> Built:
        if built := self._current.get(order):
            return built
        builder = self._builders[bool(order.only)]
        with builder.lock:
            # If a save comes meanwhile, the result goes to a table that nobody looks at any more.
            current = self._current
            if order not in current:
                current[order] = builder.build(order)
                self._drop_replaced(current[order])
                self._on_built(current[order])
            return current[order]

    def at_hand(self) -> list[Built]:
        return list(self._current.values())

    def clear(self) -> None:
        self._current = {}

    def stop(self) -> None:
        for builder in self._builders:
            builder.close()

    def _drop_replaced(self, built: Built) -> None:
        """Each save makes a version's output anew, which would soon fill a disk."""
        with self._lock:
            before = set().union(*self._packs.values())
            self._packs |= built.packs
            for pack in before.difference(*self._packs.values()):
                Path(pack).unlink(missing_ok=True)
