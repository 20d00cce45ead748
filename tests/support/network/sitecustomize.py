"""A made-up internet for a process under test. No look-up and no connection leaves this machine.

`support.servers.Web` puts this folder on PYTHONPATH and describes the network in TEST_NETWORK.
"""

import errno
import json
import os
import socket

NETWORK = json.loads(os.environ["TEST_NETWORK"])
real_connect = socket.socket.connect


def getaddrinfo(host, port, *_arguments, **_options):
    address = host if host.replace(".", "").isdigit() else NETWORK["names"].get(host)
    if address is None:
        raise socket.gaierror(NETWORK["name_error"], "Name or service not known")
    return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", (address, int(port or 0)))]


def connect(self, address):
    port = NETWORK["routes"].get(f"{address[0]}:{address[1]}")
    if port is None:
        raise OSError(errno.ENETUNREACH, "Network is unreachable")
    return real_connect(self, ("127.0.0.1", port))


socket.getaddrinfo = getaddrinfo
socket.socket.connect = connect
