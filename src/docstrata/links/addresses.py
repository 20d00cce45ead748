"""Where a link leads in the built site, as a browser on a plain static host would find it."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from docstrata.core import git, urls
from docstrata.engine.result import BuiltPage
from docstrata.site.result import Site
from docstrata.sources.model import LATEST, Edition

_PARTS = re.compile(
    r"((?:[A-Za-z][A-Za-z0-9+.-]*:)?//[^/?#]*|[A-Za-z][A-Za-z0-9+.-]*:|)([^?#]*)([^#]*)(.*)", re.S
)
_VERSION_NAME = re.compile(
    r"(?:[a-z]+[-_]|v)?\d[\w+-]*(?:\.(?!html?$)[\w+-]+)*|stable|dev|devel|develop|main|master|nightly|lts",
    re.I,
)
_REDIRECTS = 20


class Address(NamedTuple):
    """A link cut into parts that join to the same text again. Any text can be cut so."""

    origin: str
    path: str
    query: str
    """The query with its `?`."""
    fragment: str
    """The fragment with its `#`."""

    @staticmethod
    @lru_cache(1 << 14)
    def of(link: str) -> "Address":
        match = _PARTS.match(link)
        assert match
        return Address(*match.groups())

    @property
    def anchor(self) -> str:
        """The id that the fragment names, without a text directive."""
        return self.fragment[1:].partition(":~:")[0]

    @property
    def is_rooted(self) -> bool:
        return bool(self.origin) or self.path.startswith("/")

    def with_anchor(self, anchor: str) -> "Address":
        if anchor == self.anchor:
            return self
        return self._replace(fragment="#" + anchor + self.fragment[1 + len(self.anchor) :])

    def __str__(self) -> str:
        return "".join(self)


class Folder(NamedTuple):
    """A folder that serves a version's pages: its own, or an alias."""

    url: str
    key: str
    """The version's key, in the site and in the catalog."""
    name: str


class Landing(NamedTuple):
    """A file that a link reaches."""

    url: str
    folder: Folder | None
    page: BuiltPage | None


def has_anchor(anchors: frozenset[str], anchor: str) -> bool:
    """Tell whether a browser finds the anchor on a page with these. Every page has a top."""
    return anchor in anchors or unquote(anchor) in anchors or anchor.lower() in ("", "top")


def path_from(start: str, address: Address) -> str:
    """Follow a relative link from the page at `start`. A browser reads a backslash as a slash."""
    return urls.join(start, unquote(address.path.replace("\\", "/")))


def host_of(url: str) -> str:
    """Return the host, with its port unless that is a default one. A malformed URL has none."""
    try:
        parts = urlsplit(url)
        return (parts.hostname or "") + (f":{parts.port}" if parts.port not in (None, 80, 443) else "")
    except ValueError:
        return ""


def is_web(address: Address) -> bool:
    return address.origin.lower().startswith(("http:", "https:", "//"))


def is_malformed(address: Address) -> bool:
    return is_web(address) and not re.fullmatch(r"[\w:-]+(\.[\w:-]+)*\.?(:\d+)?", host_of(address.origin))


@dataclass(frozen=True)
class SiteMap:
    """Answers what a built site serves at a path. Paths within the site have no leading slash."""

    site: Site

    @cached_property
    def host(self) -> str:
        return host_of(self.site.settings.site_url)

    @cached_property
    def base(self) -> str:
        return unquote(self.site.settings.base_path)

    @cached_property
    def folders(self) -> dict[str, Folder]:
        found: dict[str, Folder] = {}
        for key, edition in self.site.editions.items():
            version = edition.version
            parent = version.url.removesuffix(f"{version.name}/")
            found |= {
                f"{parent}{alias}/": Folder(f"{parent}{alias}/", key, alias) for alias in version.aliases
            }
            found[version.url] = Folder(version.url, key, version.name)
        return found

    @cached_property
    def pages(self) -> dict[str, dict[str, BuiltPage]]:
        """All pages, by their version's key and then by their HTML file within the version."""
        editions = self.site.editions.items()
        return {key: {urls.file_of(page.url): page for page in built.pages} for key, built in editions}

    @cached_property
    def _roots(self) -> list[str]:
        """The folder of each language, the longest first."""
        prefix, versions = self.site.settings.prefix, (built.version for built in self.site.editions.values())
        roots = {version.url.removesuffix(f"{prefix}{version.name}/") for version in versions}
        return sorted(roots | {""}, key=len, reverse=True)

    def root_of(self, url: str) -> str:
        """Return the folder of the language that a path is in."""
        return next(root for root in self._roots if url.startswith(root))

    def latest_for(self, url: str) -> Folder | None:
        """Return the prefix as a folder of the latest version, which serves the paths that name none."""
        prefix = self.root_of(url) + self.site.settings.prefix
        latest = self.folders.get(f"{prefix}{LATEST}/") if url.startswith(prefix) else None
        return Folder(prefix, latest.key, "") if latest else None

    def sources_of(self, key: str) -> Edition | None:
        return self.site.catalog.editions.get(key) if key else self.site.catalog.unversioned

    def is_versioned(self, key: str) -> bool:
        return bool(self.site.editions[key].version.name)

    def url_of(self, key: str, page: BuiltPage | None) -> str:
        """Return the URL within the site of a page, or of its version."""
        return self.site.editions[key].version.url + (page.url if page else "")

    def page_at(self, key: str, url: str) -> BuiltPage | None:
        return self.pages.get(key, {}).get(urls.file_of(url))

    def is_editable(self, key: str) -> bool:
        """Tell whether a version's pages have their sources in the work tree."""
        return self.sources_of(key) is not None and not self.site.editions[key].version.ref

    def copies_of(self, key: str, page: BuiltPage) -> dict[str, list[BuiltPage]]:
        """Return the same page in each version that has it, by the version's key. One may hold it twice."""
        catalog, found = self.site.catalog, {}
        copies = catalog.copies(key, page.path) if (key, page.path) in catalog.identity else {}
        for other, pages in copies.items():
            found[other] = list(filter(None, (self.page_at(other, copy.url) for copy in pages)))
        return found

    def is_moving(self, url: str) -> bool:
        """Tell whether a path names no fixed release: the latest, the unreleased one, or none at all."""
        folder = self.folder_of(url)
        return folder is None or folder.name in ("", LATEST, self.site.settings.unreleased)

    def is_own(self, address: Address) -> bool:
        """Tell whether a link stays on the site's host."""
        if not address.origin:
            return True
        return bool(self.host) and is_web(address) and host_of(address.origin) == self.host

    def on_host(self, start: str, address: Address) -> str:
        """Return the path on the host to which a link on the page at `start` leads."""
        return "/" + path_from("/" if address.is_rooted else self.base + start, address).lstrip("/")

    def within(self, path: str) -> str | None:
        """Turn a path on the host into one within the site, or into None if it lies outside."""
        return path[len(self.base) :] if (path + "/").startswith(self.base) else None

    def folder_of(self, url: str) -> Folder | None:
        end = len(url)
        while end > 0:
            if folder := self.folders.get(url[:end] + "/"):
                return folder
            end = url.rfind("/", 0, end)
        return self.folders.get("")

    def follow(self, url: str) -> Landing | None:
        """Return the file at which a reader arrives after any redirect pages, or None if there is none."""
        files, redirects = self.site.files, self.site.redirects
        is_exact = True  # A redirect to a fragment of its own drops the link's.
        for _ in range(_REDIRECTS):
            if urls.file_of(url) not in files:
                url += "/"
                if url + "index.html" not in files:
                    return None
            target = redirects.get(url, redirects.get(url.removesuffix("index.html")))
            if target is None or not urls.is_local(target):
                folder = self.folder_of(url)
                page = self.page_at(folder.key, url[len(folder.url) :]) if folder else None
                return Landing(url, folder, page if is_exact else None)
            url, is_exact = Address.of(target).path, is_exact and "#" not in target
        return None

    def may_be_on_missing_branch(self, url: str) -> bool:
        """Tell whether a path may lie in a version of the published branch, which this clone lacks."""
        folder, prefix = self.folder_of(url), self.root_of(url) + self.site.settings.prefix
        if (folder and folder.name) or not url.startswith(prefix):
            return False
        return bool(_VERSION_NAME.fullmatch(url[len(prefix) :].partition("/")[0])) and self._lacks_branch

    @cached_property
    def _lacks_branch(self) -> bool:
        """Tell whether a remote may have a published branch that was never fetched, as in most CI jobs."""
        settings = self.site.settings
        if not settings.has_git or not git.text(settings.project, "remote"):
            return False
        branch = settings.options.get("branch", str, "gh-pages")
        return not git.text(
            settings.project, "for-each-ref", f"refs/heads/{branch}", f"refs/remotes/*/{branch}"
        )

    def is_unbuilt(self, url: str) -> bool:
        """Tell whether a path may belong to a part of the site that this run did not build."""
        site, folder = self.site, self.folder_of(url)
        if folder and folder.name:
            return False
        if site.catalog.unversioned and "" not in site.editions:
            return True
        prefix = self.root_of(url) + site.settings.prefix
        if not (url + "/").startswith(prefix):
            return False
        name = url[len(prefix) :].partition("/")[0]
        return not self.latest_for(prefix) or any(name in v.names for v in site.versions)
