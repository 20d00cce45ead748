"""What a build gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from docstrata.core import urls
from docstrata.core.blobs import Blob
from docstrata.core.findings import Finding
from docstrata.core.settings import Settings
from docstrata.engine.result import BuiltEdition
from docstrata.history.files import BuiltFiles, PublishedFiles, VersionFiles
from docstrata.history.model import History
from docstrata.history.reading import Reading
from docstrata.history.record import Record
from docstrata.history.stored import Finished, Summary
from docstrata.site.link_rewrites import LinkRewrites
from docstrata.site.llms import LLMS
from docstrata.site.sitemap import SITEMAP
from docstrata.sources.model import Catalog, Listed
from docstrata.theme.paths import CHANGES_FILE, markdown_name


class Recorded(NamedTuple):
    """A version before finishing. The unversioned pages count as one, with the empty name."""

    files: VersionFiles
    record: Record
    reading: Reading
    stored: Summary | None
    """What the branch stores about the version that it has under this name, if that still holds."""

    @property
    def is_ours(self) -> bool:
        """Whether docstrata built its pages, in this run or an earlier one."""
        if isinstance(self.files, BuiltFiles):
            return True
        return self.stored.is_ours if self.stored else CHANGES_FILE in self.files.paths

    @property
    def own_files(self) -> list[str]:
        """The sitemap, `llms.txt` and Markdown copies that it brings itself. They win over ours."""
        if isinstance(self.files, BuiltFiles):
            copies = [markdown_name(urls.file_of(url)) for url in self.record.pages]
            return [path for path in (SITEMAP, LLMS, *copies) if path in self.files.paths]
        return self.stored.own_files if self.stored else [LLMS]


@dataclass(frozen=True)
class Site:
    settings: Settings
    catalog: Catalog
    versions: tuple[Listed, ...]
    """Every version that readers can choose, built in this run or not, in the order of versions.json."""
    editions: Mapping[str, BuiltEdition]
    """Those built in this run, by the version's name. The unversioned pages have the empty name."""
    files: Mapping[str, Blob]
    """Everything, by path within the site: versions, aliases, shared files, redirects and root files."""
    redirects: Mapping[str, str]
    """The URL of each redirect page within the site, and the URL within the site that it leads to."""
    findings: tuple[Finding, ...]
    """All but the link checker's, which `links.internal.judge` adds."""
    key: str
    """Changes whenever anything else here does."""
    translations: Mapping[str, "Site"] = field(default_factory=dict)
    """Each further language's site, by locale. Its files and redirects are among this one's too."""
    kept: Mapping[str, PublishedFiles] = field(default_factory=dict)
    """The files of each version that is only on the published branch, or stays as it is there."""
    history: History = field(default_factory=lambda: History((), {}, None, {}))
    link_rewrites: LinkRewrites | None = None
    """A draft has none."""
    recorded: Mapping[str, Recorded] = field(default_factory=dict)
    finished: Mapping[str, Finished] = field(default_factory=dict)
    """What finishing wrote into each version, to be stored with its record."""
    changed_pages: Mapping[str, Blob] = field(default_factory=dict)
    """This language's part of `refinished`."""
    canonical_urls: Sequence[str] = ()
    """Those that the sitemap lists, within this language's site."""

    @property
    def refinished(self) -> dict[str, Blob]:
        """The files of kept versions whose content must change, by path on the branch."""
        sites = (self, *self.translations.values())
        return {path: blob for site in sites for path, blob in site.changed_pages.items()}
