"""The `tags` setting: each series of git tags is a version, built from the newest tag of that series."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from docstrata.core import git
from docstrata.core.findings import Failure, Finding, line_of
from docstrata.core.settings import Settings, is_safe_name
from docstrata.core.version_order import Number, is_prerelease, number_of, release_order, unknown_labels
from docstrata.sources import refs
from docstrata.sources.commit_docs import commits_with_docs

Series = tuple[int, ...]
"""The numbers that its tags share, such as `(1, 9)` for v1.9.0 and v1.9.1."""
_LENGTHS = {"major": 1, "minor": 2, "patch": 3}
_PLACEHOLDER = "{version}"


@dataclass(frozen=True)
class TagRule:
    """The `tags` setting, checked."""

    patterns: tuple[str, ...]
    length: int
    """How many numbers make a series."""
    oldest: Series
    prereleases: bool
    name: str
    """The pattern of the versions' names, such as `v{version}`. If empty, the site's other names decide."""


def tag_rule(settings: Settings) -> TagRule | None:
    if settings.options.values.get("tags") is None:
        return None
    section = settings.options.section("tags")
    section.allow_only({"match", "per", "from", "prereleases", "name"})
    is_list = isinstance(section.values.get("match"), list)
    patterns = section.strings("match") if is_list else (section.get("match", str, "v*"),)
    per = section.get("per", str, "minor")
    if per not in _LENGTHS:
        raise section.error("per", f"must be major, minor or patch, not {per!r}")
    start = section.values.get("from")
    if isinstance(start, float):
        raise section.error("from", "must be in quotes, or YAML reads 1.10 as the number 1.1")
    oldest = number_of("0" if start is None else str(start))
    if oldest is None:
        raise section.error("from", f'must be a version number, such as "1.4", not {start!r}')
    name = section.get("name", str, "")
    if name and (_PLACEHOLDER not in name or not is_safe_name(name.replace(_PLACEHOLDER, "1.4"))):
        raise section.error("name", f'must hold {_PLACEHOLDER} and be fit for a URL, as "v{_PLACEHOLDER}" is')
    length = _LENGTHS[per]
    return TagRule(patterns, length, oldest.series(length), section.get("prereleases", bool, False), name)


def tagged_versions(settings: Settings, own: Collection[str], others: Collection[str]) -> dict[str, str]:
    """Return the tag that each version is built from, by the version's name.

    `own` are the versions that have a folder or a `ref`, which win over a tag. `others` are the further
    names in the settings and on the published branch: a series that has one of those keeps it.
    """
    rule = tag_rule(settings)
    if rule is None:
        return {}
    commits = _local_tags(settings, rule)
    newest = newest_tags(rule, commits)
    documented = commits_with_docs(settings, [commits[tag] for tag in newest.values()])
    names = _names(rule, newest, [*others, *own])
    return {
        names[series]: tag
        for series, tag in newest.items()
        if commits[tag] in documented
        and names[series] not in (*own, settings.unreleased)
        and not any(_covers(name, series, tag) for name in own)
    }


def tag_notes(settings: Settings) -> list[Finding]:
    """Say which tags give no version because they have no docs, or that no tag matches at all."""
    rule = tag_rule(settings)
    if rule is None:
        return []
    commits = _local_tags(settings, rule)
    tags = list(newest_tags(rule, commits).values())
    documented = commits_with_docs(settings, [commits[tag] for tag in tags])
    bare = [tag for tag in tags if commits[tag] not in documented]
    if tags and not bare:
        return []
    cause = f"no version is built from {', '.join(bare)}, where there are no docs"
    mend = "set `from` to the oldest series that has docs"
    if not tags:
        cause, mend = "no tag in this clone matches", "if the remote has some, run `git fetch --tags`"
    line = line_of(settings.config.text, "docstrata", "tags")
    return [Finding(settings.file.name, line, cause, severity="note", rule="tags", mend=mend)]


def newest_tags(rule: TagRule, tags: Iterable[str]) -> dict[Series, str]:
    """Choose each series' tag, oldest series first. A pre-release stands in only until there is a release."""
    newest = {}
    for tag in sorted(tags, key=lambda tag: (not is_prerelease(tag), release_order(tag))):
        number = _number_of_tag(rule, tag)
        if number and (rule.prereleases or not number.is_prerelease):
            newest[number.series(rule.length)] = tag
    return {series: newest[series] for series in sorted(newest) if series >= rule.oldest}


def fetch_tags(settings: Settings) -> None:
    """Fetch the remote's newest tags, so that an old clone publishes no old pages."""
    if rule := tag_rule(settings):
        _fetch_missing.cache_clear()
        _fetch_missing(settings.project, rule)


def _local_tags(settings: Settings, rule: TagRule) -> dict[str, str]:
    """Return each tag's commit. A shallow clone comes without tags, so it first fetches those it needs."""
    if not settings.has_git:
        raise settings.options.error("tags", "needs the site to be in a git repository")
    if not settings.pushing and not _is_shallow(settings.project):
        return _list_tags(settings.project)
    offered = _fetch_missing(settings.project, rule)
    commits = _list_tags(settings.project)
    if not settings.pushing:
        return commits
    # What is pushed comes from the remote's tags alone. A tag that was never pushed is no release yet.
    newest = newest_tags(rule, offered).values()
    for tag in newest:
        if commits.get(tag) != offered[tag]:
            raise Failure(
                f"the tag {tag} names another commit here than on the remote; push it,"
                " or take the remote's with `git fetch --tags --force`"
            )
    return {tag: commits[tag] for tag in newest}


_is_shallow = cache(git.is_shallow)


@cache
def _fetch_missing(repository: Path, rule: TagRule) -> dict[str, str]:
    """Fetch the chosen tags that the clone lacks, and give all the remote's. A run asks the remote once."""
    remote = refs.default_remote(repository)
    if remote is None:
        return {}
    try:
        offered = _parse_tags(git.text(repository, "ls-remote", "--tags", "--", remote))
        known = _list_tags(repository)
        missing = [tag for tag in newest_tags(rule, offered).values() if tag not in known]
        refspecs = [f"refs/tags/{tag}:refs/tags/{tag}" for tag in missing]
        refs.fetch(repository, remote, refspecs, refs.least_depth(repository))
    except git.GitError as error:
        raise Failure(f"the versions follow the tags of {remote}, which cannot be fetched: {error}") from None
    return offered


def _list_tags(repository: Path) -> dict[str, str]:
    form = "--format=%(if)%(*objectname)%(then)%(*objectname)%(else)%(objectname)%(end)%09%(refname)"
    return _parse_tags(git.text(repository, "for-each-ref", form, "refs/tags"))


def _parse_tags(listing: str) -> dict[str, str]:
    """Read each tag's commit from git's listing. An annotated tag has it on a second line, after `^{}`."""
    rows = (row.split("\t", 1) for row in listing.split("\n") if row)
    return {name.removeprefix("refs/tags/").removesuffix("^{}"): commit for commit, name in rows}


def _number_of_tag(rule: TagRule, tag: str) -> Number | None:
    """Give the number of a tag that matches, unless the tag is likely to be something else than a release."""
    for pattern in rule.patterns:
        # `v*` is not meant to take `vendor/lib/v2.0` or `vscode-2.0`.
        is_other_project = tag.count("/") != pattern.count("/") or (
            pattern == "v*" and not tag[1:2].isdigit()
        )
        # Nor must `v2.0.0-test` go out as 2.0.
        is_other_kind = any(label not in pattern.lower() for label in unknown_labels(tag))
        if fnmatchcase(tag, pattern) and not is_other_project and not is_other_kind:
            return number_of(tag)
    return None


def _names(rule: TagRule, newest: Mapping[Series, str], known: Iterable[str]) -> dict[Series, str]:
    """Name each series. A site that has published `v1.9` keeps that name, and calls the next `v1.10`."""
    spellings = {}
    for name in sorted(known, key=release_order):
        if match := re.fullmatch(r"(v?)([0-9]+(?:\.[0-9]+)*)(\.x|)", name):
            series = tuple(int(part) for part in match[2].split("."))
            if series in newest:
                spellings[series] = match[1] + _PLACEHOLDER + match[3]
    usual = spellings[max(spellings)] if spellings else _PLACEHOLDER
    return {
        series: (rule.name or spellings.get(series, usual)).replace(_PLACEHOLDER, ".".join(map(str, series)))
        for series in newest
    }


def _covers(name: str, series: Series, tag: str) -> bool:
    """Tell whether a version with its own sources stands for the whole series, or for this very tag."""
    number = number_of(name)
    if number is None or number.series(len(series)) != series:
        return False
    is_whole_series = len(number.parts) == len(series) and not number.is_prerelease
    return is_whole_series or release_order(name)[1] >= release_order(tag)[1]
