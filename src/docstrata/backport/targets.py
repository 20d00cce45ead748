"""Versions as the command line names them: by name or alias, as `all`, or as a range."""

import re
from collections.abc import Callable, Sequence

from docstrata.core.findings import UsageError
from docstrata.core.version_ranges import COMPARISONS, UNRELEASED, meets_series
from docstrata.sources.model import Version
from docstrata.sources.versions import release_order

_BOUND = re.compile(r"(>=|<=|==|!=|>|<)\s*(.+)")


def version_named(versions: Sequence[Version], name: str) -> Version:
    """By its name, an alias, or the start of a number that only it has, as 1.4 for 1.4.2."""
    found = [version for version in versions if name in version.names]
    found = found or [version for version in versions if version.name.startswith(f"{name}.")]
    if len(found) != 1:
        known = ", ".join(version.name for version in versions)
        raise UsageError(f"there is no version {name} with sources here; the versions are {known}")
    return found[0]


def chosen_versions(versions: Sequence[Version], choice: str) -> list[Version]:
    """Those that a comma list names, and those that meet all of its bounds."""
    terms = [term.strip() for term in re.split(r",|(?<=\w)\s+(?=[<>]|[=!]=)", choice) if term.strip()]
    bounds = [match for term in terms if (match := _BOUND.fullmatch(term))]
    names = [term for term in terms if not _BOUND.fullmatch(term)]
    named = [version_named(versions, name) for name in names if name != "all"]
    tests = [_test(versions, match[1], match[2]) for match in bounds]
    in_range = [v for v in versions if (tests or "all" in names) and all(test(v) for test in tests)]
    if not (chosen := [version for version in versions if version in named or version in in_range]):
        known = ", ".join(version.name for version in versions)
        raise UsageError(f"{choice!r} matches no version; the versions are {known}")
    return chosen


def _test(versions: Sequence[Version], sign: str, bound: str) -> Callable[[Version], bool]:
    if any(bound in v.names for v in versions) or not release_order(bound)[0]:
        place = versions.index(version_named(versions, bound))
        return lambda version: COMPARISONS[sign](place, versions.index(version))
    limit = release_order(bound)[1]

    def test(version: Version) -> bool:
        is_numbered, number, *_ = (True, UNRELEASED) if version.unreleased else release_order(version.name)
        return is_numbered and meets_series(number, sign, limit)

    return test
