"""Set a fresh process up for a version's hooks and plugins, as `mike deploy` would have in its day."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from mkdocs.config.defaults import MkDocsConfig

from docstrata.core import disk, git
from docstrata.core.config_file import VERSION_VARIABLE
from docstrata.core.findings import Finding
from docstrata.engine.job import Job
from docstrata.engine.overrides import custom_dir
from docstrata.sources.reads import recording
from docstrata.sources.scan import Digests
from docstrata.sources.work_tree import WorkTree, commit_of_folder, fetch_history, release_work_tree

_NOT_THE_PRODUCT = re.compile(
    r"\..*|tests?|testing|examples?|docs?|benchmarks?|_?vendor|third_party|versioned_docs|node_modules"
)


@contextmanager
def surroundings(job: Job) -> Iterator[Job]:
    """Enter the version's working directory and record what it reads. Yield the job as it stands there.

    A release whose commit is known runs in a work tree of that commit. Any other version runs in the project.
    """
    settings, version = job.settings, job.version
    os.environ[VERSION_VARIABLE] = version.name
    sys.stdout = sys.stderr  # What plugins print must not mix with a report.
    sys.dont_write_bytecode = True
    known = [
        version.folder,
        settings.root / ".cache",
        settings.site_dir,
        *filter(None, [custom_dir(settings)]),
    ]
    with ExitStack() as stack:
        if version.commit:
            commit = version.commit if version.ref else commit_of_folder(settings, version)
            job = _with_history(job, commit)
            job = _in_work_tree(job, stack.enter_context(release_work_tree(settings, job.edition, commit)))
        stack.enter_context(chdir(job.version.base if job.work_tree else settings.root))
        stack.enter_context(recording(job.reads, settings.project, known, Digests(job.cache, "reads")))
        yield job
    if job.work_tree:
        # Tools that seek a package list each folder on Python's path, where today's come after the release's.
        for folder in sys.path:
            job.reads.pop(os.path.join(os.path.abspath(folder), ""), None)


def fire_on_serve(config: MkDocsConfig, serve_url: str) -> tuple[str, ...]:
    """Give plugins a server of MkDocs' own that never listens, and return what they ask it to watch."""
    if not config.plugins.events["serve"]:
        return tuple(map(str, config.watch))

    from mkdocs.livereload import LiveReloadServer

    watched: list[str] = []

    class Server(LiveReloadServer):
        def watch(self, path: str, func: None = None, *, recursive: bool = True) -> None:
            watched.append(os.path.abspath(path))

        def unwatch(self, path: str) -> None:
            watched.remove(os.path.abspath(path))

    url = urlsplit(serve_url)
    with Server(_nothing, url.hostname or "", url.port or 0, config.site_dir, url.path) as server:
        server.watch(config.docs_dir)
        config.plugins.on_serve(server, config=config, builder=_nothing)
        return (*dict.fromkeys(watched), *map(str, config.watch))


def _nothing() -> None:
    """Stand in for MkDocs' builder. The preview builds a version again when it is next asked for."""


def _with_history(job: Job, commit: str) -> Job:
    try:
        fetch_history(job.settings, commit)
    except git.GitError as error:
        cause = (
            f"plugins see only part of the release's history, as this shallow clone cannot fetch it: {error}"
        )
        warning = Finding(job.settings.file.name, 1, cause, rule="release-code")
        return replace(job, edition=replace(job.edition, findings=(*job.edition.findings, warning)))
    return job


def _in_work_tree(job: Job, tree: WorkTree) -> Job:
    """Make this process, and those that it starts, find the release's files and Python packages first."""
    root = tree.config_file.parent
    root.mkdir(parents=True, exist_ok=True)
    for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"):
        os.environ.pop(name, None)
    roots = [str(path) for path in dict.fromkeys([*_package_roots(tree.top), root, tree.top])]
    sys.path[:0] = roots
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [*roots, os.environ.get("PYTHONPATH")]))
    for path, source in job.theme_files.items():
        place = tree.docs_dir / path
        if disk.is_source(place, tree.top):
            disk.write_atomic(place, disk.read_bytes(source.location, source.name))
    # What plugins keep in `.cache`, such as downloaded fonts, should outlive the work tree.
    kept = job.cache.folder / "plugins" / disk.digest(job.version.url + job.settings.language)
    kept.mkdir(parents=True, exist_ok=True)
    with suppress(OSError):
        (root / ".cache").symlink_to(kept, target_is_directory=True)
    version = replace(job.version, folder=tree.docs_dir, base=root)
    return replace(job, edition=replace(job.edition, version=version), work_tree=tree.top)


def _package_roots(top: Path) -> Iterator[Path]:
    """Find the folders that hold top-level packages, such as `src` and `packages/client/src`."""
    for parent, folders, files in os.walk(top):
        if "__init__.py" in files and Path(parent) != top:
            folders.clear()
            yield Path(parent).parent
        elif os.path.basename(parent) == "src":
            folders.clear()
            yield Path(parent)
        folders[:] = sorted(name for name in folders if not _NOT_THE_PRODUCT.fullmatch(name))
