"""Whatever stops a backport, each file is the old one or the new one, and the next run finishes the job."""

import os
import subprocess
import sys

import pytest

from support.platforms import posix_only
from support.project import GIT_ENV, snapshot

pytestmark = posix_only

COMMAND = ["backport", "--to", "all", "--write"]
KILLED = """
import os, signal, sys
from docstrata.cli.main import main
left = int(sys.argv.pop(1))
def count(event, arguments):
    global left
    if event == "os.rename" and "versioned_docs" in str(arguments[1]) and (left := left - 1) < 0:
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
main()
"""
NO_ROOM = """
import resource
from docstrata.cli.main import main
resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
main()
"""


def start(site, *arguments):
    command = [sys.executable, *arguments]
    return subprocess.Popen(
        command, cwd=site.root, env=os.environ | GIT_ENV, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )


@pytest.fixture
def states(site, page):
    """The releases before and after an edit with a new image, which is still to be carried."""
    site.write(
        {"docs/guide/queues.md": page + "\n![](a.png)\n" + "Long text.\n" * 9000, "docs/guide/a.png": b"\0"}
    )
    before = snapshot(site.root / "versioned_docs")
    site.run(*COMMAND)
    after = snapshot(site.root / "versioned_docs")
    site.git("checkout", "versioned_docs")
    site.git("clean", "-fdq", "versioned_docs")
    return before, after


def assert_whole(site, before, after):
    now = snapshot(site.root / "versioned_docs")
    assert all(now.get(name) in (before.get(name), content) for name, content in after.items())
    if any(now[name] != content for name, content in before.items()):
        assert after.keys() <= now.keys(), "a page was written before its image"


@pytest.mark.parametrize("written", [0, 2, 4])
def test_killed_between_writing_a_file_and_moving_it_into_place(site, states, written):
    process = start(site, "-c", KILLED, str(written), *COMMAND)
    process.communicate()
    assert process.returncode == -9
    assert_whole(site, *states)
    site.run(*COMMAND)
    assert snapshot(site.root / "versioned_docs") == states[1]


def test_no_room_for_a_page(site, states):
    process = start(site, "-c", NO_ROOM, *COMMAND)
    output = process.communicate()[0].decode()
    assert process.returncode == 1 and "queues.md: File too large" in output and "Traceback" not in output
    assert_whole(site, *states)
    site.run(*COMMAND)
    assert snapshot(site.root / "versioned_docs") == states[1]


def test_three_runs_at_once(site, states):
    processes = [start(site, "-m", "docstrata", *COMMAND) for _ in range(3)]
    outputs = [process.communicate()[0] for process in processes]
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert sum(b"Wrote" in output for output in outputs) == 1
    assert snapshot(site.root / "versioned_docs") == states[1]
