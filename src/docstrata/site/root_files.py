"""The files in `docs/` that hosts and search engines look for only at the root of a site."""

import os
import re

from docstrata.core.blobs import Blob
from docstrata.core.cache import Cache
from docstrata.core.settings import Settings
from docstrata.dialects.catalog import read_editions
from docstrata.sources.model import Catalog
from docstrata.sources.versions import unreleased_version

_ONLY_AT_ROOT = re.compile(
    # GitHub Pages and Codeberg Pages
    r"CNAME|\.domains"
    # Netlify, Cloudflare Pages, GitLab Pages, Vercel and Azure
    r"|_redirects|_headers|_routes\.json|vercel\.json|staticwebapp\.config\.json"
    # Crawlers and browsers
    r"|robots\.txt|(app-)?ads\.txt|favicon\.ico|apple-touch-icon[\w-]*\.png|\.well-known(/.*)?"
    # Proofs of who owns the domain
    r"|google[0-9a-f]{16}\.html|BingSiteAuth\.xml|yandex_[0-9a-f]+\.html|baidu_verify_[\w-]+\.html"
)


def root_files(settings: Settings, cache: Cache, catalog: Catalog) -> dict[str, Blob]:
    """Take them from today's `docs/`, since the root belongs to no release."""
    if settings.to_top:
        return {}
    # GitHub Pages runs Jekyll unless told not to, and Jekyll leaves out folders that start with `_`.
    files = {".nojekyll": Blob.of(b"")}
    if any(map(_ONLY_AT_ROOT.fullmatch, os.listdir(settings.docs_dir))):
        today = catalog.editions.get(settings.unreleased)
        today = today or read_editions(settings, cache, [unreleased_version(settings)])[settings.unreleased]
        for path, source in today.files.items():
            if _ONLY_AT_ROOT.fullmatch(path) and path not in today.pages:
                files[path] = Blob(source.digest, source.size, source.location)
    return files
