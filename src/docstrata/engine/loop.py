"""The loop that builds one version: MkDocs' own, with docstrata's parts listening to its events.

Every plugin and hook gets every event, in MkDocs' order. Our listeners put remembered results in the place
of the pure steps between events, and skip a step only where no foreign code could notice.
"""

import errno
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mkdocs.commands import build as mkdocs_build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import PluginCollection
from mkdocs.structure.files import Files

from docstrata.core.findings import Failure, Finding
from docstrata.engine.config import extends_material, load_config
from docstrata.engine.failures import failure_of
from docstrata.engine.job import Job
from docstrata.engine.layout.theme import Theme
from docstrata.engine.logs import logged
from docstrata.engine.output import Output
from docstrata.engine.pages import PAGES, Pages
from docstrata.engine.result import BuiltEdition
from docstrata.engine.search import remember_search_entries

_DISK_IS_FULL = errno.ENOSPC, errno.EDQUOT, errno.EFBIG


def build_version(job: Job) -> BuiltEdition:
    """Run the loop. For a version with foreign code, the caller provides a process of its own."""
    if not job.runs_foreign_code:
        return _build(job)

    from docstrata.engine.foreign import surroundings

    with surroundings(job) as placed:
        return _build(placed, original=job)


def _build(job: Job, original: Job | None = None) -> BuiltEdition:
    """Run the loop in a temporary `site_dir`.

    `original` is the job as it was before it moved to a release's work tree.
    """
    with tempfile.TemporaryDirectory(prefix="docstrata-") as site_dir:
        config, warnings = load_config(job, site_dir)
        pages = Pages(job, config)
        theme = Theme(job, config) if extends_material(config) else None
        with Output(job, original or job, pages, theme) as output:
            listeners = {PAGES: pages, "docstrata/theme": theme, "docstrata/output": output}
            with _listening(job, config, listeners), pages.remembering():
                remember_search_entries(job, config, pages)
                logs, watched = _run(job, config)
            output.collect(Path(site_dir))
        return output.result([*warnings, *logs], watched)


@contextmanager
def _listening(job: Job, config: MkDocsConfig, listeners: dict[str, Any]) -> Iterator[None]:
    """Add our listeners for one run."""
    plugins = config.plugins
    if not job.runs_foreign_code:
        # The next version may use the same config, so this one listens in a collection of its own.
        config.plugins = PluginCollection()
        listeners = {**plugins, **listeners}
    for name, listener in listeners.items():
        if listener:
            config.plugins[name] = listener
    # `Pages.on_files` lists the version's files, so MkDocs need not walk the folder too.
    build: Any = mkdocs_build
    get_files, build.get_files = build.get_files, lambda config: Files([])
    try:
        yield
    finally:
        build.get_files, config.plugins = get_files, plugins


def _run(job: Job, config: MkDocsConfig) -> tuple[list[Finding], tuple[str, ...]]:
    """Return what was logged, and the paths that plugins want watched under `serve`."""

    def place(_message: str) -> tuple[str, int]:
        page = config._current_page
        source = job.edition.files.get(page.file.src_uri) if page else None
        return source.name if source else job.settings.file.name, 1

    serve_url, watched = job.settings.serve_url, tuple[str, ...]()
    with logged(place) as findings:
        try:
            config.plugins.on_startup(command="serve" if serve_url else "build", dirty=False)
            try:
                mkdocs_build.build(config, serve_url=serve_url or None)
                if serve_url and job.runs_foreign_code:
                    from docstrata.engine.foreign import fire_on_serve

                    watched = fire_on_serve(config, serve_url)
            finally:
                config.plugins.on_shutdown()
        except Failure:
            raise
        except (Exception, SystemExit) as error:
            if isinstance(error, OSError) and error.errno in _DISK_IS_FULL:
                raise  # A fault of the disk, and not of a page or a plugin.
            errors = [finding for finding in findings if finding.rule == "mkdocs-error"]
            cause = (error.__context__ or error) if isinstance(error, SystemExit) else error
            file = errors[0].file if errors else place("")[0]
            raise failure_of(job, cause, file) from None
    return findings, watched
