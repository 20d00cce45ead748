"""The key that `publish` stores for a release, to tell without a build or a cache whether it has changed.

The branch is public, so the key covers only tracked files and settings with `!ENV` unresolved. Of the
installed packages, only docstrata and the theme count.
"""

import os
import posixpath
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from docstrata.core import disk, git
from docstrata.core.cache import Cache, own_code
from docstrata.core.config_file import plugins_of, read_config
from docstrata.core.findings import Failure
from docstrata.core.settings import Settings
from docstrata.diagrams.embed import for_edition
from docstrata.dialects.catalog import of_version, read_catalog
from docstrata.dialects.docusaurus.layout.translations import DOCS, THEME, languages_of
from docstrata.engine.forks import MATERIAL_VERSION
from docstrata.engine.job import loop_settings
from docstrata.engine.jobs import read_today
from docstrata.engine.result import BuiltEdition
from docstrata.sources.checkout import commit_of_version, config_at
from docstrata.sources.foreign_code import runs_foreign_code
from docstrata.sources.frozen import read_frozen
from docstrata.sources.model import Edition, Listed, Source, Version
from docstrata.sources.reads import FOLDER, digest_of_listing
from docstrata.sources.release_settings import for_all, override_of, release_config
from docstrata.sources.scan import project_files
from docstrata.sources.work_tree import commit_of_folder
from docstrata.theme.defaults import MATERIAL_NAMES, chosen_theme


class ReleaseKey(NamedTuple):
    sources: str
    """Changes with the release's own pages, commit, settings, diagram tables and `plugins_for_all`."""
    site: str
    """Changes with what the release takes from today: the site's settings, the theme and docstrata."""


class ReleaseKeys:
    """One key covers a release in all languages. It does not depend on the clone's path or other versions."""

    def __init__(self, settings: Settings, cache: Cache, published: Sequence[Listed] = ()) -> None:
        self._settings, self._cache, self._published = settings, cache, published
        # Only the options that ask the environment are read again, as a caller may have changed others.
        in_file = plugins_of(settings.unresolved).get("docstrata") or {}
        asking = {key: value for key, value in in_file.items() if "!ENV" in repr(value)}
        options = {**settings.options.values, **asking}
        self._public = replace(
            settings,
            config=replace(settings.config, values=settings.unresolved),
            options=replace(settings.options, values=options),
        )

    def of(self, version: Version, reads: Iterable[str]) -> ReleaseKey:
        """Return a release's key.

        `version` need not be checked out. `reads` are those that `reads_of` gave for its last build.
        """
        try:
            return self._key(version, reads)
        except Failure as failure:
            raise type(failure)(*of_version(failure.findings, version)) from None

    def reads_of(self, built: Iterable[BuiltEdition]) -> tuple[str, ...]:
        """Return the paths that a release read in any language, but none that exists only in this clone."""
        project = self._settings.project
        paths = set()
        for location, state in (read for edition in built for read in edition.reads.items()):
            if Path(location).is_relative_to(project) and not Path(location).is_relative_to(
                self._cache.folder
            ):
                path = disk.relative(location, project) + "/" * location.endswith(os.sep)
                if state is None or self._state(path) is not None:
                    paths.add(path)
        return tuple(sorted(paths))

    def _key(self, version: Version, reads: Iterable[str]) -> ReleaseKey:
        settings, public = self._settings, self._public
        commit, own = self._commit_and_settings(version)
        config = release_config(public, version, public.config.values, own)
        plugins, hooks = for_all(public, public.config.values)
        sources: list[object] = [commit, override_of(public, version.name), plugins, hooks]
        sources += [self._digest(settings.root / hook) for hook in hooks]
        sources.append(for_edition(settings, self._cache, Edition(version, {}, {})).key)
        if not version.ref:
            sources.append(self._folder(version))
        site: list[object] = [self._today, settings.site_url, loop_settings(config, public)]
        # Today's files reach a release with no commit by accident if plugins read them, and not as snippets.
        is_accidental = own is None and runs_foreign_code(settings.config.values)
        (site if is_accidental else sources).append([(path, self._state(path)) for path in reads])
        root = repr(str(settings.root))[1:-1]
        return ReleaseKey(*(disk.digest(repr(facts).replace(root, "")) for facts in (sources, site)))

    def _commit_and_settings(self, version: Version) -> tuple[str, dict[str, Any] | None]:
        settings = self._settings
        if version.ref:
            commit = commit_of_version(settings, version.name, version.ref)
            return commit, config_at(settings, commit)
        frozen = read_frozen(settings, version.folder)
        if frozen and frozen.settings_file:
            return frozen.commit, read_config(frozen.settings_file, resolve_env=False)[0]
        if frozen and frozen.commit:
            return frozen.commit, config_at(
                settings, commit_of_folder(settings, replace(version, commit=frozen.commit))
            )
        return "", None

    def _folder(self, version: Version) -> object:
        """Return the digests of a release's pages, of what it froze, and of its sidebars and translations."""
        settings = self._settings
        folders, files = [version.folder], [version.nav_file]
        if frozen := read_frozen(settings, version.folder):
            files += [frozen.nav_file, frozen.settings_file, *frozen.included_files()]
        for language in languages_of(settings):
            folders.append(language.folder / DOCS / f"version-{version.name}")
            files.append(language.folder / DOCS / f"version-{version.name}.json")
        return self._digests(folders, files)

    def _digests(self, folders: list[Path], files: list[Path | None]) -> object:
        settings = self._settings
        scanned = [self._by_path(project_files(settings, self._cache, f)) for f in folders if f.is_dir()]
        names = {settings.name_of(file): file for file in files if file and file.is_file()}
        return scanned, {name: self._digest(file) for name, file in names.items()}

    @cached_property
    def _today(self) -> object:
        settings = self._settings
        catalog = read_catalog(settings, self._cache, self._published, only=[settings.unreleased])
        today = read_today(settings, self._cache, catalog)
        languages = languages_of(settings)
        words = self._digests(
            [own.folder / THEME for own in languages], [own.folder / "code.json" for own in languages]
        )
        files = self._by_path(today.theme_files), self._by_path(today.overrides)
        return own_code(), _theme_version(settings), files, today.components, today.has_root_page, words

    def _state(self, path: str) -> str | None:
        """Return what a path holds as far as git tracks it. One that ends in a slash stands for a listing."""
        folder = "" if path in (".", "./") else path.removesuffix("/")
        if path.endswith("/"):
            return digest_of_listing(self._tracked[folder]) if folder in self._tracked else None
        if folder in self._tracked:
            return FOLDER
        parent, name = posixpath.split(path)
        file = self._settings.project / path
        is_tracked = name in self._tracked.get(parent, ()) and file.is_file()
        return self._digest(file) if is_tracked else None

    @cached_property
    def _tracked(self) -> dict[str, set[str]]:
        """The names in each folder that git tracks, those of submodules included."""
        names: dict[str, set[str]] = {}
        listing = git.run(self._settings.project, "ls-files", "-z", "--recurse-submodules")
        for path in os.fsdecode(listing).split("\0"):
            while path:
                path, name = posixpath.split(path)
                names.setdefault(path, set()).add(name)
        return names

    def _by_path(self, files: Mapping[str, Source]) -> dict[str, str]:
        return {
            path: self._digest(Path(source.location)) if source.location in self._converted else source.digest
            for path, source in files.items()
        }

    def _digest(self, file: Path) -> str:
        """Return the digest of a file with the line ends that git stores, which are the same in any clone."""
        content = disk.read_bytes(file, self._settings.name_of(file))
        is_converted = os.path.normpath(file) in self._converted
        return disk.digest(content.replace(b"\r\n", b"\n") if is_converted else content)

    @cached_property
    def _converted(self) -> set[str]:
        """The files to which this clone's git gave CRLF. Finding them reads every file, so few clones do."""
        project = self._settings.project
        autocrlf = git.text(project, "config", "--type=bool-or-str", "--default=false", "core.autocrlf")
        if autocrlf != "true" and os.linesep == "\n":
            return set()
        rows = (
            row.partition("\t")
            for row in os.fsdecode(git.run(project, "ls-files", "-z", "--eol")).split("\0")
        )
        return {
            str(project / path)
            for facts, _, path in rows
            if facts.split()[:2] == ["i/lf", "w/crlf"] and "eol=crlf" not in facts
        }


def _theme_version(settings: Settings) -> str:
    name = chosen_theme(settings).get("name")
    if name in MATERIAL_NAMES:
        return MATERIAL_VERSION

    from importlib.metadata import entry_points

    return repr(
        [entry.dist and entry.dist.version for entry in entry_points(group="mkdocs.themes", name=str(name))]
    )
