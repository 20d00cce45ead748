"""Translates the globs of Docusaurus' `include` and `exclude` into patterns of a .gitignore file."""

import re
from typing import NamedTuple

_MOST_PATTERNS = 200
_INNERMOST_GROUP = re.compile(r"(?<!\\)(?:\{([^{}()]*+)\}|([@?*+!]?)\(([^{}()]*+)\))")
_RANGE = re.compile(r"([1-9][0-9]?|0)\.\.([1-9][0-9]?)")
_UNTRANSLATABLE = re.compile(r"\[!|\\|[{}()|\n\"]|\]\+|\s$")


class Translation(NamedTuple):
    patterns: list[str]
    is_exact: bool
    """Whether the patterns match just what the glob does. If not, they match all that and maybe more."""


def translate_glob(glob: str) -> Translation:
    """Write out the choices of braces and groups. Any other special form is widened to stars."""
    # At the start of a glob, `**.md` means any depth.
    pending = [re.sub(r"^(?:\./)*\*\*(?=\.)", "**/*", glob)]
    patterns: list[str] = []
    is_exact = True
    for _ in range(10 * _MOST_PATTERNS):
        if not pending or len(patterns) > _MOST_PATTERNS:
            break
        pattern = pending.pop()
        if not (group := _INNERMOST_GROUP.search(pattern)):
            patterns.append(pattern)
            continue
        choices = _choices(group)
        if choices is None:
            if "/" in group[0]:
                return Translation(["**"], False)
            choices, is_exact = ["*"], False
        before, after = pattern[: group.start()], pattern[group.end() :]
        if choices == ["*"]:
            before, after = before.rstrip("*"), after.lstrip("*")  # Two stars would mean any depth.
        pending += [before + choice + after for choice in reversed(choices)]
    if pending:
        return Translation(["**"], False)
    widened = [_widened(pattern) for pattern in patterns]
    is_exact &= widened == patterns
    if not is_exact:
        widened = [re.sub(r"(?:/\*\*)+$", "", pattern) for pattern in widened]
    # Brackets also match themselves, as in a file named `[id].md`.
    literal = [re.sub(r"([][])", r"\\\1", pattern) for pattern in widened]
    return Translation(list(dict.fromkeys([*widened, *literal])), is_exact)


def _choices(group: re.Match[str]) -> list[str] | None:
    """Return what a pair of braces or parentheses stands for, if that is a list."""
    braced, sign, grouped = group.groups()
    if braced is not None:
        if numbers := _RANGE.fullmatch(braced):
            first, last = sorted(map(int, numbers.groups()))
            return [str(number) for number in range(first, last + 1)]
        return braced.split(",") if "," in braced and "[" not in braced else None
    if sign == "@" or (not sign and "|" in grouped):
        return grouped.split("|")
    return ["", *grouped.split("|")] if sign == "?" else None


def _widened(pattern: str) -> str:
    if re.search(r"[{}()|]|\[:|[^/]\*\*|\*\*[^/]", pattern):
        return "**"  # These forms may span any number of folders.
    has_many_classes = pattern.count("[") > 1
    parts = pattern.split("/")
    return "/".join("*" if _UNTRANSLATABLE.search(p) or (has_many_classes and "[" in p) else p for p in parts)
