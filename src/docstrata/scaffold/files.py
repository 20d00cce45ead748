"""A new site's files, and the workflows fitted to where the site lies."""

import json
import re
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from docstrata.core import disk, git
from docstrata.core.findings import UsageError
from docstrata.scaffold.requirements import requirements

WORKFLOWS = (
    "docstrata/action.yml",
    "workflows/docs-publish.yml",
    "workflows/docs-pull-request.yml",
    "workflows/docs-refresh.yml",
)
"""The workflows' paths below `.github/`. They are written for a site at the top of a repository, on main."""

_CONFIG = """\
site_name: {name}
{address}
theme:
  name: material

markdown_extensions:
  - admonition
  - attr_list
  - pymdownx.details
  - pymdownx.snippets
  - pymdownx.superfences
  - pymdownx.tabbed:
      alternate_style: true
  - toc:
      permalink: true

plugins:
  - search
  - docstrata
"""
_HOME = """\
# Welcome

This page is `docs/index.md`. Every Markdown file that you add beside it becomes a page.

| Command | What it does |
|---|---|
| `docstrata serve` | Previews the site, and reloads it when you save |
| `docstrata version add 1.0` | Cuts a release from these pages |
| `docstrata publish --push` | Publishes every version to the branch `gh-pages` |
"""
_NO_ADDRESS = """\
# The address at which readers find the site. Canonical links and the sitemap need it.
# site_url: https://example.org/
"""


def site_files(folder: Path) -> dict[Path, bytes]:
    """Return the files of a new site. The workflows go to the top of the repository, where GitHub looks."""
    top = disk.work_tree(folder) or folder
    config = next(iter(sorted(folder.glob("mkdocs.y*ml"), reverse=True)), folder / "mkdocs.yml")
    site = {}
    if not config.exists():
        if any(folder.glob("docusaurus.config.*")):
            raise UsageError("this is a Docusaurus site; run `docstrata migrate` first, and then init")
        text = _CONFIG.format(name=_quoted(top.name), address=_address(top))
        site = {config: text, folder / ".gitignore": "/site/\n/.cache/\n"}
        site |= {} if any(folder.glob("docs/**/*.md")) else {folder / "docs" / "index.md": _HOME}
    github = workflows(top, config.relative_to(top), _default_branch(top)) | requirements(config)
    contents = {path: text.encode() for path, text in site.items()}
    return contents | {top / ".github" / name: content for name, content in github.items()}


def workflows(top: Path, config: Path, branch: str) -> dict[str, bytes]:
    """Fit the templates to a repository. `config` is the path of mkdocs.yml from its top."""
    values = {
        '"main"': _quoted(branch),
        '"mkdocs.yml"': _quoted(config.as_posix()),
        '".cache/docstrata"': _quoted((config.parent / ".cache/docstrata").as_posix()),
    }
    if (top / ".gitmodules").is_file():
        values["submodules: false"] = "submodules: recursive"
    attributes = [
        top / path for path in _ask(top, "ls-files", "-z").split("\0") if path.endswith(".gitattributes")
    ]
    if any(file.is_file() and b"filter=lfs" in file.read_bytes() for file in attributes):
        values["lfs: false"] = "lfs: true"
    slots = re.compile("|".join(map(re.escape, values)))
    templates = {
        name: files(__package__).joinpath("github", *name.split("/")).read_text("utf-8") for name in WORKFLOWS
    }
    return {name: slots.sub(lambda slot: values[slot[0]], text).encode() for name, text in templates.items()}


def write_new(path: Path, content: bytes) -> bool:
    """Write a file unless something is there, even a broken symlink. Tell whether it was written."""
    if path.exists() or path.is_symlink():
        return False
    disk.write_atomic(path, content)
    return True


def _address(top: Path) -> str:
    """Return the settings with the site's address, which is known for a repository on GitHub."""
    origin = _ask(top, "remote", "get-url", "origin")
    if not (match := re.search(r"(?:^|[@/])github\.com[:/]([\w-]+)/([\w.-]+?)(?:\.git)?/?$", origin)):
        return _NO_ADDRESS
    host, name = f"{match[1].lower()}.github.io", match[2]
    path = "" if name.lower() == host else f"{quote(name)}/"
    return f"site_url: https://{host}/{path}\nrepo_url: https://github.com/{match[1]}/{name}\n"


def _default_branch(top: Path) -> str:
    if remote := _ask(top, "symbolic-ref", "refs/remotes/origin/HEAD"):
        return remote.removeprefix("refs/remotes/origin/")
    usual = _ask(top, "branch", "--list", "--format=%(refname:lstrip=2)", "main", "master").split()
    return next(iter(usual), None) or _ask(top, "branch", "--show-current") or "main"


def _ask(top: Path, *arguments: str) -> str:
    """Return git's answer, or nothing, as a new site need have no repository, remote or commit yet."""
    try:
        return git.text(top, *arguments) if (top / ".git").exists() else ""
    except git.GitError:
        return ""


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
