"""Finishing for the versions that stay on the published branch. It starts by undoing what it did before."""

import os
import re
from collections.abc import Iterable, Iterator

from docstrata.core import disk, urls
from docstrata.core.blobs import Blob, apply_patches
from docstrata.core.cache import Cache
from docstrata.history import page_html
from docstrata.history.article import read_article
from docstrata.site.finishing import Finish, link_patches
from docstrata.site.records import branch_folder
from docstrata.site.result import Recorded
from docstrata.site.upgrade import with_canonical, without_upgrade
from docstrata.theme.paths import CHANGES_FILE, markdown_name

_FOLDER = "refinished"
_KEEP_SECONDS = 3600
_ALTERNATE = re.compile(rb"<link [^<>]* data-ds-alternate>")


def refinish(cache: Cache, finish: Finish, version: Recorded) -> dict[str, Blob]:
    """Return the files of a kept version whose content must change, by path on the branch."""
    paths = _outdated(finish, version)
    if not paths:
        return {}
    folder = f"{branch_folder(finish.settings)}{finish.version.name}/"
    return {folder + path: blob for path, blob in _on_disk(cache, _changed(finish, version, paths)).items()}


def _outdated(finish: Finish, version: Recorded) -> list[str]:
    """Tell from the stored record which files may have to change, without reading any."""
    now = finish.state()
    before = version.stored.finished if version.stored else None
    if before is None or before.key != now.key:
        return [path for path in version.files.paths if path.endswith(".html")]
    paths = [urls.file_of(url) for url, to in now.canonical.items() if before.canonical.get(url) != to]
    return [*paths, CHANGES_FILE] if finish.changes and before.changes != now.changes else paths


def _changed(finish: Finish, version: Recorded, paths: list[str]) -> Iterator[tuple[str, bytes]]:
    own_files = set(version.own_files)
    for path, published in version.files.read(paths):
        url = urls.url_of(path)
        is_page = url in version.record.pages
        html = without_upgrade(published)
        links = link_patches(finish.rewrite, html)
        html = apply_patches(html, links)
        if is_page and links and version.is_ours and markdown_name(path) not in own_files:
            yield markdown_name(path), _markdown_copy(finish, html)
        if is_page:
            html = _our_page(finish, url, html) if version.is_ours else _upgraded(finish, url, html)
        elif path == CHANGES_FILE and finish.changes:
            html = finish.with_changes(html)
        if html != published:
            yield path, html


def _our_page(finish: Finish, url: str, html: bytes) -> bytes:
    bare = _ALTERNATE.sub(b"", html)
    patches = finish.canonical_patches(url, page_html.find_canonical(bare))
    return apply_patches(bare, patches) if patches else html


def _upgraded(finish: Finish, url: str, html: bytes) -> bytes:
    if finish.upgrade is None:
        return html
    place = page_html.find_canonical(html)
    if url in finish.canonical and not (place and finish.is_authors_choice(url, place.url)):
        html = with_canonical(html, place, finish.tags_for(finish.canonical[url])[0])
    return finish.upgrade.with_scripts(html, finish.folder + url)


def _markdown_copy(finish: Finish, html: bytes) -> bytes:
    article = read_article((page_html.find_article(html, True) or b"").decode(errors="replace"))
    return article.markdown(finish.rewrite.url if finish.rewrite else str).encode(errors="xmlcharrefreplace")


def _on_disk(cache: Cache, contents: Iterable[tuple[str, bytes]]) -> dict[str, Blob]:
    """Put the files into one file of the cache, since all pages of all releases may change at once."""
    cache.sweep(_FOLDER, _KEEP_SECONDS)
    location = cache.folder / _FOLDER / os.urandom(8).hex()
    location.parent.mkdir(parents=True, exist_ok=True)
    blobs = {}
    with open(location, "wb") as file:
        for path, content in contents:
            blobs[path] = Blob(disk.digest(content), len(content), str(location), file.tell())
            file.write(content)
    return blobs
