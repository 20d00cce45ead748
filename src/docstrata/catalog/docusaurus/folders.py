"""From the files of a version's folder to its edition: translations laid over them, and the blog added."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from docstrata.cache import Cache
from docstrata.catalog.docusaurus import translations
from docstrata.catalog.docusaurus.blog import MOUNT, blog_of, with_blog
from docstrata.catalog.docusaurus.edition import read_edition
from docstrata.catalog.model import Edition, Source, Version
from docstrata.catalog.scan import scan
from docstrata.settings import Settings

Metas = dict[str, Mapping[str, Any]]


def read_folder(
    settings: Settings,
    cache: Cache,
    version: Version,
    files: Mapping[str, Source],
    front_matter: Callable[[Sequence[Source]], Metas],
) -> Edition:
    def prepared(own: Mapping[str, Source], part: str, mount: str = "") -> tuple[dict[str, Source], Metas]:
        # A version from git has the sources of its day, which today's translations do not match.
        over = {} if version.ref else translations.translated_files(settings, cache, part)
        both = (
            {mount + path: source for path, source in sorted({**own, **over}.items())}
            if over or mount
            else own
        )
        shown = {p: s._replace(path=p) if mount else s for p, s in both.items() if "/." not in "/" + p}
        # Only the default language decides which pages there are.
        paths = [mount + path for path in own if path.lower().endswith((".md", ".mdx"))]
        pages = [shown[path] for path in _included(settings, version, paths) if path in shown]
        return shown, front_matter(pages)

    if version.name:
        return read_edition(settings, version, *prepared(files, translations.docs_part(version)))
    edition = read_edition(settings, version, *prepared(files, translations.PAGES))
    if not (blog := blog_of(settings)):
        return edition
    posts = scan(blog.folder, settings.name_of(blog.folder), cache, [settings.project])
    return with_blog(edition, blog, *prepared(posts, translations.BLOG, MOUNT))


def _included(settings: Settings, version: Version, paths: list[str]) -> list[str]:
    """An excluded file is no page, but other pages may still import it."""
    section, key = (settings.config, "exclude_docs") if version.name else (settings.options, "exclude_pages")
    if not (patterns := section.get(key, str, "").splitlines()):
        return paths
    from pathspec import GitIgnoreSpec

    excluded = GitIgnoreSpec.from_lines(patterns)
    return [path for path in paths if not excluded.match_file(path)]
