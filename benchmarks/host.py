"""Serve a site on loopback as `links crawl` does, until standard input closes.

It prints the URL of the root and of each page, then an empty line. It is a process of its own, since the
memory of a build would count towards each command that the benchmark starts afterwards.
"""

import sys
from pathlib import Path
from urllib.parse import quote

from docstrata.core.cache import open_cache
from docstrata.core.settings import load_settings
from docstrata.links.addresses import SiteMap
from docstrata.links.languages import as_one
from docstrata.links.loopback import served
from docstrata.site.build import build_site


def main() -> None:
    settings = load_settings(Path(sys.argv[1]))
    with open_cache(settings.root, keep=True) as cache:
        site = as_one(build_site(settings, cache))
        with served(SiteMap(site)) as root:
            pages = (e.version.url + page.url for e in site.editions.values() for page in e.pages)
            print(root, *(root + quote(page) for page in pages), "", sep="\n", flush=True)
            sys.stdin.read()


if __name__ == "__main__":
    main()
