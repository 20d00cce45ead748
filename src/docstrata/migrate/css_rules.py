"""Reads a site's style sheets: their variables and fonts, and the rules for classes that pages use."""

import re
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote

import tinycss2
from tinycss2.ast import Node

from docstrata.core import disk, limits, urls
from docstrata.core.findings import Finding
from docstrata.dialects.docusaurus.mdx.packages import CSS_MODULES, module_class
from docstrata.sources.model import SITE

SCHEMES = {"light": '[data-md-color-scheme="default"]', "dark": '[data-md-color-scheme="slate"]'}
_TOP = re.compile(
    r"""(?:html\b|:root|\[data-theme=["']?(dark|light)["']?\])*(?:\s*body\b)?(?:\s*\.markdown(?![\w-]))?"""
)
_CLASS = re.compile(r"\[[^\]]*+\]|:global\(([^()]*+)\)|\.((?>[\w-]|\\.)++)")
_FONT_OF = {
    "": "--ifm-font-family-base",
    "code": "--ifm-font-family-monospace",
    "h1": "--ifm-heading-font-family",
}
_REM = 0.8
"""The factor for lengths in rem. Material's root font is 20 pixels high, and Docusaurus' 16."""


@dataclass
class SiteStyles:
    root: Path
    project: Path
    classes: Set[str]
    """The classes that pages use."""
    variables: dict[str, dict[str, str]] = field(default_factory=lambda: {"": {}, "light": {}, "dark": {}})
    """Custom properties by colour mode, where the empty name means both."""
    imports: list[str] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    """The fonts and images that the rules need, by their names beside the new style sheet."""
    findings: list[Finding] = field(default_factory=list)
    dropped: int = 0
    _named_rules: list[tuple[Node, Path]] = field(default_factory=list)
    _read: set[Path] = field(default_factory=set)

    def read(self, file: Path) -> None:
        name = disk.relative(file, self.root)
        if not file.is_file() or not disk.is_source(file, self.project):
            self.findings.append(Finding(name, 1, "the style sheet is not in the project", rule="styles"))
        elif file.resolve() not in self._read:
            self._read.add(file.resolve())
            text = disk.read_text(file, name, limits.DATA_BYTES)
            if file.suffix != ".css":
                text = re.sub(r"(?<!\S)//.*", "", text)
            self.add(text, file)

    def add(self, text: str, file: Path) -> None:
        self.rules += self._kept(tinycss2.parse_stylesheet(text, True, True), file, depth=0)

    def fonts_and_animations(self, css: str) -> Iterator[str]:
        """Yield the `@font-face` and `@keyframes` rules whose names the finished sheet mentions."""
        for rule, file in self._named_rules:
            family = re.search(r"font-family\s*:([^;]+)", tinycss2.serialize(rule.content))
            name = family[1] if family else tinycss2.serialize(rule.prelude)
            if name.strip(" \n\"'") in css:
                opening = f"@{rule.at_keyword}{tinycss2.serialize(rule.prelude)}"
                yield f"{opening}{{{self._text(rule.content, file)}}}"

    def _kept(self, rules: Iterable[Node], file: Path, depth: int) -> Iterator[str]:
        for rule in rules:
            keyword = rule.lower_at_keyword if rule.type == "at-rule" else ""
            if rule.type == "qualified-rule":
                yield from self._style_rule(rule, file, is_conditional=depth > 0)
            elif keyword == "import":
                self._import(rule, file)
            elif keyword in ("font-face", "keyframes") and rule.content:
                self._named_rules.append((rule, file))
            elif keyword in ("media", "supports", "container") and rule.content and depth < limits.NESTING:
                inner = list(self._kept(tinycss2.parse_rule_list(rule.content, True, True), file, depth + 1))
                if inner:
                    yield "\n".join([f"@{keyword}{tinycss2.serialize(rule.prelude)}{{", *inner, "}"])

    def _import(self, rule: Node, file: Path) -> None:
        url = next(filter(None, map(_url_in, rule.prelude)), "")
        if urls.is_local(url):
            self.read(self._locate(url, file))
        else:
            self.imports.append(f"@import{tinycss2.serialize(rule.prelude)};")

    def _style_rule(self, rule: Node, file: Path, is_conditional: bool) -> Iterator[str]:
        kept, is_read = [], False
        for selector in _selectors(rule.prelude):
            top = _TOP.match(selector)
            assert top
            mode, rest = top[1] or "", selector[top.end() :].strip()
            if rest in _FONT_OF and not is_conditional and ".markdown" not in top[0]:
                is_read |= self._take_variables(rule, file, mode, rest)
            elif rest := self._for_pages(rest, file):
                kept.append(f"{SCHEMES.get(mode, '')} .md-typeset {rest}".strip())
        if kept:
            yield f"{', '.join(kept)} {{{self._text(rule.content, file)}}}"
        elif not is_read:
            self.dropped += 1

    def _take_variables(self, rule: Node, file: Path, mode: str, element: str) -> bool:
        """Note the custom properties of the whole page, and the fonts of its text, code and headings."""
        found = {}
        for item in tinycss2.parse_blocks_contents(rule.content, True, True):
            name = item.name if item.type == "declaration" else ""
            if name == "font-family":
                found[_FONT_OF[element]] = item.value
            elif name.startswith("--") and not element:
                found[name] = item.value
        for name, tokens in found.items():
            value = " ".join(self._text(tokens, file).split())
            if f"var({name})" not in value and "$" not in value:
                self.variables[mode][name] = value
        return bool(found)

    def _for_pages(self, selector: str, file: Path) -> str:
        """Return the selector with its classes as pages have them, or nothing unless pages use them all."""
        names: list[str] = []

        def rename(match: re.Match[str]) -> str:
            if not match[2]:
                return match[1] or match[0]
            is_module = file.name.endswith(CSS_MODULES)
            name = module_class(file.as_posix(), match[2]) if is_module else match[2]
            if not selector[: match.start()].endswith(":not("):
                names.append(name.replace("\\", ""))
            return f".{name}"

        renamed = _CLASS.sub(rename, selector)
        return renamed.removeprefix(">").strip() if names and self.classes >= set(names) else ""

    def _text(self, tokens: Iterable[Node], file: Path) -> str:
        pieces = []
        for token in tokens:
            if token.type != "string" and (url := _url_in(token)):
                pieces.append(f'url("{self._moved(url, file, token.source_line)}")')
            elif token.type == "dimension" and token.lower_unit == "rem":
                pieces.append(f"{token.value * _REM:g}rem")
            elif token.type == "function":
                pieces.append(f"{token.name}({self._text(token.arguments, file)})")
            else:
                pieces.append(token.serialize())
        return "".join(pieces)

    def _moved(self, url: str, file: Path, line: int) -> str:
        """Rewrite a URL for the new style sheet, which lies one folder below the site's root."""
        if not urls.is_local(url) or url.startswith("#"):
            return url.replace("\\", "%5C").replace('"', "%22").replace("\n", "")
        if url.startswith("/") and not url.startswith("/static/"):
            return ".." + quote(url, safe="/%?#=&")
        source = self._locate(url, file)
        if source.name.startswith(".") or not source.is_file() or not disk.is_source(source, self.project):
            cause = f"the style sheet names {url}, which is no file of the project"
            self.findings.append(Finding(disk.relative(file, self.root), line, cause, rule="styles"))
            return ""
        content = disk.read_bytes(source, disk.relative(source, self.root))
        is_taken = self.files.get(source.name, content) != content
        name = f"{disk.digest(content)[:8]}-{source.name}" if is_taken else source.name
        self.files[name] = content
        return quote(name)

    def _locate(self, url: str, file: Path) -> Path:
        path = unquote(urls.cut(url)[0]).removeprefix("~")
        return (
            self.root / path.removeprefix(SITE).lstrip("/")
            if path.startswith((SITE, "/"))
            else file.parent / path
        )


def _selectors(prelude: Iterable[Node]) -> list[str]:
    selectors = [""]
    for token in prelude:
        if token == ",":
            selectors.append("")
        else:
            selectors[-1] += token.serialize()
    return [" ".join(selector.split()) for selector in selectors]


def _url_in(token: Node) -> str:
    if token.type == "function" and token.lower_name == "url":
        return next((str(inner.value) for inner in token.arguments if inner.type == "string"), "")
    return str(token.value) if token.type in ("url", "string") else ""
