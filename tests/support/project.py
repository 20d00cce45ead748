"""A site in a temporary folder, driven through the command line."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import yaml
from selectolax.lexbor import LexborHTMLParser

GIT_ENV = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "Test",
    "GIT_AUTHOR_EMAIL": "test@example.org",
    "GIT_COMMITTER_NAME": "Test",
    "GIT_COMMITTER_EMAIL": "test@example.org",
}


class Project:
    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        self.site = self.root / "site"

    def write(self, files):
        """Text is dedented, bytes are kept as they are, other data becomes JSON, and None deletes."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            elif isinstance(content, bytes):
                path.write_bytes(content)
            elif isinstance(content, str):
                path.write_bytes(textwrap.dedent(content).lstrip("\n").encode())
            else:
                path.write_text(json.dumps(content, indent=2))
        return self

    def configure(self, config=None, **options):
        """Write mkdocs.yml: `config` for MkDocs, and `options` for the docstrata plugin."""
        values = {
            "site_name": "Example",
            "site_url": "https://docs.example.org/",
            "theme": {"name": "material"},
        }
        values |= config or {}
        values["plugins"] = [*values.get("plugins", ["search"]), {"docstrata": options}]
        return self.write({"mkdocs.yml": yaml.safe_dump(values, sort_keys=False)})

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def run(self, *arguments, code=0, env=None):
        """Run docstrata, and check its exit code (None takes any) and that it shows no traceback."""
        done = subprocess.run(
            [sys.executable, "-m", "docstrata", *map(str, arguments)],
            cwd=self.root,
            env={**os.environ, **GIT_ENV, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        done.output = done.stdout + done.stderr
        assert "Traceback" not in done.output, done.output
        assert code is None or done.returncode == code, done.output
        return done

    def findings(self, *arguments, code=None, env=None):
        return json.loads(self.run(*arguments, "--format", "json", code=code, env=env).stdout)

    def page(self, url):
        return LexborHTMLParser((self.site / url / "index.html").read_text(encoding="utf-8"))

    def git(self, *arguments):
        command = ["git", *map(str, arguments)]
        env = {**os.environ, **GIT_ENV}
        done = subprocess.run(command, cwd=self.root, env=env, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def commit(self, message="Edit"):
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")


def snapshot(folder):
    """Every file below a folder, with its bytes."""
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in sorted(folder.rglob("*")) if p.is_file()
    }
