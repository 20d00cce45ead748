"""What must be true of a built site before it goes out."""

import os
from collections.abc import Iterator
from pathlib import Path

from docstrata.core import git
from docstrata.core.cache import Cache
from docstrata.core.findings import Failure
from docstrata.core.settings import Settings
from docstrata.publish.snapshot import read_snapshot
from docstrata.publish.start import Start, diverged
from docstrata.releases.branch import Branch
from docstrata.site.result import Site
from docstrata.sources import refs
from docstrata.sources.commit_files import is_checkout
from docstrata.sources.ignored import ignored_by_git, refuse_ignored
from docstrata.sources.incomplete import refuse_missing_content
from docstrata.sources.model import Source
from docstrata.sources.scan import project_files
from docstrata.sources.site_paths import included_among
from docstrata.sources.versions import removed_versions
from docstrata.theme.defaults import chosen_theme


def refuse_unsafe_sources(site: Site, cache: Cache) -> None:
    """Stop if the site holds a file that may be private, or a stand-in for a file's content."""
    sources = {source.location: source for source in _published_sources(site, cache)}
    refuse_missing_content(site.settings, sources.values())
    in_project = [source for source in sources.values() if not is_checkout(cache, source.location)]
    refuse_ignored(site.settings, [*in_project, *_ignored_includes(site, cache)])


def refuse_unpushed_refs(settings: Settings) -> None:
    """Stop if a version's `ref` is a tag or a commit that the remote lacks, or a tag that differs there."""
    repository, names = settings.project, refs.configured_refs(settings)
    if not settings.pushing or not names or not (remote := refs.default_remote(repository)):
        return
    rows = map(str.split, git.text(repository, "ls-remote", "--tags", "--", remote).splitlines())
    # An annotated tag is listed twice. The second line, which ends in `^{}`, has its commit.
    offered = {name.removesuffix("^{}"): commit for commit, name in rows}
    for ref in names:
        tag = f"refs/tags/{ref.removeprefix('refs/tags/')}"
        if commit := git.commit_of(repository, tag):
            if tag not in offered:
                raise Failure(f"the tag {ref} is only in this clone; push it to {remote} first")
            if offered[tag] != commit:
                raise Failure(
                    f"the tag {ref} names another commit here than on {remote}; push it,"
                    " or take the remote's with `git fetch --tags --force`"
                )
        elif git.is_object_id(ref) and ref not in offered.values():
            unpushed = git.text(repository, "rev-list", "--branches", "--not", f"--remotes={remote}")
            if ref in unpushed.split():
                raise Failure(f"the commit {ref[:12]} is only in this clone; push it to {remote} first")


def refuse_lost_trial(site: Site, branch: Branch, start: Start) -> None:
    """Stop if an unpushed commit has a version whose sources have gone since, as it cannot be made again."""

    def versions_at(revision: str) -> set[str]:
        commit = git.commit_of(branch.repository, revision)
        files = git.list_tree(branch.repository, commit) if commit else {}
        return {entry.name for entry in read_snapshot(site.settings, branch.name, files).versions}

    if start.trials:
        added = versions_at(start.trials[-1]) - versions_at(start.trials[0] + "^")
        if lost := added - {entry.name for entry in site.versions} - removed_versions(site.settings):
            raise diverged(branch, f"only the local one has version {min(lost)}")


def _published_sources(site: Site, cache: Cache) -> Iterator[Source]:
    """Yield the files that became pages or were copied. A plugin may have changed a copy."""
    settings = site.settings
    copied = {blob.digest for blob in site.files.values()}
    yield from site.catalog.static.values()
    overrides = chosen_theme(settings).get("custom_dir")
    if isinstance(overrides, str) and (folder := settings.root / overrides).is_dir():
        yield from (s for s in project_files(settings, cache, folder, folder).values() if s.digest in copied)
    for language in (site, *site.translations.values()):
        for edition in language.catalog.all_editions:
            if built := language.editions.get(edition.version.name):
                paths = {page.path for page in built.pages} | built.files.keys()
                yield from (s for path, s in edition.files.items() if path in paths or s.digest in copied)


def _ignored_includes(site: Site, cache: Cache) -> Iterator[Source]:
    """Yield the ignored files that the build read and that a page includes. Plugins read many others."""
    editions = [edition for own in (site, *site.translations.values()) for edition in own.editions.values()]
    read = {location for edition in editions for location, state in edition.reads.items() if state}
    ignored = ignored_by_git(p for p in read if not is_checkout(cache, p) and os.path.isfile(p))
    for file in included_among(site.settings, [Path(location) for location in ignored]):
        yield Source(file.name, site.settings.name_of(file), str(file), "", 0)
