"""Adds further folders among the unversioned pages: the blog, and docs that have no versions."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from docstrata.core import disk
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Section, Settings, is_safe_name
from docstrata.dialects.docusaurus.layout import routes
from docstrata.sources.model import Edition, NavItem, Page


class ExtraDocs(NamedTuple):
    """This describes what a further instance of Docusaurus' docs plugin holds."""

    name: str
    folder: Path
    url: str
    sidebars: Path | None
    has_sidebar: bool


def extra_docs_of(settings: Settings) -> list[ExtraDocs]:
    section, found = settings.options.section("extra_docs"), []
    for name in section.values:
        if not isinstance(name, str) or not is_safe_name(name):
            raise section.error(name, "must be a plain name, such as community")
        own = section.section(name)
        own.allow_only({"folder", "url", "sidebars"})
        has_sidebar = own.values.get("sidebars") is not False
        sidebars = own.get("sidebars", str, "") if has_sidebar else ""
        file = settings.root / sidebars if sidebars else None
        found.append(ExtraDocs(name, *folder_and_url(settings, own, name), file, has_sidebar))
    return found


def folder_and_url(settings: Settings, section: Section, default: str) -> tuple[Path, str]:
    folder = settings.root / section.get("folder", str, default)
    if not folder.is_dir() or not disk.is_source(folder, settings.project):
        raise section.error("folder", f"must be a folder in the project; {settings.name_of(folder)} is none")
    try:
        return folder, routes.url_of(section.get("url", str, default))
    except ValueError as error:
        raise section.error("url", f"cannot be used: {error}") from None


def moved(part: Edition, mount: str, url: str) -> Edition:
    """Return a copy with `mount` before each path, id and sidebar's name, and `url` before each URL."""

    def page_at(page: Page) -> Page:
        shown = page.meta.get("displayed_sidebar")
        meta = {**page.meta, "displayed_sidebar": f"{mount}{shown}"} if shown else page.meta
        return Page(
            page.source._replace(path=mount + page.source.path), mount + page.id, url + page.url, meta
        )

    def items_at(items: Iterable[NavItem]) -> tuple[NavItem, ...]:
        return tuple(
            item._replace(
                page=item.page and mount + item.page, children=item.children and items_at(item.children)
            )
            for item in items
        )

    return replace(
        part,
        files={mount + path: source._replace(path=mount + path) for path, source in part.files.items()},
        pages={mount + path: page_at(page) for path, page in part.pages.items()},
        sidebars={mount + name: items_at(items) for name, items in part.sidebars.items()},
        generated={mount + path: text for path, text in part.generated.items()},
    )


def joined(edition: Edition, part: Edition, mount: str) -> Edition:
    """Add the pages of a further folder, which has been moved to `mount` already."""
    for path in sorted(part.files.keys() & edition.files.keys()):
        cause = f"the file would be published in the same place as {edition.files[path].name}"
        raise Failure(Finding(part.files[path].name, 1, cause, rule="page-url"))
    routes.check_distinct([*edition.pages.values(), *part.pages.values()])
    return replace(
        edition,
        files={**edition.files, **part.files},
        pages={**edition.pages, **part.pages},
        sidebars={**edition.sidebars, **part.sidebars},
        generated={**edition.generated, **part.generated},
        findings=edition.findings + part.findings,
        mounts=(*edition.mounts, mount),
    )
