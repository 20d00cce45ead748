"""The preview server: it listens, watches the sources, and tells the open pages of each save."""

import errno
import gc
import ipaddress
import os
import re
import socket
import socketserver
import sys
import threading
from contextlib import suppress

from docstrata.core import disk
from docstrata.core.findings import Failure, UsageError
from docstrata.serve.handler import Handler
from docstrata.serve.live import LiveSite
from docstrata.serve.watched import watched_paths
from docstrata.serve.watcher import Watcher
from docstrata.sources.model import MDX

_IDLE_SECONDS = 0.1
_WAIT_SECONDS = 25


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    # On Windows this option would let two servers share a port.
    allow_reuse_address = sys.platform != "win32"
    request_queue_size = 128

    def __init__(self, address: str, site: LiveSite) -> None:
        host, port = _host_and_port(address)
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            super().__init__((host, port), Handler)
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                other = f"{address.rpartition(':')[0] or host}:{port % 65535 + 1}"
                raise Failure(f"port {port} is already in use; choose another, as with -a {other}") from None
            raise UsageError(f"cannot listen on {address}: {error.strerror}") from None
        bound = ipaddress.ip_address(str(self.server_address[0]))
        shown = "localhost" if bound.is_unspecified else f"[{bound}]" if bound.version == 6 else bound
        self.origin = f"http://{shown}:{self.server_address[1]}"
        self.is_private = bound.is_loopback
        self.site, site.url = site, self.origin
        self.state = os.urandom(6).hex()
        """Changes with each save, and from one run to the next."""
        self._saved = threading.Condition()

    def run(self) -> None:
        """Serve requests until Ctrl-C."""
        settings = self.site.settings
        watcher = Watcher(map(os.path.realpath, [settings.root / ".cache", settings.site_dir]))
        try:
            watcher.cover(watched_paths(settings, ()))
            threading.Thread(target=self.serve_forever, daemon=True).start()
            self._follow(watcher)
        finally:
            watcher.stop()

    def wait_for_change(self, state: str) -> str:
        with self._saved:
            self._saved.wait_for(lambda: self.state != state, _WAIT_SECONDS)
            return self.state

    def _follow(self, watcher: Watcher) -> None:
        site, reads = self.site, set[str]()
        seen: dict[str, str | None] = {}
        # The command line all but turns the collector off, which suits only a run that ends soon.
        gc.set_threshold(20_000)
        while True:
            paths = watcher.changes(_IDLE_SECONDS)
            if paths:
                site.changed(paths)
            unwatched = {path: digest for path, digest in site.reads.items() if path not in reads}
            if unwatched or not all(path.endswith(MDX) for path in paths):
                with suppress(Failure):
                    site.current_settings()
                reads |= unwatched.keys()
                watcher.cover(watched_paths(site.settings, reads))
                # A file may have been saved between the build that read it and now.
                files = {
                    path: digest for path, digest in unwatched.items() if digest and os.path.isfile(path)
                }
                if missed := {path for path, digest in files.items() if _digest(path) != digest}:
                    paths |= missed
                    site.changed(paths)
            # A plugin that writes the same file in each build must not make the page reload for ever.
            digests = {path: _digest(path) for path in paths}
            if any(digest is None or digest != seen.get(path) for path, digest in digests.items()):
                seen |= digests
                with self._saved:
                    self.state = os.urandom(6).hex()
                    self._saved.notify_all()


def _digest(path: str) -> str | None:
    with suppress(Failure):
        return disk.digest(disk.read_bytes(path, path))
    return None


def _host_and_port(address: str) -> tuple[str, int]:
    match = re.fullmatch(r"(?:(?:\[([^\[\]]+)\]|([^:\[\]]*)):)?([0-9]{1,5})", address)
    if not match or int(match[3]) > 65535:
        raise UsageError(f"{address!r} is no address; give HOST:PORT, such as 127.0.0.1:8000")
    return match[1] or match[2] or "127.0.0.1", int(match[3])
