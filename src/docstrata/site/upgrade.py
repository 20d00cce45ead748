"""`upgrade_published`: what is added to the pages that mike published, and how it is taken out again."""

import json
import re
from html import escape, unescape
from typing import NamedTuple
from urllib.parse import quote

from docstrata.core import urls
from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.core.settings import Settings
from docstrata.history.page_html import CanonicalPlace, head_end
from docstrata.theme.words import words_of

_START, _END = b"<!--docstrata-->", b"<!--/docstrata-->"
_SCRIPTS = re.compile(_START + b".*?" + _END, re.DOTALL)
_CANONICAL = re.compile(rb'<link rel="canonical" href="[^"]*" data-ds-replaces="([^"]*)">')


class Upgrade(NamedTuple):
    theme_folder: str
    theme_files: dict[str, Blob]
    """By path within the site."""
    config: str
    words: str

    @property
    def key(self) -> str:
        return self.theme_folder + self.config + self.words

    def with_scripts(self, html: bytes, url: str) -> bytes:
        """Add the theme's styles to the page at `url`, and its script, which draws all the rest."""
        theme = quote(urls.relative(self.theme_folder, url))
        words = self.words and f'<script id="ds-words" type="application/json">{self.words}</script>'
        tags = (
            f'<link rel="stylesheet" href="{theme}assets/docstrata.css">{words}'
            f'<script id="ds-config" type="application/json" data-root="{urls.relative("", url)}">'
            f'{self.config}</script><script type="module" src="{theme}assets/docstrata/start.js"></script>'
        )
        end = html.rfind(b"</body>") if b"</body>" in html else len(html)
        return html[:end] + _START + tags.encode() + _END + html[end:]


def upgrade_of(settings: Settings, cache: Cache, is_needed: bool) -> Upgrade | None:
    """Return None unless the setting is on and `is_needed` says that mike published some version."""
    if not settings.options.get("upgrade_published", bool, False) or not is_needed:
        return None
    from docstrata.engine.layout.assets import theme_assets

    assets, words = theme_assets(cache, settings.to_top + settings.prefix), words_of(settings)
    config = json.dumps({"prefix": settings.prefix, "published": True})
    return Upgrade(assets.folder, assets.shared(), config, words.json if words.translations else "")


def with_canonical(html: bytes, place: CanonicalPlace | None, value: bytes) -> bytes:
    """Give a page a canonical link, which holds the whole tag that it replaces."""
    start, end = (place.tag_start, place.tag_end) if place else (_end_of_head(html),) * 2
    original = escape(html[start:end].decode("latin-1")).encode("latin-1")
    return (
        html[:start]
        + b'<link rel="canonical" href=%b data-ds-replaces="%b">' % (value, original)
        + html[end:]
    )


def without_upgrade(html: bytes) -> bytes:
    """Return the page as mike published it, apart from its links."""
    html = _SCRIPTS.sub(b"", html)
    return _CANONICAL.sub(lambda match: unescape(match[1].decode("latin-1")).encode("latin-1"), html)


def _end_of_head(html: bytes) -> int:
    closing = html.find(b"</head>")
    return closing if closing >= 0 else head_end(html)
