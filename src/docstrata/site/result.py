"""What a build gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from docstrata.core.blobs import Blob
from docstrata.engine import result
from docstrata.history.files import PublishedFiles
from docstrata.history.model import History
from docstrata.history.stored import Finished
from docstrata.site.link_rewrites import LinkRewrites
from docstrata.site.records import Recorded


@dataclass(frozen=True)
class Site(result.Site):
    translations: Mapping[str, "Site"] = field(default_factory=dict)
    """Each further language's site, by locale. Its files and redirects are among this one's too."""
    kept: Mapping[str, PublishedFiles] = field(default_factory=dict)
    """The files of each version that is only on the published branch, or stays as it is there."""
    history: History = field(default_factory=lambda: History((), {}, None, {}))
    link_rewrites: LinkRewrites | None = None
    """A draft has none."""
    recorded: Mapping[str, Recorded] = field(default_factory=dict)
    finished: Mapping[str, Finished] = field(default_factory=dict)
    changed_pages: Mapping[str, Blob] = field(default_factory=dict)
    """This language's part of `refinished`."""
    canonical_urls: Sequence[str] = ()
    """Those that the sitemap lists, within this language's site."""

    @property
    def refinished(self) -> dict[str, Blob]:
        """The files of kept versions whose content must change, by path on the branch."""
        sites = (self, *self.translations.values())
        return {path: blob for site in sites for path, blob in site.changed_pages.items()}
