"""A version's files as MkDocs' `Files`."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel, file_sort_key, set_exclusions

from docstrata.core import disk
from docstrata.engine.job import Job
from docstrata.sources.model import Source
from docstrata.sources.scan import project_files, scan

_LEFT_OUT = InclusionLevel.EXCLUDED, InclusionLevel.DRAFT


def own_files(job: Job, config: MkDocsConfig) -> list[File]:
    """List the version's folder in MkDocs' order, with the files that MkDocs excludes marked as such."""
    files = [
        File(path, config.docs_dir, config.site_dir, config.use_directory_urls)
        for path in _paths(job, config)
    ]
    files.sort(key=file_sort_key)
    set_exclusions(files, config)
    # Where README.md and index.md would have the same URL, MkDocs keeps the latter.
    indexes = {file.src_uri for file in files if file.name == "index" and file.inclusion not in _LEFT_OUT}
    return [
        file
        for file in files
        if not (file.name == "index" and file.is_documentation_page() and _is_shadowed(file.src_uri, indexes))
    ]


def with_theme_files(
    job: Job, config: MkDocsConfig, own: list[File], of_theme: Files, copied: Mapping[str, Source]
) -> Files:
    """Add the theme's files beneath the version's own, and the `copied` ones above them."""
    files = {file.src_uri: file for file in own}
    for file in of_theme:
        is_clutter = file.src_dir == config.theme.custom_dir and file.src_uri not in job.overrides
        if file.src_dir != config.docs_dir and not is_clutter:
            files.setdefault(file.src_uri, file)
    for path, source in copied.items():
        present = files.get(path)
        is_in_place = job.work_tree or job.edition.files.get(path) == source
        if not (present and present.src_dir == config.docs_dir and is_in_place):
            files[path] = _CopiedFile(path, None, config.site_dir, False, inclusion=InclusionLevel.INCLUDED)
            files[path].abs_src_path = source.location
    return Files(files.values())


class _CopiedFile(File):
    def is_documentation_page(self) -> bool:
        return False


def _paths(job: Job, config: MkDocsConfig) -> Iterator[str]:
    """List the version's files.

    For foreign code the disk is read again, as it may have written pages or chosen another folder.
    """
    if not job.runs_foreign_code:
        yield from (*job.edition.files, *job.edition.unpublished)
        return
    folder = Path(config.docs_dir).resolve()
    if not job.work_tree and disk.is_inside(folder, job.settings.project):
        yield from project_files(job.settings, job.cache, folder)
    else:
        within = [folder, job.work_tree or job.settings.project]
        yield from scan(folder, f"work tree of {job.version.name}", job.cache, within)


def _is_shadowed(path: str, indexes: set[str]) -> bool:
    folder, slash, name = path.rpartition("/")
    return name.startswith("README.") and f"{folder}{slash}index.md" in indexes
