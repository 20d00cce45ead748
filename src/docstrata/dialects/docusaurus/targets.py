"""Where a link leads, by Docusaurus' rules."""

import os
import posixpath
import re
from functools import lru_cache
from urllib.parse import quote, unquote

from docstrata.core import disk, urls
from docstrata.core.blobs import SHARED, Blob
from docstrata.dialects.docusaurus.layout.routes import is_index, normal
from docstrata.dialects.model import Reference
from docstrata.sources.model import MDX, SITE, Page, Source
from docstrata.sources.tree import SourceTree

_FILE = re.compile(r"\.[A-Za-z][A-Za-z0-9]*$|\.7z$")
_IMAGES = {".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".ico", ".bmp"}


class Targets:
    def __init__(self, tree: SourceTree) -> None:
        self._tree = tree
        self._root = tree.version.url
        self._files = {normal(path): source for path, source in tree.edition.files.items()}
        self._pages = {normal(path): page for path, page in tree.edition.pages.items()}
        self._urls = {page.url for page in self._pages.values()}
        self._by_name = {normal(page.source.name): page for page in self._pages.values()}
        options = tree.settings.options
        is_chosen = options.values.get("trailing_slash") is not None
        self._trailing_slash = options.get("trailing_slash", bool, False) if is_chosen else None
        # A release is a copy of the docs folder, so a path through that folder means its own page.
        own_folder = tree.version.label.rpartition(":")[2]
        docs_folder = tree.settings.name_of(tree.settings.docs_dir)
        self._folders = [f"{own_folder}/", f"{docs_folder}/"] if tree.version.name else [f"{own_folder}/"]

    def resolve(self, page: Page, reference: Reference, shared: dict[str, Blob]) -> str:
        """Return the URL for the built page. A file that it needs is added to `shared`."""
        written = reference.destination
        # A list of posts shows each one's opening, whose links mean what they mean in the post.
        post = (
            None
            if page.source.location
            else self._pages.get(normal(_beside(page.source.path, reference.origin)))
        )
        if post:
            reference = reference._replace(origin="")
            if written.startswith("#"):
                written = f"./{quote(posixpath.basename(post.source.path))}{written}"
        if written[:1] in ("#", "?", ""):
            return written
        if is_literal := written.startswith("pathname://"):
            written = written.removeprefix("pathname://")
        if not urls.is_local(written):
            return written
        path, suffix = urls.cut(written)
        path = normal(unquote(path))
        if is_literal and not path.startswith("/"):
            return written
        target = path[1:] if is_literal else self._target(post or page, path, reference, shared)
        if target is None:
            return written
        if target.startswith(root := self._root):
            return _href(target[len(root) :], page.url) + suffix
        return _href(target, root + page.url) + suffix

    def from_site(self, path: str) -> str:
        """Return a path from the site's root, with the slash that a page's URL ends in."""
        # Docusaurus puts the base path, a language's folder included, before a link that lacks it.
        settings = self._tree.settings
        starts = [unquote(settings.base_path), f"/{settings.language}/" if settings.to_top else "/"]
        start = next((start for start in starts if (path + "/").startswith(start)), "")
        path = urls.join("", path[len(start) :].lstrip("/"))
        is_file = _FILE.search(path) and path.removeprefix(self._root) + "/" not in self._urls
        return path if is_file or path[-1:] in ("", "/") or path in self._tree.static else path + "/"

    def find_file(self, page: Page, origin: str) -> Source | None:
        """Return the file at a path from the page's folder, or from `@site/`."""
        tree = self._tree
        if origin.startswith(SITE):
            location = tree.place_of(origin.removeprefix(SITE))
        elif self._holds(page, path := _beside(page.source.path, origin)):
            return self._files.get(normal(path))
        else:
            location = self._frozen_copy(path) or os.path.join(self._folder_on_disk(page), origin)
        if (content := tree.read_outside(location, limit=None)) is None:
            return None
        name = disk.relative(location, tree.version.base if tree.version.ref else tree.settings.root)
        return Source(name, name, os.path.normpath(location), disk.digest(content), len(content))

    def _frozen_copy(self, path: str) -> str | None:
        """Return a release's own copy of a file that its pages reached from outside the docs folder."""
        version, settings = self._tree.version, self._tree.settings
        if version.base == settings.root:
            return None
        location = os.path.normpath(os.path.join(version.base, settings.name_of(settings.docs_dir), path))
        is_own = (
            disk.is_inside(location, version.folder) and self._tree.read_outside(location, None) is not None
        )
        return location if is_own else None

    def _mount(self, page: Page) -> str:
        """Return the root of the page's own folder on disk, among the edition's paths."""
        return next(filter(page.source.path.startswith, self._tree.edition.mounts), "")

    def _folder_on_disk(self, page: Page) -> str:
        """Return where a page's file is. For a generated page, that is where it would be."""
        if page.source.location:
            return os.path.dirname(page.source.location)
        mount = self._mount(page)
        other = next(source for path, source in self._files.items() if path.startswith(mount))
        way = posixpath.relpath(
            posixpath.dirname(f"/{page.source.path}"), posixpath.dirname(f"/{other.path}")
        )
        return os.path.join(os.path.dirname(other.location), way)

    def _holds(self, page: Page, path: str) -> bool:
        return path.startswith(self._mount(page)) and not path.startswith("../")

    def _target(self, page: Page, path: str, reference: Reference, shared: dict[str, Blob]) -> str | None:
        origin = path if path.startswith(SITE) else _beside(reference.origin, path)
        if path.lower().endswith(MDX) and (found := self._page(page, path, origin)):
            return self._root + found.url
        if path.startswith("/"):
            return self._static_file(path) or self.from_site(path)
        if reference.kind == "image" or _FILE.search(path) or path.startswith(SITE):
            is_markdown = path.lower().endswith(MDX)
            if not is_markdown and (source := self.find_file(page, origin)):
                return self._share(source, shared)
        own = self._root + page.url
        starts = [own] if self._ended_in_slash(page) else [own.rstrip("/"), own]
        candidates = [urls.join(start, path) for start in starts]
        for candidate in candidates:
            for url in (candidate, candidate + "/"):
                if url.startswith(self._root) and url[len(self._root) :] in self._urls:
                    return url
        if reference.kind == "image" or path.lower().endswith(MDX) or path.startswith(SITE):
            return None
        return None if candidates[0].startswith("../") else self.from_site(candidates[0])

    def _ended_in_slash(self, page: Page) -> bool:
        """Tell whether the page's URL in Docusaurus ends in a slash, which decides where relative links
        start.
        """
        if self._trailing_slash is not None:
            return self._trailing_slash
        return not page.url or is_index(page.source.path)

    def _static_file(self, path: str) -> str | None:
        """Return the static file that a path through the static folder names.

        `require` finds `/static/logo.png` from the site's folder, and readers get it at `/logo.png`.
        """
        settings = self._tree.settings
        if not settings.static_dir or path[1:] in self._tree.static:
            return None
        within = path.removeprefix(f"/{settings.name_of(settings.static_dir)}/")
        return within if within in self._tree.static else None

    def _page(self, page: Page, path: str, origin: str) -> Page | None:
        tries = [] if path.startswith(("/", SITE)) else [_beside(page.source.path, origin)]
        if not path.startswith(("./", "../")):
            rooted = posixpath.normpath(path.removeprefix(SITE).lstrip("/"))
            tries += [self._mount(page) + rooted, rooted, *map(rooted.removeprefix, self._folders)]
            tries += [self._by_name[rooted].source.path] if rooted in self._by_name else []
        elif tries[0].startswith("../"):
            tries += [posixpath.normpath(folder + tries[0]).removeprefix(folder) for folder in self._folders]
        return next((self._pages[path] for path in tries if path in self._pages), None)

    def _share(self, source: Source, shared: dict[str, Blob]) -> str:
        suffix = posixpath.splitext(source.path)[1].lower()
        settings = self._tree.settings
        # A download keeps its name; an image needs none, and so is stored once under all its names.
        name = suffix if suffix in _IMAGES else "/" + posixpath.basename(source.path)
        path = f"{settings.to_top}{settings.prefix}{SHARED}{source.digest[:16]}{name}"
        shared[path] = Blob(source.digest, source.size, source.location)
        return path


@lru_cache(1 << 14)
def _href(target: str, start: str) -> str:
    return quote(urls.relative(target, start), safe="/@+,=~!$&'()*;")


@lru_cache(1 << 14)
def _beside(file: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(file), path))
