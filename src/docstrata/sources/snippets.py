"""The files that pages include through pymdownx.snippets, found without rendering them."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping

from docstrata.core import disk
from docstrata.core.config_file import Tagged, extensions_of
from docstrata.core.settings import Settings

_MARKER = re.compile(r"""[ \t]*-+8<-+(?:[ \t]+(["'])(.+)\1)?[ \t]*""")
_LINES_OR_SECTION = re.compile(r"(:[-0-9:,]*|:[a-zA-Z][-\w]*)$")


def included_files(
    settings: Settings, docs: str, pages: Mapping[str, bytes], read: Callable[[str], bytes | None]
) -> dict[str, bytes]:
    """Return every snippet that the pages include at any depth, except those in the version's own folder.

    All paths are relative to mkdocs.yml, and may start with `..`: `docs`, the keys of `pages` and of the
    result, and the argument of `read`, which gives None where there is no such file.
    """
    extensions = extensions_of(settings.config.values)
    if "pymdownx.snippets" not in extensions:
        return {}
    options = extensions["pymdownx.snippets"] or {}
    found: dict[str, bytes] = {}
    seen: set[tuple[tuple[str, ...], str]] = set()
    for page, content in pages.items():
        bases = tuple(_bases(settings, options.get("base_path", "."), docs, page))
        names = [*map(str, options.get("auto_append") or ()), *_names_in(content)]
        while names:
            name = names.pop()
            if (bases, name) in seen:
                continue
            seen.add((bases, name))
            for base, path in _candidates(bases, name, options.get("restrict_base_path", True)):
                if (snippet := read(path)) is not None:
                    if not (f"{base}/".startswith(f"{docs}/") and path.startswith(f"{docs}/")):
                        found[path] = snippet
                        if name.startswith("../"):
                            # `a/../b` can be opened only where the folder `a` exists.
                            found[f"{base}/.keep"] = b""
                    names += _names_in(snippet)
                    break
    return found


def _bases(settings: Settings, base_path: object, docs: str, page: str) -> Iterator[str]:
    for base in base_path if isinstance(base_path, list) else [base_path]:
        if isinstance(base, Tagged):
            anchor, _, rest = str(base.value).partition("/")
            start = {"$config_dir": ".", "$docs_dir": docs}.get(anchor, posixpath.dirname(page))
            yield posixpath.normpath(posixpath.join(start, rest))
        elif (folder := settings.root / str(base)).is_relative_to(settings.docs_dir):
            yield posixpath.normpath(posixpath.join(docs, folder.relative_to(settings.docs_dir).as_posix()))
        else:
            yield settings.name_of(folder)


def _candidates(bases: tuple[str, ...], name: str, is_restricted: bool) -> Iterator[tuple[str, str]]:
    if "://" in name or posixpath.isabs(name) or "\0" in name:
        return
    for base in bases:
        if not (is_restricted and posixpath.normpath(name).startswith("../")):
            yield base, posixpath.normpath(posixpath.join(base, name))
        # A base path may itself be the one file that can be included through it.
        if posixpath.basename(base) == name:
            yield base, base


def _names_in(content: bytes) -> Iterator[str]:
    if b"8<-" not in content:
        return
    in_block = False
    for line in disk.clean(content.decode(errors="replace")).split("\n"):
        marker = _MARKER.fullmatch(line)
        if marker and not marker[2]:
            in_block = not in_block
        elif marker or in_block:
            name = (marker[2] if marker else line).strip()
            if name:
                yield _LINES_OR_SECTION.sub("", name).strip()
