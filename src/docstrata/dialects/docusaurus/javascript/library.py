"""Implements the part of JavaScript's standard library that configs use, with no access to the machine.

TypeError, ValueError and their like mean that a call is not understood, and its result is unknown.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cmp_to_key, reduce
from typing import Any

from docstrata.core import limits
from docstrata.dialects.docusaurus.javascript.operators import same, string
from docstrata.dialects.docusaurus.javascript.values import (
    UNDEFINED,
    Function,
    Place,
    Record,
    Unknown,
    first_unknown,
    is_nullish,
    is_true,
)

NOT_UNDERSTOOD = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError)
# With no repeats but one at the end, and no groups, a pattern takes linear time and means the same in Python.
_PLAIN_PATTERN = re.compile(
    r"/(\^?(?:[^\\()\[\]{}*+?|^$]|\\[^\w]|\\[nrt]|\[[\w /.-]+\]){1,200}\$?"
    r"|(?:\\s|\[[\w /.-]+\]|[\w /-])\+)/(g?i?|ig)"
)


class Pattern:
    def __init__(self, literal: str) -> None:
        if not (match := _PLAIN_PATTERN.fullmatch(literal)):
            raise ValueError
        try:
            self.regex = re.compile(match[1], re.IGNORECASE if "i" in match[2] else 0)
        except re.error:
            raise ValueError from None
        self.is_global = "g" in match[2]


def _new_pattern(text: str, flags: str = "") -> Pattern:
    return Pattern(f"/{text}/{flags}")


def method(target: object, name: str) -> Callable[..., object] | None:
    """Return the method of a list, string or pattern, bound to it."""
    table = _LIST if isinstance(target, list) else _STRING if isinstance(target, str) else {}
    if isinstance(target, Pattern) and name == "test":
        return lambda text: bool(target.regex.search(text))
    if name not in table:
        return None

    def call(*arguments: object) -> object:
        # An unknown item may be a spread of any length, so only what treats items one by one goes on.
        items = target if isinstance(target, list) else []
        unknown = name not in _ITEMWISE and first_unknown([*arguments, *items])
        if unknown and name in _MUTATING:
            items.append(unknown)
        return unknown or table[name](target, *arguments)

    return call


def is_mutating(name: str) -> bool:
    return name in _MUTATING


def _results(items: list[object], function: Function) -> Iterator[tuple[object, object]]:
    unknown_index = None
    for index, item in enumerate(list(items)):
        result = function.call(item, unknown_index or index, items)
        if isinstance(item, Unknown):
            unknown_index = result = first_unknown([item])
        yield item, result


def _for_each(items: list[object], action: Function) -> object:
    list(_results(items, action))
    return UNDEFINED


def _filter(items: list[object], test: Function) -> list[object]:
    return [first_unknown([verdict]) or item for item, verdict in _results(items, test) if is_true(verdict)]


def _search(answer: Callable[[list[object], list[object]], object]) -> Callable[..., object]:
    return lambda items, test: first_unknown(found := _filter(items, test)) or answer(items, found)


def _flat(items: Iterable[object]) -> list[object]:
    groups = [item if isinstance(item, list) else [item] for item in items]
    _check_size(sum(map(len, groups)), limits.DATA_VALUES)
    return [item for group in groups for item in group]


def _sort(items: list[object], compare: Function | None = None) -> list[object]:
    order: Callable[..., Any] | None = compare.call if compare else None
    items[:] = sorted(items, key=cmp_to_key(order) if order else string)
    return items


def _splice(items: list[object], start: float, count: float | None = None, *new: object) -> list[object]:
    first = slice(int(start), None).indices(len(items))[0]
    span = slice(first, None if count is None else first + max(0, int(count)))
    removed, items[span] = items[span], new
    return removed


def _add(items: list[object], at: int, new: tuple[object, ...]) -> object:
    items[at:at] = new
    return first_unknown(new) or len(items)


def _slice(items: Sequence[object], start: float = 0, end: float | None = None) -> object:
    return items[int(start) : None if end is None else int(end)]


def _join(items: list[object], glue: str = ",") -> str:
    texts = ["" if is_nullish(item) else string(item) for item in items]
    _check_size(sum(map(len, texts)) + len(glue) * len(texts), limits.DATA_BYTES)
    return glue.join(texts)


def _replace(text: str, old: str | Pattern, new: str, everywhere: bool = False) -> str:
    if "$" in new:
        raise ValueError
    regex = old.regex if isinstance(old, Pattern) else re.compile(re.escape(old))
    everywhere = everywhere or (isinstance(old, Pattern) and old.is_global)
    _check_size(len(new) * (len(regex.findall(text)) if everywhere else 1), limits.DATA_BYTES)
    return regex.sub(lambda _: new, text, count=0 if everywhere else 1)


def _substring(text: str, start: float, end: float | None = None) -> str:
    first, last = sorted((max(0, int(start)), len(text) if end is None else max(0, int(end))))
    return text[first:last]


def _parse_int(text: str | float, radix: float = 10) -> int:
    digits = re.match(r"\s*[-+]?[0-9]{1,15}(?![0-9xX])", string(text))
    if not digits or radix != 10:
        raise ValueError
    return int(digits[0])


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise MemoryError


_ITEMWISE = {"map", "flatMap", "flat", "filter", "forEach", "concat", "push", "unshift", "reverse"}
_MUTATING = {"push", "unshift", "pop", "shift", "splice", "sort", "reverse", "fill", "copyWithin"}
_LIST: dict[str, Callable[..., object]] = {
    "map": lambda items, function: [result for _, result in _results(items, function)],
    "flatMap": lambda items, function: _flat(result for _, result in _results(items, function)),
    "forEach": _for_each,
    "filter": _filter,
    "find": _search(lambda _, found: found[0] if found else UNDEFINED),
    "some": _search(lambda _, found: bool(found)),
    "every": _search(lambda items, found: len(found) == len(items)),
    "reduce": lambda items, step, start: reduce(
        lambda a, b: step.call(a, b[1], b[0]), enumerate(items[:]), start
    ),
    "flat": _flat,
    "concat": lambda items, *more: _flat([items, *more]),
    "slice": _slice,
    "join": _join,
    "at": lambda items, index: items[int(index)],
    "includes": lambda items, sought: any(same(item, sought) for item in items),
    "indexOf": lambda items, sought: next((i for i, item in enumerate(items) if same(item, sought)), -1),
    "push": lambda items, *new: _add(items, len(items), new),
    "unshift": lambda items, *new: _add(items, 0, new),
    "pop": lambda items: items.pop() if items else UNDEFINED,
    "shift": lambda items: items.pop(0) if items else UNDEFINED,
    "splice": _splice,
    "sort": _sort,
    "reverse": lambda items: items.reverse() or items,
}
_STRING: dict[str, Callable[..., object]] = {
    "includes": lambda text, part: part in text,
    "indexOf": lambda text, part: text.find(part),
    "startsWith": lambda text, part: text.startswith(part),
    "endsWith": lambda text, part: text.endswith(part),
    "replace": lambda text, old, new: _replace(text, old, new),
    "replaceAll": lambda text, old, new: _replace(text, old, new, everywhere=True),
    "split": lambda text, glue: list(text) if glue == "" else text.split(string(glue)),
    "slice": _slice,
    "substring": _substring,
    "charAt": lambda text, index: text[int(index) : int(index) + 1] if index >= 0 else "",
    "concat": lambda text, *more: _join([text, *more], ""),
    "toLowerCase": lambda text: text.lower(),
    "toUpperCase": lambda text: text.upper(),
    "toString": lambda text: text,
    "trim": lambda text: text.strip(),
}


def whole(action: Callable[..., object]) -> Callable[..., object]:
    """Wrap a function so that its result is unknown if any argument is, in whole or in part."""

    def call(*arguments: object) -> object:
        gaps = [gap for argument in arguments if isinstance(argument, Record) for gap in argument.gaps]
        return first_unknown([*arguments, *gaps]) or action(*arguments)

    return call


def merge(target: dict[str, object], *others: object) -> dict[str, object]:
    """Copy the entries of other objects into a target, as a spread or `Object.assign` does."""
    if not isinstance(target, Record):
        raise TypeError
    for other in others:
        if isinstance(other, Unknown):
            target.gaps.append(other)
        elif isinstance(other, list | str):
            target.update((str(index), item) for index, item in enumerate(other))
        elif isinstance(other, dict):
            target.update(other)
        if isinstance(other, Record):
            target.places |= other.places
            target.gaps = list({id(gap): gap for gap in (*target.gaps, *other.gaps)}.values())
    return target


def functions(**actions: Callable[..., object]) -> Record:
    """Return an object of which only these members are known."""
    record = Record(Place(""))
    record.update((name, Function(action, Unknown(name, record.place))) for name, action in actions.items())
    record.is_partial = True
    return record


def namespaces() -> dict[str, object]:
    """Return JavaScript's global names, such as `Object` and `String`."""

    def from_entries(entries: list[Sequence[object]]) -> object:
        return first_unknown(entries) or Record(Place(""), {string(row[0]): row[1] for row in entries})

    return {
        "Object": functions(
            keys=whole(lambda record: list(record.keys())),
            values=whole(lambda record: list(record.values())),
            entries=whole(lambda record: [list(entry) for entry in record.items()]),
            fromEntries=whole(from_entries),
            assign=merge,
            freeze=lambda value: value,
        ),
        "Array": functions(isArray=whole(lambda value: isinstance(value, list))),
        "Promise": functions(resolve=lambda value: value),
        "console": functions(**dict.fromkeys(("log", "info", "warn", "error", "debug"), lambda *_: None)),
        **functions(String=whole(string), Boolean=whole(lambda value=None, *_: is_true(value))),
        **functions(parseInt=whole(_parse_int), **{"new RegExp": whole(_new_pattern)}),
    }
