"""Implements the built-in functions and methods that tables are built with."""

import itertools
from collections.abc import Callable
from string import Formatter
from typing import Any

from docstrata.diagrams.python.values import Class, Imported, Knowledge, Member, Native, Unordered
from docstrata.diagrams.unknown import Unknown, expect

READERS = frozenset({"print", "isinstance", "repr", "len", "str", "logging", "logger", "log", "_logger"})
"""The functions and modules that change nothing that they are given."""
NAMES = frozenset(
    {*("list", "tuple", "dict", "set", "frozenset", "len", "range", "zip", "enumerate", "sorted", "reversed")}
    | {*("str", "int", "object", "staticmethod", "classmethod", "property", "print", "super", "getattr")}
)
_OF_TEXT = {"upper", "lower", "title", "capitalize", "strip", "split", "startswith", "endswith"}
_OF_TEXT |= {"removeprefix", "removesuffix"}


def function(knowledge: Knowledge, name: str) -> Callable[..., object] | None:
    items = knowledge.items

    def known_items(value: object) -> list[Any]:
        return list(knowledge.whole(items(value)))

    def new_dict(pairs: object = (), /, **more: object) -> dict[object, object]:
        rows = (
            [[key, pairs[key]] for key in items(pairs)]
            if isinstance(pairs, dict)
            else map(items, items(pairs))
        )
        return {knowledge.whole(key): value for key, value in rows} | more

    def product(*groups: object) -> list[tuple[object, ...]]:
        rows: list[tuple[object, ...]] = [()]
        for group in map(items, groups):
            knowledge.budget.allow(len(rows) * len(group))
            rows = [(*row, item) for row in rows for item in group]
        return rows

    table: dict[str, Callable[..., object]] = {
        "builtins.list": lambda value=(): items(value),
        "builtins.tuple": lambda value=(): tuple(items(value)),
        "builtins.set": lambda value=(): Unordered(dict.fromkeys(known_items(value))),
        "builtins.frozenset": lambda value=(): Unordered(dict.fromkeys(known_items(value))),
        "builtins.dict": new_dict,
        "builtins.len": lambda value: len(items(value)),
        "builtins.range": lambda *bounds: range(*map(knowledge.known, bounds)),
        "builtins.zip": lambda *groups, strict=False: list(zip(*map(items, groups), strict=False)),
        "builtins.enumerate": lambda value, start=0: list(enumerate(items(value), knowledge.known(start))),
        "builtins.sorted": lambda value, reverse=False: sorted(known_items(value), reverse=reverse is True),
        "builtins.reversed": lambda value: items(value)[::-1],
        "builtins.str": lambda value: as_text(knowledge.known(value)),
        "builtins.print": lambda *_, **__: None,
        "itertools.chain": lambda *groups: [item for group in groups for item in items(group)],
        "itertools.pairwise": lambda value: list(itertools.pairwise(items(value))),
        "itertools.product": product,
    }
    return table.get(name)


def _text_methods(knowledge: Knowledge, holder: str) -> dict[str, Callable[..., object]]:
    """Return the methods of a string that can make long text, and so are charged to the budget."""
    known, items = knowledge.known, knowledge.items

    def join(parts: object) -> str:
        words = [expect(word, str) for word in list(map(known, items(parts)))]
        knowledge.budget.allow(sum(map(len, words)) + len(holder) * len(words))
        return holder.join(words)

    def replace(old: str, new: str) -> str:
        knowledge.budget.allow(len(holder) + holder.count(known(old)) * len(known(new)))
        return holder.replace(old, new)

    def format(*values: object, **named: object) -> str:
        text = ""
        for literal, field, spec, conversion in Formatter().parse(holder):
            if spec or conversion:
                raise ValueError
            if field == "":
                value, values = values[0], values[1:]
            elif field:
                value = values[int(field)] if field.isdigit() else named[field]
            text += literal + ("" if field is None else as_text(known(value)))
            knowledge.budget.allow(len(text))
        return text

    return {"join": join, "replace": replace, "format": format}


def attribute(knowledge: Knowledge, holder: object, name: str) -> Native:
    """Return a method of a string, list or dict, bound to it."""
    known, items, whole = knowledge.known, knowledge.items, knowledge.whole
    methods: dict[str, Callable[..., object]] = {}
    if isinstance(holder, str):
        methods = _text_methods(knowledge, holder)
        if name in _OF_TEXT:
            return Native(lambda *arguments: getattr(holder, name)(*map(known, arguments)))
    elif isinstance(holder, list):
        methods = {
            "append": holder.append,
            "insert": holder.insert,
            "pop": holder.pop,
            "extend": lambda more: holder.extend(items(more)),
            "copy": lambda: items(holder),
            "remove": lambda item: holder.pop(whole(holder).index(whole(item))) and None,
            "index": lambda item: whole(holder).index(whole(item)),
        }
    elif isinstance(holder, dict):
        methods = {
            "keys": lambda: items(holder),
            "values": lambda: [holder[key] for key in items(holder)],
            "items": lambda: [(key, holder[key]) for key in items(holder)],
            "get": lambda key, default=None: holder.get(whole(key), default),
            "copy": lambda: {key: holder[key] for key in items(holder)},
            "update": lambda more=(), **named: holder.update(whole(more), **named),
        }
    if name not in methods:
        raise Unknown(f"`{name}` of this value is not among what is read")
    return Native(methods[name])


def is_enum(of: Class, *kinds: str) -> bool:
    wanted = [f"enum.{kind}" for kind in kinds or ("Enum", "IntEnum", "StrEnum")]
    return any(isinstance(base, Imported) and base.name in wanted for base in of.lineage)


def as_text(value: object) -> str:
    if isinstance(value, Member) and is_enum(value.of, "StrEnum") and "__str__" not in value.of.scope.names:
        return as_text(value.value)
    if not isinstance(value, str | int | None):
        raise Unknown("only text and numbers are turned into text; use `.name` or `.value` of an enum member")
    return str(value)
