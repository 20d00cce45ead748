"""The templates' `url` filter, which knows the files that lie outside the version's folder."""

from collections.abc import Container
from functools import lru_cache
from urllib.parse import quote, unquote, urljoin

from docstrata.core import urls
from docstrata.engine.job import Job
from docstrata.theme.paths import FROM_ROOT, IN_LANGUAGE


class Linker:
    def __init__(self, job: Job, assets_folder: str, assets: Container[str]) -> None:
        self._job, self._assets_folder, self._assets = job, assets_folder, assets
        self._version_url = quote(job.version.url)
        self._overridden: Container[str] = ()
        self._targets: dict[str, str | None] = {}

    def keep(self, paths: Container[str]) -> None:
        """Note the version's own files, which take the place of the theme's."""
        self._overridden, self._targets = paths, {}

    def url(self, value: str, page_url: str | None) -> str:
        """Return a link from a page to what a template names.

        Without a page the URL starts at the host, as the 404 page is shown at any depth.
        """
        # Material writes URLs into attributes unescaped.
        return self._url(value, page_url).replace('"', "%22")

    def _url(self, value: str, page_url: str | None) -> str:
        if value.startswith(IN_LANGUAGE):
            folder, own = value.removeprefix(IN_LANGUAGE), self._version_url + (page_url or "")
            if page_url is None:
                return urljoin(self._job.settings.base_path, folder)
            return "../" * own.count("/") + folder + own or "./"
        if value not in self._targets:
            if value[:1] in ("#", "/") or not (value.startswith(FROM_ROOT) or urls.is_local(value)):
                return value
            self._targets[value] = self._beyond(value)
        target = self._targets[value]
        if page_url is None:
            within = urls.join(self._version_url, value or ".")
            return self._job.settings.base_path + (within if target is None else target)
        if target is None:
            return _within(value, page_url)
        if target.startswith(self._version_url):
            return _outside(target, self._version_url + page_url)
        return "../" * page_url.count("/") + _outside(target, self._version_url).removeprefix("./") or "./"

    def _beyond(self, value: str) -> str | None:
        if value.startswith(FROM_ROOT):
            return value.removeprefix(FROM_ROOT)
        if value.startswith("../"):
            return urls.join(self._version_url, value)
        if value in self._overridden:
            return None
        path = unquote(value.partition("?")[0])
        if "." in path.rpartition("/")[2].strip(".") and path in self._job.static:
            return value
        return quote(self._assets_folder) + value if value in self._assets else None


@lru_cache(maxsize=1 << 14)
def _within(value: str, page_url: str) -> str:
    from mkdocs.utils import get_relative_url

    return get_relative_url(value.replace("\\", "/") or ".", page_url)


@lru_cache(maxsize=1 << 10)
def _outside(target: str, start: str) -> str:
    path, rest = urls.cut(target)
    return urls.relative(path, start) + rest
