"""The `markdown` setting: what a Docusaurus config can change about how pages are read."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from docstrata.core.settings import Section, Settings

PACKAGE_MANAGERS = ("yarn", "pnpm", "bun")
FORMATS = ("mdx", "md", "detect")


class MagicComment(NamedTuple):
    """Comments in a code block that mark the next line, or the lines between `start` and `end`."""

    css_class: str
    line: str
    start: str
    end: str


@dataclass(frozen=True)
class MarkdownOptions:
    format: str = "mdx"
    """`md` is CommonMark, and `detect` chooses by the file's suffix."""
    magic_comments: tuple[MagicComment, ...] = (
        MagicComment("", "highlight-next-line", "highlight-start", "highlight-end"),
    )
    default_language: str = ""
    keep_anchor_case: bool = False
    package_managers: tuple[str, ...] = PACKAGE_MANAGERS
    replacements: tuple[tuple[str, str], ...] = ()
    """Pieces of text that are replaced in every file before it is read."""
    suffix: str = ""
    """With the format `detect`, the suffix of the page that is being rendered."""

    def for_page(self, path: str) -> "MarkdownOptions":
        return replace(self, suffix=path.rpartition(".")[2].lower()) if self.format == "detect" else self

    def replaced(self, text: str) -> str:
        for old, new in self.replacements:
            text = text.replace(old, new)
        return text


def markdown_options(settings: Settings) -> MarkdownOptions:
    section, usual = _section(settings), MarkdownOptions()
    chosen_format = section.get("format", str, usual.format)
    if chosen_format not in FORMATS:
        raise section.error("format", f"must be mdx, md or detect, not {chosen_format!r}")
    managers = section.strings("package_managers") or usual.package_managers
    if not set(managers) <= set(PACKAGE_MANAGERS):
        raise section.error("package_managers", "may list only yarn, pnpm and bun")
    pieces = section.section("replace")
    return MarkdownOptions(
        format=chosen_format,
        magic_comments=_magic_comments(section)
        if "magic_comments" in section.values
        else usual.magic_comments,
        default_language=section.get("default_language", str, ""),
        keep_anchor_case=section.get("keep_anchor_case", bool, False),
        package_managers=managers,
        replacements=tuple((str(old), pieces.get(old, str, "")) for old in pieces.values if str(old)),
    )


def front_matter_defaults(settings: Settings) -> dict[str, int]:
    """The heading levels in a page's table of contents, for pages that choose none themselves."""
    section = _section(settings)
    keys = ("toc_min_heading_level", "toc_max_heading_level")
    return {key: section.get(key, int, 0) for key in keys if key in section.values}


def _section(settings: Settings) -> Section:
    section = settings.options.section("markdown")
    keys = {"format", "magic_comments", "default_language", "keep_anchor_case", "package_managers", "replace"}
    section.allow_only(keys | {"toc_min_heading_level", "toc_max_heading_level"})
    return section


def _magic_comments(section: Section) -> tuple[MagicComment, ...]:
    comments = []
    keys = ("class", "line", "start", "end")
    for entry in section.get("magic_comments", list, []):
        if not isinstance(entry, dict):
            raise section.error(
                "magic_comments", "must list mappings, such as {class: bad, line: this fails}"
            )
        own = Section(entry, (*section.path, "magic_comments"), section.file, section.text)
        own.allow_only(set(keys))
        comments.append(MagicComment(*(own.get(key, str, "") for key in keys)))
    return tuple(comments)
