"""Moving a Docusaurus site over. No peer does this job."""

import json
import sys

from harness import Bench

from docstrata.core.settings import load_settings


def run(bench: Bench) -> None:
    if load_settings(bench.source).dialect != "docusaurus":
        print("migrate needs a site in Docusaurus' layout, so it is left out", file=sys.stderr)
        return
    site = bench.copy("migrate")
    if not any(site.glob("docusaurus.config.*")):
        config = {"title": "Site", "url": "https://example.org", "baseUrl": "/", "presets": ["classic"]}
        (site / "docusaurus.config.js").write_text(f"module.exports = {json.dumps(config)};\n")
    bench.measure(
        "Migrate from Docusaurus",
        "docstrata",
        [(site, ["docstrata", "migrate"])],
        before=(site / "mkdocs.yml").unlink,
    )
