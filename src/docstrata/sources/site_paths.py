"""Which parts of the project belong to the site."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from docstrata.core import disk, git
from docstrata.core.settings import Settings

RELEASE_PATHS = ("versioned_docs", "versioned_sidebars", "versions.json")
"""Where releases are kept, beside mkdocs.yml."""
_INCLUDE_LINE = (
    r"--8<--|\{%-? *include|\{!|^import .* from |^INHERIT|read_[a-z]+\(|^[[:space:]]*[^ ]+\.[^ ]+$"
)
"""A line that names a file to include. Within a block of snippets, that is a path alone."""


def site_paths(settings: Settings) -> list[Path]:
    """Return the files and folders that the site's layout and settings name, whether they exist or not."""
    options = settings.options.values
    theme, blog = settings.config.values.get("theme"), options.get("blog")
    extra_docs = settings.options.section("extra_docs")
    names = [
        *(settings.file.name, settings.name_of(settings.docs_dir), *RELEASE_PATHS, "i18n", "diagrams"),
        *(path.name for path in settings.root.glob("sidebars.*")),
        *(options.get(key) for key in ("pages", "static", "components", "sidebars")),
        theme.get("custom_dir") if isinstance(theme, dict) else None,
        blog.get("folder", "blog") if isinstance(blog, dict) else blog,
        *(extra_docs.section(name).get("folder", str, str(name)) for name in extra_docs.values),
    ]
    paths = (Path(os.path.realpath(settings.root / name)) for name in names if name and isinstance(name, str))
    return [path for path in dict.fromkeys(paths) if disk.is_inside(path, settings.project)]


def included_among(settings: Settings, paths: Collection[Path]) -> set[Path]:
    """Return those files and folders that a tracked file of the site includes, imports or is a symlink to.

    Every plugin has its own way to write a path, so only its last part is compared.
    """
    if not paths:
        return set()
    repository, own = settings.project, [str(path) for path in site_paths(settings)]
    links = [link for link, (mode, _) in git.list_index(repository, *own).items() if mode == git.SYMLINK]
    targets = [Path(os.path.realpath(repository / link)) for link in links]
    lines = git.run(repository, "grep", "-IhE", "-e", _INCLUDE_LINE, "--", *own, nothing_is_fine=True)
    words = set(re.findall(r"""[^\s"'()/:!]+/?""", os.fsdecode(lines)))
    return {
        path
        for path in paths
        if path.name.rpartition(" ")[2] + "/" * path.is_dir() in words
        or any(path.is_relative_to(target) or target.is_relative_to(path) for target in targets)
    }
