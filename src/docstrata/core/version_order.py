"""The one rule that orders versions, whether or not their names follow PEP 440 or SemVer."""

import re
import sys
from functools import lru_cache
from typing import NamedTuple

WILDCARD = sys.maxsize
"""The value of the `x` in `1.x`, which stands above every release of its series."""

_DOTTED = re.compile(r"([0-9]+(?:\.[0-9]+)+)(\.x\b)?(.*)")
_UNDOTTED = re.compile(r"([^0-9]*)([0-9]+(?:[-_][0-9]+)*)(\.x\b)?(.*)")
_DEV, _ALPHA, _BETA, _MILESTONE, _CANDIDATE, _FINAL, _POST = range(7)
_STAGES = {
    **dict.fromkeys(("dev", "snapshot", "nightly", "canary", "next", "experimental", "unstable"), _DEV),
    **dict.fromkeys(("a", "alpha"), _ALPHA),
    **dict.fromkeys(("b", "beta"), _BETA),
    **dict.fromkeys(("m", "milestone", "ea"), _MILESTONE),
    **dict.fromkeys(("c", "rc", "cr", "pre", "prerelease", "preview"), _CANDIDATE),
}
_RELEASE_LABELS = ("post", "final", "ga", "release", "stable", "lts", "incubating")


class Number(NamedTuple):
    """The version number in a name."""

    parts: tuple[int, ...]
    """The numbers as written: `(1, 4, 0)` for `v1.4.0-rc.2`."""
    stages: tuple[tuple[int, int], ...]
    """A rank and a count for each word that follows, such as `rc.2`. The last is always a final release."""

    @property
    def is_prerelease(self) -> bool:
        return any(stage < _FINAL for stage, _ in self.stages)

    @property
    def order(self) -> "Number":
        """The number in a form that compares as releases do, with `1.4` equal to `1.4.0`."""
        parts = self.parts
        while parts and parts[-1] == 0:
            parts = parts[:-1]
        return Number(parts, self.stages)

    def series(self, length: int) -> tuple[int, ...]:
        """Return the first `length` numbers, padded with zeros."""
        return (*self.parts, *[0] * length)[:length]


@lru_cache(maxsize=4096)
def number_of(name: str) -> Number | None:
    """Find the version number in the name of a version or a tag. `main` and `feature-2fa` have none."""
    name = name.lower()
    if dotted := _DOTTED.search(name):
        digits, wildcard, suffix = dotted.groups()
    elif undotted := _UNDOTTED.fullmatch(name):
        prefix, digits, wildcard, suffix = undotted.groups()
        # A lone number amid other words is as likely to be part of a branch's name.
        has_label = prefix in ("", "v") and not suffix[:1].isalpha()
        if not has_label and not set(re.findall("[a-z]+", suffix)) <= {*_STAGES, "post"}:
            return None
    else:
        return None
    parts = [int(part) for part in re.split("[._-]", digits)]
    return Number((*parts, WILDCARD) if wildcard else tuple(parts), _stages(suffix))


def release_order(name: str) -> tuple[bool, Number, list[str | int]]:
    """Return a sort key that puts 1.10 above 1.9, 2.0rc1 below 2.0, and names with no number below all."""
    number = number_of(name)
    natural = [int(part) if index % 2 else part for index, part in enumerate(re.split(r"([0-9]+)", name))]
    return number is not None, number.order if number else Number((), ()), natural


def is_prerelease(name: str) -> bool:
    number = number_of(name)
    return number is not None and number.is_prerelease


def unknown_labels(name: str) -> list[str]:
    """List what follows a dotted number and marks neither a pre-release nor a release, such as `test`."""
    dotted = _DOTTED.search(name.lower())
    suffix = dotted[3].partition("+")[0] if dotted else ""
    words = re.findall(r"^-[0-9]+|[a-z]+", suffix)
    return [word for word in words if word not in _STAGES and word not in _RELEASE_LABELS]


def _stages(suffix: str) -> tuple[tuple[int, int], ...]:
    """Rank the words after the number. A label such as `incubating`, `LTS` or `+build5` changes nothing."""
    stages = []
    for word, count in re.findall(r"([a-z]*)[._-]?([0-9]*)", suffix.partition("+")[0]):
        if word in _STAGES:
            stages.append((_STAGES[word], int(count or 0)))
        elif count or word == "post":
            stages.append((_POST, int(count or 0)))
    return (*stages, (_FINAL, 0))
