"""A job is everything that the loop needs to build one version."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docstrata.core import disk, limits
from docstrata.core.cache import Cache
from docstrata.core.config_file import plugins_of
from docstrata.core.findings import Failure, Finding
from docstrata.core.settings import Settings
from docstrata.engine.reads import Reads
from docstrata.sources.foreign_code import runs_foreign_code
from docstrata.sources.frozen import read_frozen
from docstrata.sources.model import Edition, Source, Version

if TYPE_CHECKING:
    from docstrata.diagrams.embed import Diagrams

_NOT_FOR_THE_LOOP = {
    *("versions", "latest", "tags", "branch", "redirects", "links", "repositories", "upgrade_published"),
    *("generated", "plugins_for_all", "reads_code"),
}
"""These docstrata settings change no page that the loop writes, or only through the version's settings."""


class StaticFiles(Mapping[str, Source]):
    """The site's static files. Each lookup counts as a read, so a version depends only on those it uses."""

    def __init__(self, folder: Path | None, files: Mapping[str, Source], reads: Reads) -> None:
        self._folder, self._files, self._reads = folder, files, reads

    def __getitem__(self, path: str) -> Source:
        source = self._files.get(path)
        if source:
            self._reads[source.location] = source.digest
            return source
        if self._folder and not os.path.lexists(location := os.path.join(self._folder, path)):
            self._reads[os.path.normpath(location)] = None
        raise KeyError(path)

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


@dataclass(frozen=True)
class Job:
    settings: Settings
    """Today's settings, with `config` and `docs_dir` as they hold for this version."""
    cache: Cache
    edition: Edition
    diagrams: "Diagrams"
    static: Mapping[str, Source]
    theme_files: Mapping[str, Source]
    """Today's logo, styles and scripts, by the path that they get within the version."""
    overrides: Mapping[str, Source]
    """The files of today's `custom_dir`."""
    components: Mapping[str, str]
    reads: Reads
    """The loop fills this with the state of each file that it reads besides the version's own."""
    has_root_page: bool = False
    dropped: tuple[str, ...] = ()
    """The pages that `docs/` no longer has, where the version takes today's `nav` and must add them."""
    links_only: bool = False
    """Whether only the links are wanted, so that no theme, highlighting or search is needed."""
    only_page: str | None = None
    """The source path of the one page that is wanted, if the others are not."""
    has_spare_core: bool = False
    """Whether a second process should render its new pages beside the loop."""
    work_tree: Path | None = None
    """The top of the temporary work tree, while a release runs in one."""
    edit_links: dict[tuple[str, str], str | None] = field(default_factory=dict)
    """The loop fills this with the pattern of the edit links of each folder."""

    @property
    def version(self) -> Version:
        return self.edition.version

    @cached_property
    def runs_foreign_code(self) -> bool:
        return runs_foreign_code(self.settings.config.values)

    @property
    def is_release(self) -> bool:
        return bool(self.version.name) and not self.version.unreleased

    @cached_property
    def key(self) -> str:
        """A cache key over every input of this version, apart from those that `reads` will list."""
        edition, version = self.edition, self.version
        nav_file = version.nav_file and disk.read_bytes(version.nav_file, version.nav_file.name)
        facts = (
            (loop_settings(self.settings.config.values, self.settings), str(self.settings.file)),
            (version.name, version.url, version.label, version.folder, version.base, version.commit),
            (version.unreleased, self.diagrams.key, self.has_root_page, self.components, self.dropped),
            (nav_file, edition.sidebars, edition.generated, edition.findings),
            [page.url for page in edition.pages.values()],
            self._frozen_files(),
        )
        groups = edition.files, edition.unpublished, self.theme_files, self.overrides
        files = [f"{path}\0{s.name}\0{s.digest}" for group in groups for path, s in group.items()]
        return disk.digest("".join([repr(facts), *files]))

    def _frozen_files(self) -> list[tuple[Path, str]]:
        """Return the digests of the frozen includes that go into a work tree, where no read is noted."""
        frozen = read_frozen(self.settings, self.version.folder) if self.version.commit else None
        files = frozen.included_files() if frozen else []
        return [(file, disk.digest(disk.read_bytes(file, file.name))) for file in files]

    def name_of(self, path: str) -> str:
        """Return how findings name a file of the version, also one that a plugin made."""
        page = self.edition.pages.get(path)
        source = page.source if page else self.edition.files.get(path)
        return source.name if source else f"{self.version.label}/{path}"

    def read_outside(self, location: str, limit: int | None = limits.PAGE_BYTES) -> bytes | None:
        """Read a file that a page includes from beyond its version's folder. None says that it is missing."""
        location = os.path.normpath(location)
        content = None
        if os.path.isfile(location):
            bounds = self.work_tree, self.cache.folder if self.version.ref else self.settings.project
            if not any(folder and disk.is_source(location, folder) for folder in bounds):
                raise Failure(Finding("", 1, "an included file lies outside the project", rule="outside"))
            content = disk.read_bytes(location, os.path.relpath(location, self.settings.root), limit)
        if not (self.work_tree and Path(location).is_relative_to(self.work_tree)) and not os.path.isdir(
            location
        ):
            self.reads[location] = None if content is None else disk.digest(content)
        return content

    def place_of(self, path: str) -> str:
        """Return where the version has the file at a path from the folder of mkdocs.yml.

        A release has its own copy of what its pages included when it was cut. What a later edit includes
        comes from today's project.
        """
        own = os.path.join(self.version.base, path)
        if self.version.ref or self.work_tree or self.version.base == self.settings.root:
            return own
        is_frozen = disk.is_inside(own, self.version.folder) and self.read_outside(own, None) is not None
        return own if is_frozen else os.path.join(self.settings.root, path)


def loop_settings(values: Mapping[str, Any], settings: Settings) -> object:
    """Return the settings as far as they bear on the loop, for use in a key."""
    plugins = values.get("plugins")
    if isinstance(plugins, list):
        plugins = [entry for entry in plugins if "docstrata" not in plugins_of({"plugins": [entry]})]
    elif isinstance(plugins, dict):
        plugins = {name: options for name, options in plugins.items() if name != "docstrata"}
    options = {key: value for key, value in settings.options.values.items() if key not in _NOT_FOR_THE_LOOP}
    return {**values, "plugins": plugins}, options, settings.language
