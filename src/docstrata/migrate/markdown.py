"""Works out the `markdown` setting, from Docusaurus' options for Markdown, code blocks and remark plugins."""

import re
from collections.abc import Callable, Iterable

from docstrata.dialects.docusaurus.javascript import library
from docstrata.dialects.docusaurus.javascript.values import Function, Place, Record, Unknown
from docstrata.dialects.docusaurus.options import FORMATS, PACKAGE_MANAGERS
from docstrata.migrate.option import Option

_PLUGIN_LISTS = (
    *("remarkPlugins", "rehypePlugins", "recmaPlugins"),
    *("beforeDefaultRemarkPlugins", "beforeDefaultRehypePlugins"),
)
_NPM2YARN = "@docusaurus/remark-plugin-npm2yarn"
_BUILT_IN = {"remark-math", "rehype-katex", "remark-gfm", "remark-emoji", "mdx-mermaid"}
_BUILT_IN |= {_NPM2YARN, "docusaurus-remark-plugin-tab-blocks"}
_USUAL_CLASS = "theme-code-block-highlighted-line"


def markdown_settings(
    config: Option, content_plugins: Iterable[Option], call: Callable[..., object]
) -> dict[str, object]:
    markdown, prism = config["markdown"], config["themeConfig"]["prism"]
    contents = config["themeConfig"]["tableOfContents"]
    for option in (markdown, markdown["anchors"], prism, contents):
        option.keys("markdown")
    chosen_format = markdown["format"].text("markdown.format")
    values = {
        "format": chosen_format if chosen_format in FORMATS[1:] else "",
        "keep_anchor_case": markdown["anchors"]["maintainCase"].read(bool, "markdown.keep_anchor_case"),
        "default_language": prism["defaultLanguage"].text("markdown.default_language"),
        "toc_min_heading_level": contents["minHeadingLevel"].count("markdown"),
        "toc_max_heading_level": contents["maxHeadingLevel"].count("markdown"),
        "package_managers": _read_plugins(content_plugins),
        "replace": _replacements(markdown["preprocessor"], call),
    }
    settings: dict[str, object] = {key: value for key, value in values.items() if value}
    if prism["magicComments"].read(list, "markdown.magic_comments") is not None:
        settings["magic_comments"] = list(map(_magic_comment, prism["magicComments"].items("markdown")))
    return settings


def _magic_comment(comment: Option) -> dict[str, str]:
    css_class = comment["className"].text("markdown")
    values = {
        "class": "" if css_class == _USUAL_CLASS else css_class,
        "line": comment["line"].text("markdown"),
        "start": comment["block"]["start"].text("markdown"),
        "end": comment["block"]["end"].text("markdown"),
    }
    return {key: value for key, value in values.items() if value}


def _read_plugins(content_plugins: Iterable[Option]) -> list[str]:
    """Report the remark and rehype plugins that are not built in, and return npm2yarn's converters."""
    managers: list[str] = []
    for listed in (options[key] for options in content_plugins for key in _PLUGIN_LISTS):
        for entry in listed.items("markdown"):
            plugin, own = (
                [*entry.value, None, None][:2] if isinstance(entry.value, list) else (entry.value, None)
            )
            plugin = plugin.unknown if isinstance(plugin, Function) else plugin
            name = plugin.module or plugin.expression if isinstance(plugin, Unknown) else str(plugin)
            options = listed.holding(own, name)
            if name not in _BUILT_IN:
                options.settle()
                listed.holding(None).leave(f"the Markdown plugin {name} was not carried over")
            elif name == _NPM2YARN:
                options["sync"].settle()  # Tabs of the same label always switch together.
                for converter in options["converters"].items("markdown.package_managers"):
                    if converter.value in PACKAGE_MANAGERS:
                        managers.append(converter.value)
                    else:
                        converter.leave(
                            "a converter of npm2yarn that is written in JavaScript was not carried over"
                        )
    return list(dict.fromkeys(managers))


def _replacements(preprocessor: Option, call: Callable[..., object]) -> dict[str, str]:
    """Return the fixed texts that a preprocessor replaces, found by calling it with a stand-in for a page."""
    if preprocessor.value is None:
        return {}
    found: dict[str, str] = {}
    unknown = Unknown("the page", Place(""))

    def replace_all(old: object, new: object) -> object:
        piece = _literal(old) if isinstance(old, library.Pattern) else old
        if not (isinstance(piece, str) and piece and isinstance(new, str)) or re.search(r"\$[$&`'<0-9]", new):
            return unknown
        found[str(piece)] = str(new)
        return page

    def replace(old: object, new: object) -> object:
        return replace_all(old, new) if isinstance(old, library.Pattern) and old.is_global else unknown

    page = library.functions(replace=replace, replaceAll=replace_all)
    arguments = Record(Place(""), {"fileContent": page, "filePath": unknown})
    if not isinstance(preprocessor.value, Function) or call(preprocessor.value, arguments) is not page:
        cause = f"{preprocessor.name} was not carried over"
        cause += f", but for {len(found)} fixed pieces of text that it replaces" * bool(found)
        preprocessor.leave(cause, "list what it replaces in `markdown.replace`")
    return found


def _literal(pattern: library.Pattern) -> str | None:
    """Return the one text that a regular expression matches, if there is only one."""
    is_literal = re.fullmatch(r"(?:[^\\.\[\]^$+]|\\\W)+", pattern.regex.pattern)
    if not is_literal or pattern.regex.flags & re.IGNORECASE:
        return None
    return re.sub(r"\\(.)", r"\1", pattern.regex.pattern)
