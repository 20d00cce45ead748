"""Finds the options of Docusaurus' own plugins, whether a preset or the list of plugins gives them."""

import re
from dataclasses import dataclass

from docstrata.dialects.docusaurus.javascript.values import Function, Unknown
from docstrata.migrate.option import Option

_OWN = re.compile(
    r"(?:@docusaurus/(?:plugin-|theme-)?)?(?:content-)?"
    r"(docs|blog|pages|client-redirects|classic|google-gtag|google-analytics|google-tag-manager)"
)
_BUILT_IN = re.compile(r"search|lunr|algolia|typesense|mermaid|ideal-image|sass|svgr|debug|openapi-docs")
_IN_PRESET = {
    "docs": "docs",
    "blog": "blog",
    "pages": "pages",
    "theme": "classic",
    "gtag": "google-gtag",
    "googleAnalytics": "google-analytics",
    "googleTagManager": "google-tag-manager",
}
_SETTINGS = {
    "docs": "docs_dir` and `prefix",
    "blog": "blog",
    "pages": "pages",
    "client-redirects": "redirects",
    "classic": "extra_css",
    "google-gtag": "extra.analytics",
    "google-analytics": "extra.analytics",
    "google-tag-manager": "head",
}
"""For each kind of plugin, what to write in mkdocs.yml if its options cannot be read."""


@dataclass(frozen=True)
class Plugins:
    """These are the options of each plugin, or None for one that the site does without."""

    docs: Option | None
    blog: Option | None
    pages: Option | None
    redirects: Option | None
    theme: Option | None
    gtag: Option | None
    tag_manager: Option | None
    extra_docs: tuple[Option, ...]

    @property
    def content(self) -> list[Option]:
        """The plugins that publish Markdown."""
        return [options for options in (self.docs, self.blog, self.pages, *self.extra_docs) if options]


def read_plugins(config: Option) -> Plugins:
    found: dict[str, list[Option]] = {kind: [] for kind in _SETTINGS}
    for name, options in _entries(config["presets"], "docs_dir`, `prefix` and `pages"):
        if not name.endswith("classic"):
            cause = f"the preset {name} was not carried over; its docs, blog and pages options were"
            options.holding(None).leave(cause)
        options.keys("docs_dir`, `prefix` and `pages")
        for key, kind in _IN_PRESET.items():
            value = options[key].value
            if value is not False and (value or kind in ("docs", "blog", "pages")):
                found[kind].append(own := options[key].holding(value, key))
                own.is_doubtful |= options.is_doubtful and value is None
    for name, options in [*_entries(config["plugins"], "plugins"), *_entries(config["themes"], "plugins")]:
        if match := _OWN.fullmatch(name):
            found[match[1]].append(options)
        elif name.startswith((".", "/")) or not (_BUILT_IN.search(name) or name.endswith("plugin-sitemap")):
            options.leave(
                f"the plugin {name.rpartition('/')[2] if name[0] == '/' else name} was not carried over"
            )
        elif not name.endswith("sitemap"):
            options.settle()
    for kind, instances in found.items():
        for options in instances:
            options.keys(_SETTINGS[kind])
        instances.sort(key=lambda options: options["id"].value not in (None, "default"))
        for other in instances[1:] if kind != "docs" else ():
            other.leave(f"a second {kind} plugin ({other['id'].value}) was not carried over")
    first = {kind: instances[0] for kind, instances in found.items() if instances}
    return Plugins(
        docs=first.get("docs"),
        blog=first.get("blog"),
        pages=first.get("pages"),
        redirects=first.get("client-redirects"),
        theme=first.get("classic"),
        gtag=first.get("google-gtag") or first.get("google-analytics"),
        tag_manager=first.get("google-tag-manager"),
        extra_docs=tuple(found["docs"][1:]),
    )


def _entries(listed: Option, setting: str) -> list[tuple[str, Option]]:
    """Return the name and the options of each entry in a list of plugins or presets."""
    entries = []
    for entry in listed.items(setting):
        name, options = (
            [*entry.value, None, None][:2] if isinstance(entry.value, list) else (entry.value, None)
        )
        place = entry.holding(name).place
        if isinstance(name, Unknown) and name.module:
            name = name.module
        if isinstance(name, Function):
            entry.settle()
            entry.holding(name.unknown).leave("a plugin written in JavaScript was not carried over")
        elif name := entry.holding(name).text(setting):
            entries.append((name, Option(options, name.rpartition("/")[2], place, listed.reading)))
    return entries
