"""Which git refs the versions that mike published may have been built from."""

import json
import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from docstrata.core import git
from docstrata.core.settings import Settings
from docstrata.core.version_order import is_prerelease, release_order
from docstrata.publish.message import deployed_by_mike
from docstrata.sources.tags import Series, TagRule, newest_tags

_NUMBERED_REF = re.compile(r"(?P<start>(?:[a-z][\w.-]*?[-_/@])?v?)(?P<number>[0-9].*?)(?:\.x|-stable)?", re.I)
_SERIES_NAME = re.compile(r"(v?)([0-9]+(?:\.[0-9]+){0,2})(\.x|)")
_USUAL_START = re.compile(r"((releases?|rel|stable|support|docs|version|branch)[-_/])?v?", re.I)
_TRIED_AT_MOST = 3


def candidate_refs(settings: Settings, tip: str, names: Sequence[str]) -> dict[str, list[str]]:
    """Return the refs worth building for each published version, the likeliest first.

    Of several names for one commit, only the first is returned.
    """
    commits = _commits_of_refs(settings)
    deployed = deployed_by_mike(settings, tip)
    candidates = {}
    for name in names:
        fitting = _fitting(name, commits, names)
        fitting.sort(key=lambda ref: not commits[ref].startswith(deployed.get(name, "-")))
        by_commit: dict[str, str] = {}
        for ref in fitting:
            by_commit.setdefault(commits[ref], ref)
        candidates[name] = list(by_commit.values())[:_TRIED_AT_MOST]
    return candidates


def tags_setting(settings: Settings, releases: Sequence[str]) -> str | None:
    """Return the `tags` line that gives the newest published releases their names, if there is one.

    It starts at the oldest release from which on every series of tags is published, and nothing else is.
    """
    matches = [_SERIES_NAME.fullmatch(name) for name in releases if not is_prerelease(name)]
    published = {tuple(map(int, match[2].split("."))): match for match in matches if match}
    if not published:
        return None
    newest = max(published)
    tags = git.text(settings.project, "tag", "--list").splitlines()
    starts = dict.fromkeys(map(_start_of, _fitting(published[newest][0], tags, [])))
    patterns = [f"{start}*" if start else "[0-9]*" for start in starts]
    reach = {pattern: _followed(pattern, tags, set(published)) for pattern in patterns}
    pattern = max(reach, key=lambda pattern: len(reach[pattern]), default="")
    if not reach.get(pattern):
        return None
    oldest = reach[pattern][-1]
    per = ("major", "minor", "patch")[len(newest) - 1]
    name = f"{published[newest][1]}{{version}}{published[newest][3]}"
    naming = "" if name == "{version}" else f', name: "{name}"'
    return f'tags: {{match: {json.dumps(pattern)}, per: {per}, from: "{published[oldest][2]}"{naming}}}'


def _followed(pattern: str, tags: list[str], published: set[Series]) -> list[Series]:
    """Go down from the newest published series, for as long as each is both published and tagged."""
    newest = max(published)
    tagged = newest_tags(TagRule((pattern,), len(newest), (), False, ""), tags)
    every_series = sorted(published | {series for series in tagged if series <= newest}, reverse=True)
    return list(takewhile(lambda series: series in published and series in tagged, every_series))


def _commits_of_refs(settings: Settings) -> dict[str, str]:
    """Return the commit of each tag and branch, tags first."""
    form = "--format=%(refname) %(objectname) %(*objectname)"
    commits: dict[str, str] = {}
    for folder in ("refs/tags/", "refs/remotes/origin/", "refs/heads/"):
        for line in git.text(settings.project, "for-each-ref", form, folder).splitlines():
            ref, *objects = line.split()
            commits.setdefault(ref.removeprefix(folder), objects[-1])
    return commits


def _fitting(name: str, refs: Iterable[str], published: Sequence[str]) -> list[str]:
    """`1.2` is fitted by v1.2, release-1.2, 1.2.x, py-v1.2.0 and v1.2.3, unless 1.2.3 is published itself.

    The name itself comes first, then those with a usual start, and among them the newest.
    """
    own, others = _number_of(name), {_number_of(other) for other in published if other != name}
    pattern = re.compile(rf"{re.escape(own)}(\.[0-9]+)*" if own[0].isdigit() else re.escape(own))
    fitting = [
        ref
        for ref in refs
        if ref == name or (pattern.fullmatch(_number_of(ref)) and _number_of(ref) not in others)
    ]
    fitting.sort(key=lambda ref: release_order(_number_of(ref)), reverse=True)
    return sorted(fitting, key=lambda ref: (ref != name, not _USUAL_START.fullmatch(_start_of(ref))))


def _number_of(ref: str) -> str:
    match = _NUMBERED_REF.fullmatch(ref)
    return match["number"] if match else ref


def _start_of(ref: str) -> str:
    match = _NUMBERED_REF.fullmatch(ref)
    return match["start"] if match else ""
