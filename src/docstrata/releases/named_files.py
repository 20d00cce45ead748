"""The partials, data and images that pages in the docusaurus dialect take from outside their folder."""

import posixpath
import re
from collections.abc import Callable, Mapping

from docstrata.dialects.docusaurus.mdx.imports import SCRIPTS, script_files
from docstrata.sources.model import MDX, SITE

_PATH = re.compile(rb"""["'(<!](@site/|\.\.?/)([^"'()<>\n?#]++)""")
_FOR_EVERY_PAGE = b'"@site/src/theme/MDXComponents"'
"""Pages use the components of this file without importing them."""


def named_files(
    docs: str, pages: Mapping[str, bytes], read: Callable[[str], bytes | None]
) -> dict[str, bytes]:
    """Return each such file, and those that it names in turn.

    All paths are relative to mkdocs.yml: `docs`, the keys of `pages` and of the result, and the argument
    of `read`, which gives None where there is no such file.
    """
    found: dict[str, bytes] = {}
    waiting = [*pages.items(), ("", _FOR_EVERY_PAGE)]
    while waiting:
        file, content = waiting.pop()
        for start, rest in _PATH.findall(content):
            written = (start + rest).decode(errors="replace").strip()
            is_from_site = written.startswith(SITE)
            folder = "" if is_from_site else posixpath.dirname(file)
            path = posixpath.normpath(posixpath.join(folder, written.removeprefix(SITE)))
            is_in_own_folder = path.startswith(f"{docs}/") and file in pages and not is_from_site
            if is_in_own_folder or "\0" in path or len(path) > 255:
                continue
            for candidate in (path, *script_files(path)):
                if candidate not in found and (included := read(candidate)) is not None:
                    found[candidate] = included
                    if candidate.endswith((*MDX, *SCRIPTS)):
                        waiting.append((candidate, included))
    return found
