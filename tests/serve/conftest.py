import http.client
import os
import re
import subprocess
import sys
import time
from typing import NamedTuple
from urllib.parse import quote

import pytest

from support.platforms import PATIENCE
from support.project import GIT_ENV


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()


class Served:
    def __init__(self, project):
        # In the project's folder on purpose: what the server prints must not count as a save.
        self._log = project.root / "serve.log"
        with self._log.open("wb") as log:
            command = [sys.executable, "-m", "docstrata", "serve", "-a", "127.0.0.1:0"]
            self.process = subprocess.Popen(
                command, cwd=project.root, env=os.environ | GIT_ENV, stdout=log, stderr=log
            )

    def wait(self):
        found = until(lambda: re.search(r"at (http://127\.0\.0\.1:(\d+)/\S*)\n", self.output))
        self.url, self.port = found[1], int(found[2])
        return self

    @property
    def output(self):
        return self._log.read_text(encoding="utf-8")

    def get(self, path, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request("GET", quote(path, safe="/%?="), headers=headers)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())
        finally:
            connection.close()

    def shows(self, path, text="", status=200):
        return until(lambda: (answer := self.get(path)).status == status and text in answer.text and answer)

    def until(self, condition):
        return until(condition)

    def prints(self, text):
        until(lambda: text in self.output)

    def stop(self):
        self.process.terminate()
        # On Windows that kills the process, and sets its exit code.
        assert self.process.wait(PATIENCE) == 0 or sys.platform == "win32", self.output
        assert "Traceback" not in self.output, self.output


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came to that"
        time.sleep(0.01)
    return result


@pytest.fixture
def serve():
    started = []

    def start(project):
        started.append(Served(project))
        return started[-1].wait()

    yield start
    for served in started:
        served.stop()
