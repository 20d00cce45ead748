"""Run LinkChecker, which follows any redirect, with private addresses out of its reach.

This is the main module of a process of its own. Its first argument is the URL whose host the user named,
and its second is empty unless anchors are checked.
"""

import runpy
import socket
import sys
from contextlib import suppress
from urllib.parse import urlsplit

from docstrata.links import reach
from docstrata.links.tuned_linkchecker import tune


def _fence(start: str) -> None:
    parts = urlsplit(start)
    named = set()
    with suppress(OSError):  # LinkChecker reports a host that does not resolve.
        for port in [parts.port] if parts.port else [80, 443]:
            named |= {info[4][:2] for info in socket.getaddrinfo(parts.hostname, port)}

    def audit(event: str, arguments: tuple[object, ...]) -> None:
        address = arguments[1] if event == "socket.connect" else None
        if isinstance(address, tuple) and address[:2] not in named and not reach.is_public(address[0]):
            raise reach.PrivateAddress(reach.PrivateAddress.__name__)

    sys.addaudithook(audit)


if __name__ == "__main__":
    _fence(sys.argv.pop(1))
    tune(with_anchors=bool(sys.argv.pop(1)))
    runpy.run_module("linkcheck", run_name="__main__")
