"""Which parts of the project belong to the site."""

import os
import re
from pathlib import Path

from docstrata.core import disk, git
from docstrata.core.settings import Settings

RELEASE_PATHS = ("versioned_docs", "versioned_sidebars", "versions.json")
"""Where releases are kept, beside mkdocs.yml."""
_INCLUDE = r"(--8<--|include|import|INHERIT|read_[a-z]+).*[\"'/ ]{0}|^[ \t;]*([^ ]*/)?{0}[^ ]*$"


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


def is_included(settings: Settings, path: Path) -> bool:
    """Tell whether a tracked file of the site includes, imports or is a symlink to this file or folder.

    Every plugin has its own way to write a path, so only its last part is compared.
    """
    own = [str(path) for path in site_paths(settings)]
    for link, (mode, _) in git.list_index(settings.project, *own).items():
        target = Path(os.path.realpath(settings.project / link)) if mode == git.SYMLINK else None
        if target and (path.is_relative_to(target) or target.is_relative_to(path)):
            return True
    name = re.sub(r"[][.*+?(){}|^$\\]", r"\\\g<0>", path.name) + "/" * path.is_dir()
    pattern = _INCLUDE.format(name)
    return bool(git.run(settings.project, "grep", "-IlE", "-e", pattern, "--", *own, nothing_is_fine=True))
