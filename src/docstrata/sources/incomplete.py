"""A checkout that lacks content. What is made from it would lack that content too."""

import glob
import os
import re
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

from docstrata.core import git
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
from docstrata.sources.model import Source
from docstrata.sources.site_paths import included_among, site_paths

_LFS_POINTER = re.compile(
    rb"version https://git-lfs\.github\.com/spec/v1\r?\n(ext-.*\n)*oid sha256:[0-9a-f]{64}\r?\nsize \d+\r?\n"
)
_POINTER_SIZES = range(120, 1024)
_NAMED_AT_MOST = 10


def refuse_incomplete_checkout(settings: Settings) -> None:
    """Stop if git has not checked out all of the site. Call this first: a build would fail less clearly."""
    if settings.has_git:
        own = tuple(os.path.join(path, "") for path in site_paths(settings))
        _refuse(list(_gaps(settings, settings.project, own)))


def refuse_missing_content(settings: Settings, sources: Iterable[Source]) -> None:
    """Stop if one of the files is a Git LFS pointer, or if what `generated` lists has not been made."""
    small = {source.digest: source for source in sources if source.size in _POINTER_SIZES}
    findings = [
        Finding(
            source.name,
            1,
            "this is a Git LFS pointer, in place of the file's content",
            mend="git lfs install && git lfs pull",
            rule="incomplete",
        )
        for source in small.values()
        if _LFS_POINTER.fullmatch(source.digested_bytes())
    ]
    _refuse(findings)
    for entry in settings.options.strings("generated"):
        pattern = entry.lstrip("/")
        matches = glob.iglob(pattern, root_dir=settings.root, recursive=True, include_hidden=True)
        if not (settings.root / pattern).exists() and not any(matches):
            cause = f"lists {entry}, which is not there; generate it first, or take it off the list"
            raise Failure(*settings.options.error("generated", cause).findings)


def _refuse(findings: list[Finding]) -> None:
    if findings:
        raise Failure(*findings[:_NAMED_AT_MOST])


def _gaps(settings: Settings, repository: Path, own: tuple[str, ...]) -> Iterator[Finding]:
    """Yield what a repository and its submodules lack of the site, whose paths start with one of `own`."""

    def gap(location: str, cause: str, command: str) -> Finding:
        return Finding(settings.name_of(Path(location)), 1, cause, rule="incomplete", mend=command)

    for path, (mode, is_skipped) in git.list_index(repository).items():
        if not is_skipped and mode not in (git.SUBMODULE, git.SYMLINK):
            continue
        location = os.path.normpath(os.path.join(repository, path))
        is_own = os.path.join(location, "").startswith(own)
        if mode == git.SUBMODULE:
            if os.path.isdir(location) and os.listdir(location):
                if is_own and os.path.exists(os.path.join(location, ".git")):
                    yield from _gaps(settings, Path(location), own)
            elif is_own or _is_needed(settings, Path(location)):
                argument = shlex.quote(os.path.relpath(location)) if repository == settings.project else ""
                command = f"git submodule update --init --recursive {argument}".rstrip()
                yield gap(location, "this submodule is not checked out", command)
        elif is_own and is_skipped and not os.path.lexists(location):
            yield gap(location, "this sparse checkout leaves the file out", "git sparse-checkout disable")
        elif is_own and mode == git.SYMLINK and _is_symlink_as_text(repository, path):
            command = f"git -c core.symlinks=true restore {shlex.quote(os.path.relpath(location))}"
            yield gap(location, "git checked this symlink out as a text file", command)


def _is_needed(settings: Settings, submodule: Path) -> bool:
    """Tell whether the site reads a submodule outside its own folders. Others may well stay empty."""
    values = settings.config.values
    texts = _texts([values.get(key) for key in ("plugins", "hooks", "markdown_extensions", "nav")])
    named = [Path(os.path.normpath(settings.root / text.removeprefix("!include "))) for text in texts]
    is_named = any(path.is_relative_to(submodule) for path in (*named, *site_paths(settings)))
    return is_named or bool(included_among(settings, [submodule]))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _is_symlink_as_text(repository: Path, path: str) -> bool:
    file = repository / path
    if file.is_symlink() or not file.is_file():
        return False
    return git.read_objects(repository, [f":0:{path}"]) == [file.read_bytes()]
