"""A site in a git repository with a local bare remote, and what that remote's branch holds."""

import json
import os
import posixpath
import re
import shlex
import subprocess
import sys
from urllib.parse import unquote

from support.project import GIT_ENV, Project
from support.stock import MKDOCS, as_the_forks_ask

HOME = "# Home\n\nSee [the guide](guide.md).\n"
GUIDE = "# Guide\n\nAlpha beta.\n"
# mike prefers ProperDocs, which some plugins install and which lacks MkDocs' built-in themes.
MIKE = f"from mike import driver, mkdocs_utils; mkdocs_utils._program_name = {MKDOCS!r}; driver.main()"


def small_site(project, config=None, **options):
    pages = {"index.md": HOME, "guide.md": GUIDE}
    folders = "docs", "versioned_docs/version-1.0", "versioned_docs/version-2.0"
    project.write({f"{folder}/{name}": text for folder in folders for name, text in pages.items()})
    return project.configure(config, **options)


def run_tool(project, name, *arguments):
    """Run mike or MkDocs in the project, and return what it prints."""
    tools = os.path.dirname(sys.executable)
    env = os.environ | GIT_ENV | {"PATH": tools + os.pathsep + os.environ["PATH"]}
    command = [MKDOCS if name == "mkdocs" else name, *arguments]
    with as_the_forks_ask(project.root):
        done = subprocess.run(command, cwd=project.root, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


class Remote(Project):
    def __init__(self, project, branch="gh-pages"):
        """Commit the project, and push it to a new bare repository beside it."""
        super().__init__(project.root.parent / "remote.git")
        self.branch = branch
        self.git("init", "-q", "--bare", "-b", "main")
        project.commit("Start")
        project.git("remote", "add", "origin", self.root)
        project.git("push", "-q", "--tags", "origin", "main")

    def clone(self, name, *options):
        self.git("clone", "-q", *options, self.root.as_uri(), self.root.parent / name)
        return Project(self.root.parent / name)

    def commit_to_branch(self, files, links=None):
        """A commit by somebody else."""
        other = self.clone(f"other-{len(list(self.root.parent.iterdir()))}")
        other.git(
            "switch",
            "-q",
            *[self.branch] if self.git("branch", "--list", self.branch) else ["--orphan", self.branch],
        )
        other.write(files)
        for name, target in (links or {}).items():
            (other.root / name).symlink_to(target)
        other.commit("By somebody else")
        other.git("push", "-q", "origin", self.branch)

    def subjects(self):
        return self.git("log", "--format=%s", self.branch).splitlines()

    def files(self, revision=None):
        """Each file's object id."""
        rows = self.git("ls-tree", "-rz", revision or self.branch).split("\0")
        return {row.split("\t")[1]: row.split()[2] for row in rows if row}

    def changed(self):
        """The paths that the last commit touched."""
        old, new = self.files(f"{self.branch}^"), self.files()
        return {path for path in old.keys() | new.keys() if old.get(path) != new.get(path)}

    def show(self, path):
        return self.git("show", f"{self.branch}:{path}")

    def holding(self, word, revision=None):
        """The files that hold the word."""
        command = ["git", "grep", "-l", word, revision or self.branch]
        rows = subprocess.run(command, cwd=self.root, capture_output=True, text=True).stdout.splitlines()
        return [row.partition(":")[2] for row in rows]

    def ever_held(self, word):
        """Whether any commit of any branch has the word."""
        return any(self.holding(word, commit) for commit in self.git("rev-list", "--all").split())

    def versions(self, prefix=""):
        return {entry.pop("version"): entry for entry in json.loads(self.show(prefix + "versions.json"))}

    def lands_on(self, url):
        """The URL at which a reader ends, through any redirects."""
        for _ in range(4):
            page = self.show(url if url.endswith(".html") else url + "index.html")
            if not (match := re.search(r'http-equiv="refresh" content="\d+; ?url=([^"]*)"', page)):
                return url
            path = posixpath.normpath(posixpath.join("/" + posixpath.dirname(url), unquote(match[1])))[1:]
            url = path + "/" * (bool(path) and not path.endswith(".html"))
        raise AssertionError(f"{url} redirects in a circle")


class FakeGitHub:
    """A `gh` on PATH that notes its calls, and knows whether its one pull request is open."""

    def __init__(self, folder):
        self.log = folder / "gh.log"
        self.log.touch()
        program = folder / "bin" / "gh"
        program.parent.mkdir(exist_ok=True)
        # Through the shell, as the path after `#!` cannot hold a space.
        command = shlex.join([sys.executable, "-c", f"LOG = {str(self.log)!r}\n{_GH}"])
        program.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        program.chmod(0o755)
        self.env = {
            "PATH": os.pathsep.join(
                [str(program.parent), os.path.dirname(sys.executable), os.environ["PATH"]]
            )
        }

    def calls(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]


_GH = """
import json
import os, sys
verbs = [verb for line in open(LOG) if (verb := json.loads(line)[0]) in ("create", "close")]
print(json.dumps([*sys.argv[2:], sys.stdin.read()]), file=open(LOG, "a"))
mine = [{"number": 7, "isCrossRepository": False}] * (verbs[-1:] == ["create"])
print(json.dumps([{"number": 3, "isCrossRepository": True}, *mine]) if sys.argv[2] == "list" else "pull/7")
"""
