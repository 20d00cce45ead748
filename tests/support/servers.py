"""Real HTTP and TLS servers on loopback, which a docstrata process reaches under made-up names."""

import json
import os
import select
import socket
import ssl
import subprocess
import threading
import time
from collections import namedtuple
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

Request = namedtuple("Request", "method url headers time")

_NETWORK = Path(__file__).parent / "network"
PUBLIC = "1.2.3.4"
"""What the made-up names resolve to. network/sitecustomize.py turns each connection to it to loopback."""


def page(body="<p>Hello</p>", status=200, **headers):
    return status, {"Content-Type": "text/html", **{k.replace("_", "-"): v for k, v in headers.items()}}, body


def redirect(location, status=301):
    return status, {"Location": location}, ""


def _relay(one, other):
    while True:
        source = select.select([one, other], [], [])[0][0]
        if not (data := source.recv(1 << 16)):
            return
        (other if source is one else one).sendall(data)


class Web:
    """`routes` maps a full URL to an answer, to a list of them for successive requests, or to a function
    that takes the request's handler. Every other URL is a 404."""

    def __init__(self, folder, routes):
        self.routes = routes
        self.requests = []
        self.tunnels = []
        """Its plain port is also a proxy, to this web alone. These are the CONNECT requests that it got."""
        self.closing = threading.Event()
        self._certificate = Path(folder, "certificate.pem")
        self._servers = {"http": self._serve("http")}
        if secure := {url.split("/")[2] for url in routes if url.startswith("https://")}:
            self._servers["https"] = self._serve("https", self._tls(secure - {"untrusted.test"}))
        self.port = self._servers["http"].server_port

    def env(self, names=None, name_error=socket.EAI_NONAME):
        """The environment of a process that sees this web. `names` maps hosts to addresses, or to None."""
        ports = {"http": 80, "https": 443}
        routes = {f"{PUBLIC}:{ports[scheme]}": server.server_port for scheme, server in self._servers.items()}
        network = {
            "names": {url.split("/")[2].partition(":")[0]: PUBLIC for url in self.routes} | (names or {}),
            "routes": routes | {"127.0.0.1:80": self.port, f"127.0.0.1:{self.port}": self.port},
            "name_error": name_error,
        }
        return {
            **{name: "" for name in os.environ if name.lower().endswith("_proxy")},
            "PYTHONPATH": os.pathsep.join(filter(None, [str(_NETWORK), os.environ.get("PYTHONPATH")])),
            "TEST_NETWORK": json.dumps(network),
            "SSL_CERT_FILE": str(self._certificate),
        }

    def asked(self, url):
        return [request for request in self.requests if request.url == url]

    def __enter__(self):
        return self

    def __exit__(self, *_error):
        self.closing.set()
        for server in self._servers.values():
            server.shutdown()
            server.server_close()

    def _tls(self, hosts):
        key = self._certificate.with_name("key.pem")
        command = [
            "openssl",
            "req",
            "-x509",
            "-nodes",
            "-newkey",
            "ec",
            "-pkeyopt",
            "ec_paramgen_curve:P-256",
        ]
        command += ["-subj", "/CN=test", "-addext", "subjectAltName=" + ",".join(f"DNS:{h}" for h in hosts)]
        subprocess.run([*command, "-keyout", key, "-out", self._certificate], check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self._certificate, key)
        return context

    def _serve(self, scheme, context=None):
        web = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def handle(self):
                with suppress(OSError):
                    super().handle()

            def do_GET(self):
                is_direct = self.path.startswith("/")
                url = f"{scheme}://{self.headers['Host']}{self.path}" if is_direct else self.path
                web.requests.append(Request(self.command, url, self.headers, time.monotonic()))
                answer = web.routes.get(url, page("", 404))
                if isinstance(answer, list):
                    answer = answer[min(len(web.asked(url)), len(answer)) - 1]
                if answer := answer(self) if callable(answer) else answer:
                    status, headers, body = answer
                    body = body.encode() if isinstance(body, str) else body
                    self.send_response(status)
                    for name, value in {"Content-Length": len(body), **headers}.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(body if self.command == "GET" else b"")
                else:
                    self.close_connection = True

            do_HEAD = do_GET

            def do_CONNECT(self):
                web.tunnels.append(Request(self.command, self.path, self.headers, time.monotonic()))
                self.close_connection = True
                self.send_response(200 if self.path.endswith(":443") else 403)
                self.end_headers()
                if self.path.endswith(":443"):
                    with socket.create_connection(web._servers["https"].server_address) as far:
                        _relay(self.connection, far)

            def log_message(self, *_arguments):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 256

        server = Server(("127.0.0.1", 0), Handler)
        if context:
            server.socket = context.wrap_socket(
                server.socket, server_side=True, do_handshake_on_connect=False
            )
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        return server
