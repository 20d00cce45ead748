"""The settings in mkdocs.yml, read without importing MkDocs, which is slow to load."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeVar, cast
from urllib.parse import urlsplit

from docstrata.core import disk
from docstrata.core.config_file import plugins_of, read_config
from docstrata.core.findings import Failure, Finding, UsageError, line_of

T = TypeVar("T")
Dialect = Literal["mkdocs", "docusaurus"]

_KINDS = {str: "text", bool: "true or false", int: "a whole number", float: "a number"}
_KINDS |= {list: "a list", dict: "a mapping"}
KEYS = {
    *("enabled", "dialect", "prefix", "pages", "static", "branch", "unreleased", "versions", "latest"),
    *("reads_code", "full_sidebar", "links", "components", "sidebars", "redirects"),
    *("blog", "extra_docs", "languages", "exclude_pages", "number_prefixes"),
    *("markdown", "trailing_slash", "head", "since"),
    *("generated", "plugins_for_all", "upgrade_published", "tags", "repositories"),
    *("navbar", "footer", "announcement", "mermaid_url", "math_url"),
}


@dataclass(frozen=True)
class Section:
    """A mapping in mkdocs.yml. Its getters check types and name the line of a wrong value."""

    values: Mapping[str, Any]
    path: tuple[str, ...]
    file: str
    text: str

    def get(self, key: str, kind: type[T], default: T) -> T:
        value = self.values.get(key)
        if value is None:
            return default
        if kind is float and type(value) is int:
            value = float(value)
        if not isinstance(value, kind) or (isinstance(value, bool) and kind is not bool):
            raise self.error(key, f"must be {_KINDS[kind]}, not {value!r}")
        return value

    def strings(self, key: str) -> tuple[str, ...]:
        items = self.get(key, list, [])
        if wrong := [item for item in items if not isinstance(item, str)]:
            raise self.error(key, f"must be a list of text; put {wrong[0]!r} in quotes")
        return tuple(items)

    def section(self, key: str) -> "Section":
        return Section(self.get(key, dict, {}), (*self.path, key), self.file, self.text)

    def allow_only(self, keys: set[str]) -> None:
        for key in self.values:
            if key not in keys:
                raise self.error(key, f"is not a setting; the settings here are {', '.join(sorted(keys))}")

    def error(self, key: str, cause: str) -> UsageError:
        path = (*self.path, str(key))
        return UsageError(
            Finding(self.file, line_of(self.text, *path), f"{'.'.join(path)} {cause}", rule="settings")
        )


@dataclass(frozen=True)
class Settings:
    file: Path
    """mkdocs.yml, as an absolute path."""
    config: Section
    """All of mkdocs.yml, with INHERIT and !ENV applied."""
    options: Section
    """The entry of the docstrata plugin. Each feature reads its own keys from it."""
    dialect: Dialect
    prefix: str
    """The folder of the site that holds the versions. It is empty, or ends in a slash."""
    docs_dir: Path
    site_dir: Path
    pages_dir: Path | None
    static_dir: Path | None
    site_url: str
    """The site's address. It is empty, or ends in a slash."""
    unreleased: str
    strict: bool
    language: str = ""
    """The locale being built, on a site that has `languages`."""
    to_top: str = ""
    """The path up to the whole site: `../` for a translation, which is built into a folder of it."""
    pushing: bool = False
    """Whether the site goes to a remote. A version from a branch is then built from the remote's tip."""
    serve_url: str = ""
    """Where `serve` shows the site. It is empty under every other command."""
    run: str = ""
    """A mark that must match for a cached version with foreign code to count. `publish` has a new one each
    time, so that nothing made under another environment goes out, and `serve` after each save."""

    @property
    def root(self) -> Path:
        return self.file.parent

    @cached_property
    def project(self) -> Path:
        """The folder below which sources may lie: the git work tree around mkdocs.yml, else its folder.

        Without git, as in a container or an unpacked archive, `docs_dir: ../docs` shows where the top is.
        """
        docs = Path(os.path.normpath(self.config.get("docs_dir", str, "docs")))
        top = [self.root, *self.root.parents[: docs.parts.count("..")]][-1]
        return disk.work_tree(self.root) or top

    @property
    def has_git(self) -> bool:
        return (self.project / ".git").exists()

    @property
    def has_diagrams(self) -> bool:
        """Whether the site has diagrams. Callers ask this before they import the `diagrams` package."""
        return (self.root / "diagrams").is_dir()

    @cached_property
    def base_path(self) -> str:
        """The site's path on its host, with a slash at both ends."""
        return urlsplit(self.site_url).path or (f"/{self.language}/" if self.to_top else "/")

    @cached_property
    def key(self) -> str:
        """A cache key that changes when any setting does."""
        return disk.digest(repr((self.config.values, self.options.values, self.language)))

    @cached_property
    def unresolved(self) -> dict[str, Any]:
        """All of mkdocs.yml with each `!ENV` still a tag, for what is stored where others can read it."""
        return read_config(self.file, resolve_env=False)[0]

    def name_of(self, path: Path) -> str:
        """Return a path as findings name it: from the folder of mkdocs.yml, with forward slashes."""
        return disk.relative(path, self.root)


def load_settings(file: Path | None = None) -> Settings:
    if file is None:
        file = next((p for p in map(Path, ("mkdocs.yml", "mkdocs.yaml")) if p.exists()), Path("mkdocs.yml"))
    if not file.is_file():
        raise UsageError(f"there is no config file {file}; name one with -f, or run `docstrata init`")
    file = file.parent.resolve() / file.name
    try:
        values, text = read_config(file)
    except Failure as failure:
        raise UsageError(*failure.findings) from None
    return settings_from(file, values, text)


def settings_from(file: Path, values: dict[str, Any], text: str) -> Settings:
    config = Section(values, (), file.name, text)
    plugins = Section(plugins_of(values), (), file.name, text)
    entry = plugins.section("docstrata")
    entry.allow_only(KEYS)
    if (dialect := entry.get("dialect", str, "mkdocs")) not in ("mkdocs", "docusaurus"):
        raise entry.error("dialect", f"must be mkdocs or docusaurus, not {dialect!r}")
    prefix = entry.get("prefix", str, plugins.section("mike").get("deploy_prefix", str, "")).strip("/")
    if prefix and not all(map(is_safe_name, prefix.split("/"))):
        raise entry.error("prefix", f"must be a plain path within the site, not {prefix!r}")
    if not is_safe_name(unreleased := entry.get("unreleased", str, "next")):
        raise entry.error("unreleased", f"cannot be used as the name of a folder: {unreleased!r}")
    site_url = config.get("site_url", str, "")
    if site_url and not re.match(r"https?://[^/\s\[\]]+(/|$)|https?://\[[0-9a-fA-F:]+\]", site_url):
        raise config.error("site_url", "must start with https:// or http:// and a host")
    site_url = site_url and site_url.removesuffix("/") + "/"
    if prefix and "prefix" not in entry.values and urlsplit(site_url).path.endswith(f"/{prefix}/"):
        site_url = site_url.removesuffix(f"{prefix}/")  # For mike, `site_url` includes its `deploy_prefix`.
    pages, static = (entry.get(key, str, "") for key in ("pages", "static"))
    settings = Settings(
        file=file,
        config=config,
        options=entry,
        dialect=cast(Dialect, dialect),
        prefix=prefix and prefix + "/",
        docs_dir=file.parent / config.get("docs_dir", str, "docs"),
        site_dir=file.parent / config.get("site_dir", str, "site"),
        pages_dir=file.parent / pages if pages else None,
        static_dir=file.parent / static if static else None,
        site_url=site_url,
        unreleased=unreleased,
        strict=config.get("strict", bool, False),
    )
    for key, folder in (("pages", settings.pages_dir), ("static", settings.static_dir)):
        if folder and not (folder.is_dir() and disk.is_inside(folder, settings.project)):
            raise entry.error(key, f"must name a folder in the project; {settings.name_of(folder)} is none")
    return settings


def is_safe_name(name: str) -> bool:
    """Tell whether a version, alias or prefix can be one folder's name and one segment of a URL."""
    return bool(re.fullmatch(r"[^\W_][\w.+@~ -]{0,99}", name)) and name[-1] not in ". "
