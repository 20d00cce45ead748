"""The `links.replace` setting: URLs that have moved, for the pages whose sources nobody can edit."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from docstrata.core.settings import Settings

PREFIX_MARK = "*"
"""An old URL that ends in this also stands for the URLs below it."""

_ROOTED = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:.|/")


class Replacement(NamedTuple):
    old: str
    new: str
    is_prefix: bool = False

    @property
    def setting_key(self) -> str:
        return self.old + PREFIX_MARK * self.is_prefix

    def apply(self, url: str) -> str:
        """Return the URL that takes this one's place, which is the same one if it has not moved."""
        rest = _below(url, self.old)
        if rest is None or (rest and not self.is_prefix):
            return url
        if _below(self.new, self.old) and _below(url, self.new) is not None:
            return url  # With `/api` becoming `/api/v2`, `/api/v2/users` has moved already.
        if rest and self.old.endswith("/") != self.new.endswith("/") and rest[0] not in "?#":
            return f"{self.new.removesuffix('/')}/{rest.removeprefix('/')}"
        return self.new + rest


@dataclass(frozen=True)
class Replacements:
    """All entries of the setting. They apply in their order, so a URL that moved twice needs two entries."""

    entries: tuple[Replacement, ...]

    @cached_property
    def old_urls(self) -> tuple[str, ...]:
        return tuple(entry.old for entry in self.entries)

    def with_entry(self, entry: Replacement) -> "Replacements":
        """Return the entries as they are once this one is set: it takes the place of one for the same URL."""
        by_key = {own.setting_key: own for own in (*self.entries, entry)}
        return Replacements(tuple(by_key.values()))

    def apply(self, url: str) -> str:
        if url.startswith(self.old_urls):
            for entry in self.entries:
                url = entry.apply(url)
        return url


def read_replacements(settings: Settings) -> Replacements:
    section = settings.options.section("links").section("replace")
    entries = []
    for key in section.values:
        if not isinstance(key, str) or not is_replaceable(key):
            raise section.error(key, "must be a full URL, or a path that starts with /")
        new = section.get(key, str, "")
        if not new.strip() or not new.isprintable():
            raise section.error(key, "must be given its new URL, on one line")
        if key.endswith(PREFIX_MARK):
            entries.append(Replacement(key[:-1], new.removesuffix(PREFIX_MARK), is_prefix=True))
        else:
            entries.append(Replacement(key, new))
    return Replacements(tuple(entries))


def is_replaceable(url: str) -> bool:
    """Tell whether a URL means the same on every page, as a relative one does not."""
    return bool(_ROOTED.match(url))


def _below(url: str, prefix: str) -> str | None:
    """Return what follows a prefix of whole parts of the URL: `/api` is no prefix of `/apiary`."""
    if not url.startswith(prefix):
        return None
    rest = url[len(prefix) :]
    return rest if not rest or rest[0] in "/?#" or prefix[-1] in "/?#&=" else None
