"""A release's key from its files and today's settings, until the engine gives one."""

from typing import NamedTuple

from docstrata.core import disk
from docstrata.core.cache import Cache, installation
from docstrata.core.settings import Settings
from docstrata.releases.sources import release_paths
from docstrata.sources.checkout import commit_of_version
from docstrata.sources.model import Version


class ReleaseKey(NamedTuple):
    sources: str
    site: str


def release_key(settings: Settings, cache: Cache, version: Version, reads: tuple[str, ...]) -> ReleaseKey:
    paths = [p for top in release_paths(settings, version.name) for p in (top, *sorted(top.rglob("*")))]
    files = [(settings.name_of(path), disk.digest(path.read_bytes())) for path in paths if path.is_file()]
    commit = version.ref and commit_of_version(settings, version.name, version.ref)
    config = {key: value for key, value in settings.config.values.items() if key != "plugins"}
    options = {key: value for key, value in settings.options.values.items() if key != "versions"}
    return ReleaseKey(
        disk.digest(repr((files, commit))), disk.digest(repr((config, options, installation())))
    )
