"""The options of Docusaurus' own plugins, whether a preset or the list of plugins gives them."""

import re
from dataclasses import dataclass

from docstrata.javascript.values import Function, Unknown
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
    return Plugins(*(_default_instance(kind, instances) for kind, instances in found.items()))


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


def _default_instance(kind: str, instances: list[Option]) -> Option | None:
    for options in instances:
        options.keys(_SETTINGS[kind])
    ordered = sorted(instances, key=lambda options: options["id"].value not in (None, "default"))
    for other in ordered[1:]:
        mend = "move its folder into the docs, or give it a mkdocs.yml of its own"
        other["id"].leave(f"a second {kind} plugin ({other['id'].value}) was not carried over", mend)
    return ordered[0] if ordered else None
