"""Whether a version lies in a range. There are two readings, and users have stored or scripted both.

`<=1.6` holds 1.6.2 on the command line and not in a diagram's definition. So does `<2.0.0` hold 2.0rc1.
"""

import operator
from collections.abc import Callable
from typing import Any

from packaging.version import Version

UNRELEASED = Version("999999999")
"""In either reading, the unreleased version is newer than any release."""
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    **{">=": operator.ge, "<=": operator.le, ">": operator.gt},
    **{"<": operator.lt, "==": operator.eq, "!=": operator.ne},
}


def meets_pep_440(number: Version, bounds: str) -> bool:
    """`1.6` is 1.6.0. Malformed bounds raise `ValueError`."""
    from packaging.specifiers import SpecifierSet

    return SpecifierSet(bounds).contains(number, prereleases=True)


def meets_series(number: Version, sign: str, limit: Version) -> bool:
    """`1.6` stands for all of 1.6.x."""
    is_of_series = not limit.is_prerelease and number.release[: len(limit.release)] == limit.release
    return COMPARISONS[sign](limit if is_of_series else number, limit)
