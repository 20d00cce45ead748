"""The `links` settings."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from docstrata.core.settings import Section, Settings

_KEYS = {
    *("ignore", "ignore_anchors", "moves", "replace", "timeout", "retries", "retry_delay", "max_wait"),
    *("cache_hours", "concurrency", "interval", "hosts"),
}
_VARIABLE = re.compile(r"\$\{(\w+)\}")


@dataclass(frozen=True)
class HostOptions:
    concurrency: int = 10
    interval: float = 0.05
    """Seconds from the start of one request to the start of the next."""
    headers: Mapping[str, str] = field(default_factory=dict)


class LinkOptions(NamedTuple):
    ignore: tuple[re.Pattern[str], ...]
    ignore_anchors: tuple[re.Pattern[str], ...]
    moves: frozenset[tuple[str, str]]
    """The pairs of hosts between which a move counts as one within a site."""
    timeout: float
    retries: int
    retry_delay: float
    max_wait: float
    cache_hours: float
    any_host: HostOptions
    hosts: Mapping[str, HostOptions]

    def ignores(self, *spellings: str) -> bool:
        return any(pattern.search(link) for pattern in self.ignore for link in spellings)

    def ignores_anchor(self, link: str) -> bool:
        return any(pattern.search(link) for pattern in self.ignore_anchors)

    def of_host(self, host: str) -> HostOptions:
        return self.hosts.get(host, self.any_host)


def read_options(settings: Settings) -> LinkOptions:
    section = settings.options.section("links")
    section.allow_only(_KEYS)
    any_host, hosts, moves = _host(section, HostOptions()), section.section("hosts"), section.section("moves")
    for name in (*hosts.values, *moves.values):
        if "/" in str(name):
            raise (hosts if name in hosts.values else moves).error(name, "must be a host, such as github.com")
    for name in hosts.values:
        hosts.section(name).allow_only({"concurrency", "interval", "headers"})
    return LinkOptions(
        ignore=_patterns(section, "ignore"),
        ignore_anchors=_patterns(section, "ignore_anchors"),
        moves=frozenset((str(old).lower(), moves.get(old, str, "").lower()) for old in moves.values),
        timeout=_at_least(section, "timeout", 20.0, 0.1),
        retries=int(_at_least(section, "retries", 2, 0)),
        retry_delay=_at_least(section, "retry_delay", 1.0, 0),
        max_wait=_at_least(section, "max_wait", 120.0, 0),
        cache_hours=_at_least(section, "cache_hours", 24.0, 0),
        any_host=any_host,
        hosts={str(name).lower(): _host(hosts.section(name), any_host) for name in hosts.values},
    )


def _host(section: Section, defaults: HostOptions) -> HostOptions:
    return HostOptions(
        concurrency=int(_at_least(section, "concurrency", defaults.concurrency, 1)),
        interval=_at_least(section, "interval", defaults.interval, 0),
        headers=_headers(section.section("headers")),
    )


def _headers(section: Section) -> dict[str, str]:
    """Fill in each `${VARIABLE}`. A header is left out if one is unset, as on a pull request from a fork."""
    headers = {}
    for name in section.values:
        template = section.get(name, str, "")
        if template and all(os.environ.get(variable) for variable in _VARIABLE.findall(template)):
            headers[name] = _VARIABLE.sub(lambda match: os.environ[match[1]], template).strip()
            if not re.fullmatch(r"[\w-]+", str(name), re.ASCII) or not headers[name].isprintable():
                raise section.error(name, "must be the name of a header, with a value on one line")
    return headers


def _at_least(section: Section, key: str, default: float, least: float) -> float:
    value = section.get(key, type(default), default)
    if not least <= value < float("inf"):
        raise section.error(key, f"must be at least {least}, not {value}")
    return value


def _patterns(section: Section, key: str) -> tuple[re.Pattern[str], ...]:
    try:
        return tuple(map(re.compile, section.strings(key)))
    except re.error as error:
        raise section.error(key, f"holds a broken regular expression, {error.pattern!r}: {error}") from None
