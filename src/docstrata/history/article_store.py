"""Each distinct article is read once, for all versions and all builds."""

from contextlib import suppress
from pathlib import Path

from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.history.article import Article, read_article

_FOLDER = "articles"
_KEEP_SECONDS = 30 * 86400


class ArticleStore:
    """Holds articles by the hash of their HTML, and Markdown copies as files named by their digest."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache.within(_FOLDER)
        self._copies = self._cache.folder / "markdown"

    def known(self, digest: str) -> Article | None:
        article: Article | None = self._cache.load(digest)
        return article

    def read(self, digest: str, html: bytes) -> Article:
        return self._cache.remember(digest, "", lambda: read_article(html.decode(errors="replace")))

    def keep_copy(self, markdown: str) -> Blob:
        """Put a Markdown copy on disk, so that the text of the whole site need not stay in memory."""
        content = markdown.encode(errors="xmlcharrefreplace")
        blob = Blob.of(content)
        file = self._copies / blob.digest
        if not _holds(file, content):
            self._copies.mkdir(parents=True, exist_ok=True)
            # Two workers may write the same bytes at once, so neither may shorten the file meanwhile.
            file.touch()
            with open(file, "r+b") as opened:
                opened.write(content)
                opened.truncate()
        return blob._replace(source=str(file))

    def sweep(self, copies_in_use: set[str]) -> None:
        self._cache.sweep("slots", _KEEP_SECONDS)
        self._cache.sweep(self._copies.name, _KEEP_SECONDS, copies_in_use)


def _holds(file: Path, content: bytes) -> bool:
    with suppress(FileNotFoundError):
        return file.read_bytes() == content
    return False
