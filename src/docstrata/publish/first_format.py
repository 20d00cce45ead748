"""A manifest of format 1 has no keys, so git's history must tell whether a release has changed."""

from contextlib import suppress

from docstrata.core import disk, git
from docstrata.core.settings import Settings
from docstrata.publish.message import source_in
from docstrata.releases.sources import release_paths, uncommitted
from docstrata.sources import refs
from docstrata.sources.model import Version


def has_changed_sources(settings: Settings, version: Version, tip: str) -> bool:
    """Tell whether a release's sources changed since its pages last did. If that is not known, say no."""
    repository = settings.project
    options = "-1", "--no-show-signature", "--format=%ct %B", "--grep=^Source-Commit: "
    last = git.text(repository, "log", *options, tip, "--", settings.prefix + version.name)
    source = source_in(last)
    if source is None or not _is_at_hand(settings, source):
        return False
    if version.ref:
        name = f"{source}:{disk.relative(settings.file, repository)}"
        config = (git.read_objects(repository, [name])[0] or b"").decode(errors="replace")
        commit = refs.commit_for(settings, version.ref) or source
        made = git.text(repository, "log", "-1", "--no-show-signature", "--format=%ct", commit, "--")
        return version.ref not in config or int(made) > int(last.split()[0])
    paths = release_paths(settings, version.name)
    committed = git.text(repository, "diff-tree", "-r", source, "HEAD", "--", *map(str, paths))
    return bool(committed or uncommitted(repository, *paths))


def _is_at_hand(settings: Settings, commit: str) -> bool:
    repository = settings.project
    if not git.commit_of(repository, commit) and (remote := refs.default_remote(repository)):
        with suppress(git.GitError):  # It may never have been pushed.
            refs.fetch(repository, remote, [commit], refs.least_depth(repository))
    return git.commit_of(repository, commit) is not None
