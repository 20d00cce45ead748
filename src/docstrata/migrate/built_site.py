"""Finds what Docusaurus last built of the site: the `build` folder, else the published branch."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from docstrata.core import disk, git, limits

ReadFile = Callable[[str], bytes | None]
"""A function that returns a file of the built site by its path there, or None if there is none."""


def built_site(root: Path, project: Path, branch: str) -> ReadFile:
    """Return a function that reads the built site's files.

    Nothing is fetched. Without a build, the function finds no file.
    """
    readers = [partial(_from_folder, root / "build", project)]
    if (project / ".git").exists():
        names = (f"refs/remotes/origin/{branch}", f"refs/heads/{branch}")
        readers += [partial(_from_branch, project, name) for name in names]
    for read in readers:
        if any(b"__docusaurus" in (read(name) or b"") for name in ("index.html", "404.html")):
            return read
    return lambda path: None


def _from_folder(folder: Path, project: Path, path: str) -> bytes | None:
    file = folder / path
    with suppress(OSError, ValueError):
        if file.is_file() and disk.is_inside(file, folder) and disk.is_source(file, project):
            return file.read_bytes() if file.stat().st_size <= limits.PAGE_BYTES else None
    return None


def _from_branch(project: Path, ref: str, path: str) -> bytes | None:
    with suppress(git.GitError):
        return git.run(project, "cat-file", "blob", f"{ref}:{path}")
    return None
