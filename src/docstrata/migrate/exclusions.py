"""Works out `exclude_docs` and `exclude_pages`. A page about which the config leaves doubt is excluded."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from docstrata.core import disk, limits
from docstrata.dialects.docusaurus.javascript.values import Function
from docstrata.migrate.globs import translate_glob
from docstrata.migrate.option import Option

RULE = "exclusion"
_ALL_PAGES = {"**/*.md", "**/*.mdx"}
_UNRELIABLE_INCLUDE = re.compile(r"\?[^(].*/|\?/|/\.\.?/|/$")
"""The `include` globs that cannot be trusted.

Docusaurus finds no files, or other ones, for a `?` in a folder's name, a dot folder or a final slash.
"""
_NEVER_A_PAGE = re.compile(r"\*\*/_|.*\.[cm]?[jt]sx?$")


@dataclass
class Exclusions:
    """These are the patterns of excluded pages, as lines of a .gitignore file."""

    exact: list[str] = field(default_factory=list)
    precautions: list[str] = field(default_factory=list)
    """Lines that hold back pages until the user has said which of them are meant to be published."""

    def reaches(self, mount: str) -> bool:
        """Tell whether a line could match a page in a folder that has no lines of its own."""
        return any(re.match(rf"/(?:[^/]*[*?\[]|{re.escape(mount[:-1])}\b)", line) for line in self.exact)

    def text(self, *, with_precautions: bool) -> str:
        lines = [*self.exact, *dict.fromkeys(self.precautions if with_precautions else ())]
        return "".join(f"{line}\n" for line in lines)


def docs_exclusions(root: Path, folder: Path, config: Option, docs: Option | None) -> Exclusions:
    exclusions = Exclusions()
    if docs is None:
        cause = "the config has no docs plugin that can be read, so `exclude_docs` holds back all docs"
        config.reading.findings.append(
            config.place.finding(cause, RULE, "change `exclude_docs` in mkdocs.yml")
        )
        exclusions.precautions.append("/**")
    else:
        deciding = [docs["onlyIncludeVersions"], docs["disableVersioning"], *_draft_makers(root, config)]
        _Plugin(docs, folder, "exclude_docs", "", exclusions).translate(deciding)
    return exclusions


def pages_exclusions(
    root: Path, config: Option, plugins: Mapping[str, tuple[Option | None, Path]]
) -> Exclusions:
    """Return the exclusions for the unversioned pages.

    `plugins` has the options and folder of each, by its mount. That of the pages plugin is empty.
    """
    exclusions = Exclusions()
    pages_folder = plugins[""][1] if "" in plugins else root
    for mount, (options, folder) in sorted(plugins.items()):
        # The pages plugin's patterns must not reach the others' folders, unless it has one of that name too.
        if mount and exclusions.reaches(mount) and not (pages_folder / mount).exists():
            exclusions.exact.append(f"!/{mount}**")
        if options:
            deciding = _draft_makers(root, config)
            if options.peek("processBlogPosts"):
                deciding.append(options["processBlogPosts"])
            if mount and options.peek("includeCurrentVersion") not in (None, True):
                deciding.append(options["includeCurrentVersion"])
                deciding[-1].is_doubtful = True
            if mount and options.peek("onlyIncludeVersions") is not None:
                deciding.append(only := options["onlyIncludeVersions"])
                only.is_doubtful |= not (isinstance(only.value, list) and "current" in only.value)
            _Plugin(options, folder, "exclude_pages", mount, exclusions).translate(deciding)
    return exclusions


def _draft_makers(root: Path, config: Option) -> list[Option]:
    """Return the site's own readers of front matter, which can turn pages into drafts."""
    parser = config["markdown"].peek("parseFrontMatter")
    if parser is None:
        return []
    if isinstance(parser, Function):
        name = parser.unknown.place.file
        if not re.search("draft|unlisted", disk.read_text(root / name, name, limits.DATA_BYTES)):
            return []
    return [config["markdown"]["parseFrontMatter"]]


@dataclass
class _Plugin:
    options: Option
    folder: Path
    setting: str
    mount: str
    exclusions: Exclusions

    def translate(self, deciding: list[Option]) -> None:
        """Turn `include` and `exclude` into patterns.

        `deciding` are further options on which it depends which pages are published.
        """
        include, exclude = self.options["include"], self.options["exclude"]
        wanted, unwanted = include.texts(self.setting), exclude.texts(self.setting)
        for option in (self.options, include, exclude, *deciding):
            if option.is_doubtful:
                self._refuse(
                    option, f"{option.name} decides which pages are published, and cannot be translated"
                )
                self.exclusions.precautions.append(f"/{self.mount}**")
        positive = [glob for glob in wanted if not glob.startswith("!")]
        narrows = include.value is not None and self._include(include, positive)
        negative = [glob[1:] for glob in wanted if glob.startswith("!")]
        # In `exclude`, a leading `!` is ignored unless it opens a group.
        for glob in [*negative, *(re.sub(r"^!(?!\()", "", glob) for glob in unwanted)]:
            patterns, is_exact = translate_glob(glob)
            lines = [self._line(pattern) for pattern in patterns if not _NEVER_A_PAGE.match(pattern)]
            if narrows:
                # A line that names a folder would not overrule one that has included the files in it.
                lines += [f"{line}/**" for line in lines if not line.endswith(("**", ".md", ".mdx"))]
            (self.exclusions.exact if is_exact else self.exclusions.precautions).extend(lines)
            if lines and not is_exact:
                self._refuse(exclude, f"the exclusion {glob!r} has no exact translation")

    def _include(self, include: Option, globs: list[str]) -> bool:
        """Exclude all pages but those that the globs match. Return whether that excludes any."""
        exact: list[str] = []
        for glob in globs:
            patterns, is_exact = translate_glob(glob)
            if patterns == [glob] and (self.folder / glob).is_dir():
                exact.append(f"{glob}/**")
            elif is_exact and not _UNRELIABLE_INCLUDE.search(glob):
                exact += patterns
            else:
                self._refuse(include, f"the pattern {glob!r} of {include.name} has no exact translation")
        if set(exact) >= _ALL_PAGES:
            return False
        self.exclusions.exact += [f"/{self.mount}**/*.md", f"/{self.mount}**/*.mdx"]
        self.exclusions.exact += [f"!{self._line(p)}" for p in exact if not _NEVER_A_PAGE.match(p)]
        return True

    def _line(self, pattern: str) -> str:
        within = disk.relative(self.folder / pattern, self.folder)
        return f"/{self.mount}{'**' if within == '.' else within}"

    def _refuse(self, option: Option, cause: str) -> None:
        cause += f", so `{self.setting}` holds back every page that it might exclude"
        mend = f"write `{self.setting}` in mkdocs.yml, in the patterns of a .gitignore file"
        option.reading.findings.append(option.place.finding(cause, RULE, mend, "error"))
