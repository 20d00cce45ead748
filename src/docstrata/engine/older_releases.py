"""Today's plugins, set up for a version that lacks some of the files which their settings name."""

import posixpath
from typing import Any

from mkdocs.config.defaults import MkDocsConfig

from docstrata.core import urls
from docstrata.engine.job import Job


def adapt_plugins(job: Job, config: MkDocsConfig) -> None:
    if job.version.unreleased:
        return
    files = job.edition.files
    for name, plugin in config.plugins.items():
        options: Any = getattr(plugin, "config", {})
        match name.partition(" #")[0].rpartition("/")[2]:
            case "blog" if "blog_dir" in options:
                # It would write the missing page into the release's sources.
                if posixpath.normpath(posixpath.join(options["blog_dir"], "index.md")) not in files:
                    options["enabled"] = False
            case "redirects" if "redirect_maps" in options:
                # A page that was moved or dropped later is still here, and its redirect would overwrite it.
                options["redirect_maps"] = {
                    old: new
                    for old, new in options["redirect_maps"].items()
                    if old not in files
                    and (not urls.is_local(str(new)) or str(new).partition("#")[0] in files)
                }
            case "minify" if options.get("cache_safe") and not job.lent.keys() <= files.keys():
                # It would seek today's styles and scripts in the release's folder.
                options["cache_safe"] = False
