"""The `table`, `columns` and `call` of a definition, which select a machine in a file of any language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

COLUMNS = ("source", "event", "target")
SKIP = "_"
_CALL = re.compile(r"(?:new\s+)?([\w$]+(?:(?:\.|::|->)[\w$]+)*)\s*\((.*)\)")


class SelectionError(ValueError):
    """A wrong value for one of the keys."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(cause)
        self.key = key


@dataclass(frozen=True)
class CallPattern:
    names: tuple[str, ...]
    """The function's name, after those of its receiver if the pattern gives one."""
    parameters: tuple[str, ...]

    def __str__(self) -> str:
        return f"{'.'.join(self.names)}({', '.join(self.parameters)})"


@dataclass(frozen=True)
class Selection:
    table: str = ""
    columns: tuple[str, ...] = ()
    call: CallPattern | None = None

    @property
    def title(self) -> str:
        return ".".join(self.call.names) if self.call else self.table


def parse_selection(table: str, columns: Sequence[str], call: str) -> Selection | None:
    """Return None if none of the keys is given."""
    if call and (table or columns):
        raise SelectionError("call", "cannot be used together with a table or its columns")
    if call:
        return Selection(call=_parse_call(call))
    if columns and not table:
        raise SelectionError("columns", "needs the name of a table")
    if table and not columns:
        raise SelectionError("table", "needs columns, such as source, event, target")
    if not table:
        return None
    _check_columns("columns", [column for column in columns if not re.fullmatch(r"\..+", column)])
    if columns[-1].startswith("."):
        raise SelectionError("columns", f"cannot end in {columns[-1]}, which only leads to further columns")
    return Selection(table, tuple(columns))


def _parse_call(text: str) -> CallPattern:
    call = _CALL.fullmatch(text.strip())
    if not call:
        raise SelectionError("call", f"must look like addTransition(source, target, event), not {text!r}")
    parameters = tuple("".join(parameter.split()) for parameter in call[2].split(","))
    _check_columns("call", [parameter.rpartition("=")[2] for parameter in parameters])
    return CallPattern(tuple(re.findall(r"[\w$]+", call[1])), parameters)


def _check_columns(key: str, columns: list[str]) -> None:
    for column in columns:
        if column not in (*COLUMNS, SKIP):
            raise SelectionError(key, f"has {column!r}, which is none of source, event, target and _")
        if column != SKIP and columns.count(column) > 1:
            raise SelectionError(key, f"has the {column} twice")
    for column in ("source", "target"):
        if column not in columns:
            raise SelectionError(key, f"lacks the {column}")
