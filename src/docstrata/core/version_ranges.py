"""The one syntax in which commands and settings choose versions.

A range is a comma list of names, aliases, `all`, `supported` and bounds such as `>=1.4`. It holds each
version that it names, and each that meets all of its bounds. In a bound, `1.6` stands for all of 1.6.x.
"""

import operator
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import Protocol, TypeVar

from docstrata.core.findings import UsageError
from docstrata.core.version_order import WILDCARD, Number, number_of

_BOUND = re.compile(r"(>=|<=|===?|!=|~=|>|<)\s*(.*?)(?:\.\*)?")
_COMPARISONS = {
    **{">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt},
    **{"==": operator.eq, "===": operator.eq, "!=": operator.ne, "~=": operator.ge},
}


class Named(Protocol):
    """Anything that has a version's name and aliases."""

    @property
    def name(self) -> str: ...
    @property
    def names(self) -> tuple[str, ...]: ...


class Ranged(Named, Protocol):
    """What a range needs to know of a version. `Listed` has it."""

    @property
    def unreleased(self) -> bool: ...
    @property
    def status(self) -> str: ...
    @property
    def until(self) -> str: ...


N = TypeVar("N", bound=Named)
R = TypeVar("R", bound=Ranged)


def chosen_versions(versions: Sequence[R], choice: str) -> list[R]:
    """Return the versions that a range on the command line holds. `versions` are listed newest first."""
    for term in _terms(choice):
        if term not in ("all", "supported") and not _BOUND.fullmatch(term):
            version_named(versions, term)
    chosen = [version for version in versions if holds(choice, version, versions)]
    if not chosen:
        raise UsageError(f"{choice!r} matches no version; the versions are {_names(versions)}")
    return chosen


def holds(choice: str, version: Ranged, versions: Sequence[Ranged]) -> bool:
    """Tell whether a range holds a version. A bound that is no number and no name raises `UsageError`."""
    terms = _terms(choice)
    bounds = list(filter(None, map(_BOUND.fullmatch, terms)))
    # Every bound is tried, so that a wrong one is reported whichever version is asked about.
    verdicts = [_meets(version, versions, bound[1], bound[2]) for bound in bounds]
    meets_bounds = all(verdicts)
    for term in terms:
        if [other.name for other in _called(versions, term)] == [version.name] or term == version.name:
            return True
    if "supported" in terms and not _called(versions, "supported"):
        return meets_bounds and is_supported(version)
    return meets_bounds and (bool(bounds) or "all" in terms)


def is_range(text: str) -> bool:
    """Tell whether the text is a range, rather than one version's name."""
    return text in ("all", "supported") or text.startswith(tuple("<>=!~")) or len(_terms(text)) > 1


def version_named(versions: Sequence[N], name: str) -> N:
    """Find a version by its name, an alias, or the start of a number that only it has, as 1.4 for 1.4.2."""
    found = _called(versions, name)
    if len(found) != 1:
        raise UsageError(f"there is no version {name}; the versions are {_names(versions)}")
    return found[0]


def is_supported(version: Ranged) -> bool:
    """Tell whether a release still gets fixes today: it is marked so, or is the latest, and has not ended."""
    is_promised = version.status == "supported" or bool(version.until) or "latest" in version.names
    return is_promised and not version.unreleased and not has_ended(version)


def has_ended(version: Ranged) -> bool:
    """Tell whether a version's support is over. A build must not ask, as it may not depend on the date."""
    return version.status == "ended" or "" < version.until < date.today().isoformat()


def changed_meaning(choice: str, versions: Sequence[Ranged]) -> str:
    """Explain how a range that docstrata 0.1 read by PEP 440 now selects other versions; else give ""."""
    then = _by_pep_440(choice, versions)
    now = [version.name for version in versions if holds(choice, version, versions)]
    if then is None or then == now:
        return ""
    gained, lost = [name for name in now if name not in then], [name for name in then if name not in now]
    in_full = re.sub(r"(?<=[<>=])\s*([0-9]+\.[0-9]+)(?=\s*(,|$))", r"\1.0", choice)
    corrected = ",".join(["all", choice, *(f"!={name}" for name in gained), *lost])
    same = ",".join(then) or "<0"
    for candidate in (corrected, in_full):
        selected = [version.name for version in versions if holds(candidate, version, versions)]
        if selected == then and _by_pep_440(candidate, versions) in (None, then):
            same = candidate
    differences = [f"adds {', '.join(gained)}"] if gained else []
    differences += [f"drops {', '.join(lost)}"] if lost else []
    return (
        f"now {' and '.join(differences)}, as a number in a range stands for its whole series;"
        f' write "{same}" to select what it did before, or "all,{choice}" for the new meaning'
    )


def _by_pep_440(choice: str, versions: Sequence[Ranged]) -> list[str] | None:
    """Return the names that 0.1 selected with a range in a diagram's definition, or None if it refused it."""
    from packaging.specifiers import InvalidSpecifier, SpecifierSet
    from packaging.version import InvalidVersion, Version

    try:
        specifiers = SpecifierSet(choice)
    except InvalidSpecifier:
        return None
    names = []
    for version in versions:
        with suppress(InvalidVersion):
            number = Version("999999999" if version.unreleased else version.name)
            if specifiers.contains(number, prereleases=True):
                names.append(version.name)
    return names


def _terms(choice: str) -> list[str]:
    terms = re.split(r",|(?<=[\w*])\s+(?=[<>]|[=!~]=)", choice)
    return [term.strip() for term in terms if term.strip()]


def _called(versions: Sequence[N], name: str) -> list[N]:
    found = [version for version in versions if name in version.names]
    return found or [version for version in versions if version.name.startswith(f"{name}.")]


def _names(versions: Sequence[Named]) -> str:
    return ", ".join(version.name for version in versions)


def _meets(version: Ranged, versions: Sequence[Ranged], sign: str, bound: str) -> bool:
    limit, number = number_of(bound), number_of(version.name)
    if limit and version.unreleased:
        return sign in (">", ">=", "!=")
    if limit and number:
        return _number_meets(number, sign, limit)
    if limit:
        return sign == "!="
    # A bound with no number is a version's name or alias, and the places in the list decide.
    names = [other.name for other in versions]
    place = names.index(version.name) if version.name in names else -1
    return bool(_COMPARISONS[sign](names.index(version_named(versions, bound).name), place))


def _number_meets(number: Number, sign: str, limit: Number) -> bool:
    length = len(limit.parts)
    if sign == "~=" and number.series(length - 1) != limit.parts[:-1]:
        return False
    if len(limit.stages) > 1:
        return bool(_COMPARISONS[sign](number.order, limit.order))
    if limit.parts[-1] == WILDCARD:
        length -= 1
    return bool(_COMPARISONS[sign](number.series(length), limit.series(length)))
