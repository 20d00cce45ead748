"""The options of Docusaurus' own plugins, whether a preset or the list of plugins gives them."""

import re
from dataclasses import dataclass

from docstrata.dialects.docusaurus.javascript.values import Function, Unknown
from docstrata.migrate.option import Option

ANALYTICS = "write `extra.analytics` in mkdocs.yml"
_OWN = re.compile(r"(?:@docusaurus/(?:plugin-)?)?(?:content-)?(docs|blog|pages|client-redirects)")
_BUILT_IN = re.compile(
    r"search|lunr|algolia|typesense|mermaid|sitemap|ideal-image|sass|svgr|theme-classic|debug"
)
_SETTINGS = {
    "docs": "docs_dir` and `prefix",
    "blog": "blog",
    "pages": "pages",
    "client-redirects": "redirects",
}


@dataclass(frozen=True)
class Plugins:
    """Each is None where the site does without."""

    docs: Option | None
    blog: Option | None
    pages: Option | None
    redirects: Option | None
    extra_docs: tuple[Option, ...]


def read_plugins(config: Option) -> Plugins:
    found: dict[str, list[Option]] = {kind: [] for kind in _SETTINGS}
    for name, options in _entries(config["presets"], "docs_dir`, `prefix` and `pages"):
        if not name.endswith("classic"):
            options.leave(f"the preset {name} was not carried over; its docs, blog and pages options were")
        options.keys("docs_dir`, `prefix` and `pages")
        for kind in ("docs", "blog", "pages"):
            if options[kind].value is not False:
                found[kind].append(options[kind].holding(options[kind].value, kind))
        css = "restyle for Material in a file under `static`, and name that in `extra_css`"
        options["theme"].leave_rest((), {"customCss": css})
        mends = dict.fromkeys(("gtag", "googleAnalytics", "googleTagManager"), ANALYTICS)
        options.leave_rest({"sitemap", "debug", "svgr"}, mends)
    for name, options in [*_entries(config["plugins"], "plugins"), *_entries(config["themes"], "plugins")]:
        if match := _OWN.fullmatch(name):
            found[match[1]].append(options)
        elif not _BUILT_IN.search(name) or name.startswith((".", "/")):
            mend = ANALYTICS if re.search("gtag|google|analytics", name) else ""
            options.leave(
                f"the plugin {name.rpartition('/')[2] if name[:1] == '/' else name} was not carried over",
                mend,
            )
    for kind, instances in found.items():
        for options in instances:
            options.keys(_SETTINGS[kind])
        instances.sort(key=lambda options: options["id"].value not in (None, "default"))
        for other in instances[1:] if kind != "docs" else ():
            other["id"].leave(f"a second {kind} plugin ({other['id'].value}) was not carried over")
    docs, blog, pages, redirects = (next(iter(instances), None) for instances in found.values())
    return Plugins(docs, blog, pages, redirects, tuple(found["docs"][1:]))


def _entries(listed: Option, setting: str) -> list[tuple[str, Option]]:
    """Each entry is a name, or a name and its options."""
    entries = []
    for entry in listed.items(setting):
        name, options = (
            [*entry.value, None, None][:2] if isinstance(entry.value, list) else (entry.value, None)
        )
        place = entry.holding(name).place
        if isinstance(name, Unknown) and name.module:
            name = name.module
        if isinstance(name, Function):
            entry.holding(name.unknown).leave("a plugin written in JavaScript was not carried over")
        elif name := entry.holding(name).text(setting):
            entries.append((name, Option(options, name.rpartition("/")[2], place, listed.findings)))
    return entries
