"""Each distinct article is read once, for all versions and all builds."""

import os

from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.history.article import Article, read_article

_FOLDER = "articles"
_COPIES = "markdown"
_KEEP_SECONDS = 30 * 86400


class ArticleStore:
    """Holds articles by the hash of their HTML, and Markdown copies as files named by their digest."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache.within(_FOLDER)
        self._copies = os.path.join(self._cache.folder, _COPIES)

    def known(self, digest: str) -> Article | None:
        article: Article | None = self._cache.load(digest)
        return article

    def read(self, digest: str, html: bytes) -> Article:
        return self._cache.remember(digest, "", lambda: read_article(html.decode(errors="replace")))

    def keep_copy(self, markdown: str) -> Blob:
        """Put a Markdown copy on disk, so that the text of the whole site need not stay in memory."""
        content = markdown.encode(errors="xmlcharrefreplace")
        blob = Blob.of(content)
        location = os.path.join(self._copies, blob.digest)
        if not os.path.isdir(self._copies):
            os.makedirs(self._copies, exist_ok=True)
        # Two workers may write the same bytes at once, so neither may shorten the file meanwhile.
        with open(location, "r+b", opener=_creating) as file:
            if file.read() != content:
                file.seek(0)
                file.write(content)
                file.truncate()
        return Blob(blob.digest, blob.size, location)

    def sweep(self, copies_in_use: set[str]) -> None:
        self._cache.sweep("slots", _KEEP_SECONDS)
        self._cache.sweep(_COPIES, _KEEP_SECONDS, copies_in_use)


def _creating(location: str, flags: int) -> int:
    return os.open(location, flags | os.O_CREAT, 0o666)
