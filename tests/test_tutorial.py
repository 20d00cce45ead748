"""The tutorial in docs/index.md works as it is written, and gives what it promises."""

import re
import shlex
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

from support.platforms import PATIENCE
from support.project import Project

TUTORIAL = (Path(__file__).parents[1] / "docs" / "index.md").read_text("utf-8")
FENCE = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
REMOTE = "https://git.example.org/my-docs.git"
DOCSTRATA = [sys.executable, "-m", "docstrata"]


def preview(project):
    """Serve the site on a free port, and return the page that the tutorial says to open."""
    path = re.search(r"<http://127\.0\.0\.1:8000/(.*?)>", TUTORIAL)[1]
    command = [*DOCSTRATA, "serve", "-a", "127.0.0.1:0"]
    with subprocess.Popen(command, cwd=project.root, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            address = re.search(r"http://\S+", server.stderr.readline())[0]
            with urlopen(address + path, timeout=PATIENCE) as response:
                return response.read().decode()
        finally:
            server.terminate()


def apply_diff(project, name, diff):
    lines = diff.splitlines(keepends=True)
    old = "".join(line[1:] for line in lines if not line.startswith("+"))
    new = "".join(line[1:] for line in lines if not line.startswith("-"))
    assert project.read(name).count(old) == 1, f"{name} lacks {old!r}"
    project.write({name: project.read(name).replace(old, new).encode()})


def follow_tutorial(folder):
    """Take each step after the installation. Return the site, and the output of each docstrata command."""
    project, outputs, last_output = Project(folder), {}, None
    for language, file, text in FENCE.findall(TUTORIAL.partition("\n## Start a site\n")[2]):
        if language == "markdown":
            project.write({file: text})
        elif language == "diff":
            apply_diff(project, file, text)
        elif language == "text":
            assert last_output == text
        else:
            assert language == "sh"
            for line in text.splitlines():
                match shlex.split(line):
                    case ["cd", name]:
                        project = Project(project.root / name)
                    case ["git", *arguments]:
                        project.git(*arguments)
                    case ["docstrata", "serve"]:
                        outputs[line] = preview(project)
                    case ["docstrata", *arguments]:
                        outputs[line] = last_output = project.run(*arguments).stdout
                    case _:
                        raise AssertionError(f"this test cannot run `{line}`")
    return project, outputs


def test_the_tutorial_ends_with_a_published_site(tmp_path, monkeypatch):
    remote = Project(tmp_path / "remote.git")
    remote.git("init", "--bare", "-b", "main")
    # git takes the bare repository for the tutorial's URL, and may use no network.
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", f"url.{remote.root.as_uri()}.insteadOf")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", REMOTE)
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")

    project, outputs = follow_tutorial(tmp_path / "home")

    assert "Download the progam" in outputs["docstrata serve"]
    assert outputs["docstrata build"] == outputs["docstrata check"] == ""
    assert "latest/" in project.page("").css_first("a").attrs["href"]
    assert "Install" in project.page("2.0/_changes").css_first("article").text()
    assert project.git("status", "--porcelain") == ""
    assert remote.git("rev-parse", "main") == project.git("rev-parse", "HEAD")
    for version in ("1.0", "2.0", "latest", "next"):
        page = remote.git("show", f"gh-pages:{version}/install/index.html")
        assert "Download the program" in page
        assert ("in a container" in page) == (version != "1.0")
        assert 'rel="canonical" href="https://docs.example.org/latest/install/"' in page
