"""Reads a version's folder into its pages and sidebars, with translations and further folders."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from docstrata.core.cache import Cache
from docstrata.core.settings import Settings
from docstrata.dialects.docusaurus.layout import mounts, translations
from docstrata.dialects.docusaurus.layout.blog import MOUNT, blog_of
from docstrata.dialects.docusaurus.layout.edition import read_edition
from docstrata.dialects.docusaurus.options import front_matter_defaults
from docstrata.sources.model import MDX, Edition, Source, Version
from docstrata.sources.scan import project_files

Metas = dict[str, Mapping[str, object]]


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
        shown = {path: source for path, source in {**own, **over}.items() if "/." not in "/" + path}
        # Only the default language decides which pages there are.
        paths = [path for path in own if path.lower().endswith(MDX) and path in shown]
        metas = front_matter([shown[path] for path in _included(settings, version, paths, mount)])
        if defaults := front_matter_defaults(settings):
            metas = {path: {**defaults, **meta} for path, meta in metas.items()}
        if settings.serve_url:
            # Drafts are for their authors to see, as in Docusaurus' own preview.
            metas |= {path: {**meta, "draft": False} for path, meta in metas.items() if meta.get("draft")}
        if settings.to_top:
            metas |= {
                path: {**meta, "untranslated": True} for path, meta in metas.items() if path not in over
            }
        return shown, metas

    def docs(of: Version, own: Mapping[str, Source], part: str, mount: str = "") -> Edition:
        return read_edition(
            settings, of, *prepared(own, part, mount), translations.read_messages(settings, part)
        )

    if version.name:
        return docs(version, files, translations.docs_part(version))
    edition = docs(version, files, translations.PAGES)
    for extra in mounts.extra_docs_of(settings):
        own, mount = replace(version, name=extra.name, nav_file=extra.sidebars), f"{extra.name}/"
        extra_files = project_files(settings, cache, extra.folder)
        part = docs(own, extra_files, f"{translations.DOCS}-{extra.name}/current", mount)
        part = part if extra.has_sidebar else replace(part, sidebars={})
        edition = mounts.joined(edition, mounts.moved(part, mount, extra.url), mount)
    if blog := blog_of(settings):
        from docstrata.dialects.docusaurus.layout.blog_lists import read_blog

        taken = {
            page.url.removeprefix(blog.url)
            for page in edition.pages.values()
            if page.url.startswith(blog.url)
        }
        posts, metas = prepared(project_files(settings, cache, blog.folder), translations.BLOG, MOUNT)
        part = read_blog(blog, version, posts, metas, taken, translations.read_messages(settings, "code"))
        edition = mounts.joined(edition, mounts.moved(part, MOUNT, blog.url), MOUNT)
    return edition


def _included(settings: Settings, version: Version, paths: list[str], mount: str) -> list[str]:
    """Return the paths that the settings do not exclude. Other pages may still import an excluded file."""
    section, key = (settings.config, "exclude_docs") if version.name else (settings.options, "exclude_pages")
    if not (patterns := section.get(key, str, "").splitlines()):
        return paths
    from pathspec import GitIgnoreSpec

    excluded = GitIgnoreSpec.from_lines(patterns)
    return [path for path in paths if not excluded.match_file(mount + path)]
