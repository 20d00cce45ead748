"""A job is everything that the loop needs to build one version."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docstrata.core import disk
from docstrata.core.config_file import plugins_of
from docstrata.core.settings import Settings
from docstrata.engine.result import Footprint
from docstrata.sources.foreign_code import runs_foreign_code
from docstrata.sources.frozen import read_frozen
from docstrata.sources.model import Source
from docstrata.sources.tree import SourceTree
from docstrata.theme.defaults import MATERIAL_NAMES, chosen_theme

if TYPE_CHECKING:
    from docstrata.diagrams.embed import Diagrams

_NOT_FOR_THE_LOOP = {
    *("versions", "latest", "tags", "branch", "redirects", "links", "repositories", "upgrade_published"),
    *("generated", "plugins_for_all", "reads_code"),
}
"""These docstrata settings change no page that the loop writes, or only through the version's settings."""


@dataclass(frozen=True, kw_only=True)
class Job(SourceTree):
    diagrams: "Diagrams"
    theme_files: Mapping[str, Source]
    """Today's logo, styles and scripts, by the path that they get within the version."""
    overrides: Mapping[str, Source]
    """The files of today's `custom_dir`."""
    has_root_page: bool = False
    dropped: tuple[str, ...] = ()
    """The pages that `docs/` no longer has, where the version takes today's `nav` and must add them."""
    links_only: bool = False
    """Whether only the links are wanted, so that no theme, highlighting or search is needed."""
    only_pages: frozenset[str] | None = None
    """The source paths of the pages that are wanted, if the others are not."""
    footprints: Mapping[str, Footprint] = field(default_factory=dict)
    """Those of the other pages, where they are known."""
    has_spare_core: bool = False
    """Whether a second process should render its new pages beside the loop."""
    edit_links: dict[tuple[str, str], str | None] = field(default_factory=dict)
    """The loop fills this with the pattern of the edit links of each folder."""

    @cached_property
    def runs_foreign_code(self) -> bool:
        return runs_foreign_code(self.settings.config.values)

    @cached_property
    def is_observed(self) -> bool:
        """Whether foreign code or somebody else's template runs. Either may read anything of any page."""
        theme = chosen_theme(self.settings)
        has_templates = theme.get("static_templates") or self.settings.config.values.get("extra_templates")
        if self.runs_foreign_code or has_templates or theme.get("name") not in MATERIAL_NAMES:
            return True
        return any(path.endswith(".html") for path in self.overrides)

    @property
    def is_release(self) -> bool:
        return bool(self.version.name) and not self.version.unreleased

    @cached_property
    def key(self) -> str:
        """A cache key over every input of this version, apart from those that `reads` will list."""
        return disk.digest(self.key_without_texts + "".join(self.page_digests.values()))

    @cached_property
    def page_digests(self) -> dict[str, str]:
        return {path: page.source.digest for path, page in self.edition.pages.items()}

    @cached_property
    def key_without_texts(self) -> str:
        """The part of the key that stays the same when the text of a page is edited."""
        edition, version = self.edition, self.version
        nav_file = version.nav_file and disk.read_bytes(version.nav_file, version.nav_file.name)
        facts = (
            (loop_settings(self.settings.config.values, self.settings), str(self.settings.file)),
            (version.name, version.url, version.label, version.folder, version.base, version.commit),
            (version.unreleased, self.diagrams.key, self.has_root_page, self.components, self.dropped),
            (nav_file, edition.sidebars, edition.generated, edition.findings),
            [(path, page.url, page.source.name) for path, page in edition.pages.items()],
            self._frozen_files(),
        )
        others = {path: source for path, source in edition.files.items() if path not in edition.pages}
        groups = others, edition.unpublished, self.theme_files, self.overrides
        files = [f"{path}\0{s.name}\0{s.digest}" for group in groups for path, s in group.items()]
        return disk.digest("".join([repr(facts), *files]))

    def _frozen_files(self) -> list[tuple[Path, str]]:
        """Return the digests of the frozen includes that go into a work tree, where no read is noted."""
        frozen = read_frozen(self.settings, self.version.folder) if self.version.commit else None
        files = frozen.included_files() if frozen else []
        return [(file, disk.digest(disk.read_bytes(file, file.name))) for file in files]


def loop_settings(values: Mapping[str, Any], settings: Settings) -> object:
    """Return the settings as far as they bear on the loop, for use in a key."""
    plugins = values.get("plugins")
    if isinstance(plugins, list):
        plugins = [entry for entry in plugins if "docstrata" not in plugins_of({"plugins": [entry]})]
    elif isinstance(plugins, dict):
        plugins = {name: options for name, options in plugins.items() if name != "docstrata"}
    options = {key: value for key, value in settings.options.values.items() if key not in _NOT_FOR_THE_LOOP}
    return {**values, "plugins": plugins}, options, settings.language
