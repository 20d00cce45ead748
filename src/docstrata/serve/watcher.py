"""Tells when one of some files, or anything below some folders, has been saved, made or deleted."""

import os
import queue
import re
import threading
import time
from collections.abc import Collection, Iterable
from contextlib import suppress

from docstrata.core import disk

_STEP_MS = 4
_SETTLE_SECONDS = 0.06
_HANDOVER_SECONDS = 0.5
_SCRATCH = re.compile(
    r"~$|\.(sw[a-px]|tmp|bak|pyc|crswap|kate-swp|crdownload|part)$|___jb_\w+___$|^\.?#|^\.goutputstream"
    rf"|^(4913|\.DS_Store|__pycache__|sed\w{{6}})$|\.tmp\.[\w.]+$|{re.escape(disk.DRAFT)}$"
)
"""What editors and tools write beside a file that they save."""


class Watcher:
    def __init__(self, ignored: Iterable[str]) -> None:
        self._ignored = tuple(os.path.join(folder, "") for folder in ignored)
        self._events: queue.SimpleQueue[set[str] | Exception] = queue.SimpleQueue()
        self._paths: Collection[str] = ()
        self._groups: tuple[set[str], set[str]] | None = None
        self._stop = threading.Event()
        self._threads: list[threading.Thread] = []

    def cover(self, paths: Collection[str]) -> None:
        """Watch these paths, and return once that has begun.

        A file is watched through its folder, as editors replace files.
        """
        self._paths = paths
        folders = {path for path in paths if os.path.isdir(path)}
        inside = tuple(os.path.join(folder, "") for folder in folders)
        deep = {folder for folder in folders if not folder.startswith(inside)}
        shallow = {_existing(os.path.dirname(path)) for path in paths if not path.startswith(inside)}
        if (deep, shallow) != self._groups:
            self._groups, earlier, self._stop = (deep, shallow), self._stop, threading.Event()
            started = [self._start(group, group is deep) for group in (deep, shallow) if group]
            for is_ready in started:
                is_ready.wait()
            # The earlier watch may hold events from before this one began.
            handover = threading.Timer(_HANDOVER_SECONDS, earlier.set)
            handover.daemon = True
            handover.start()

    def changes(self, seconds: float) -> set[str]:
        """Return the paths of the next save, or nothing if none comes in time."""
        paths = self._take(seconds)
        # Halfway through a save, a file may be missing or empty.
        if not all(map(_has_content, paths)):
            time.sleep(_SETTLE_SECONDS)
        while more := self._take(0):
            paths |= more
        if self._groups and any(paths & group for group in self._groups):
            self._groups = None  # A watched folder may have been replaced by another of its name.
        return paths

    def stop(self) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def _take(self, seconds: float) -> set[str]:
        with suppress(queue.Empty):
            if isinstance(event := self._events.get(timeout=seconds), Exception):
                raise event
            return event
        return set()

    def _start(self, folders: set[str], is_deep: bool) -> threading.Event:
        is_ready = threading.Event()
        thread = threading.Thread(
            target=self._watch, args=(folders, is_deep, self._stop, is_ready), daemon=True
        )
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        thread.start()
        return is_ready

    def _watch(
        self, folders: set[str], is_deep: bool, stop: threading.Event, is_ready: threading.Event
    ) -> None:
        import watchfiles

        def follow(is_polling: bool | None) -> None:
            for changes in watchfiles.watch(
                *folders,
                watch_filter=None,
                debounce=500,
                step=_STEP_MS,
                stop_event=stop,
                rust_timeout=_STEP_MS,
                yield_on_timeout=True,
                force_polling=is_polling,
                recursive=is_deep,
                ignore_permission_denied=True,
            ):
                is_ready.set()
                if paths := {path for _, path in changes if self._matters(path)}:
                    self._events.put(paths)

        try:
            try:
                follow(None)
            except FileNotFoundError:
                self._events.put(folders)  # It went a moment ago.
            except (OSError, RuntimeError):
                follow(True)  # The system limits the number of watches.
        except (OSError, RuntimeError) as error:
            self._events.put(error)
        finally:
            is_ready.set()

    def _matters(self, path: str) -> bool:
        folder = os.path.join(path, "")
        if (
            _SCRATCH.search(os.path.basename(path))
            or folder.startswith(self._ignored)
            or f"{os.sep}.git{os.sep}" in folder
        ):
            return False
        return any(
            folder.startswith(own := os.path.join(p, "")) or own.startswith(folder) for p in self._paths
        )


def _existing(folder: str) -> str:
    while not os.path.isdir(folder):
        folder = os.path.dirname(folder)
    return folder


def _has_content(path: str) -> bool:
    try:
        return os.path.getsize(path) > 0
    except OSError:
        return False
