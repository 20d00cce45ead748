"""Walks a literal table, and gives each path to a leaf as a row."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from docstrata.diagrams.code.cells import Cell, Row, field_for, flag_of
from docstrata.diagrams.code.nodes import Node
from docstrata.diagrams.code.values import Collection, Kind, Name, Part, Values
from docstrata.diagrams.selection import COLUMNS, SKIP


class _Path(NamedTuple):
    """A way into the table that has not reached a leaf yet."""

    cells: Row
    rest: Node
    is_top: bool = False
    is_item: bool = False
    """Whether `rest` is an item of a list of rows."""
    is_entry: bool = False
    """Whether `rest` is the value of a map's entry."""


def rows_of(table: Node, columns: Sequence[str], values: Values) -> list[Row]:
    """Return the rows in source order.

    The walk takes one column at a time, so that all maps on a level can be judged together.
    """
    rows: list[Row] = []
    waiting: list[list[_Path]] = [[_Path({}, table, is_top=True)], *([] for _ in columns)]
    for position, paths in enumerate(waiting):
        level = _Level(columns[position:], values, rows, waiting[position:])
        level.take([item for path in paths for item in level.split_list(path)])
    return sorted(rows, key=lambda row: max(cell.node.syntax.start_byte for cell in row.values()))


class _Level:
    """Takes the paths that have the same columns still to fill."""

    def __init__(self, columns: Sequence[str], values: Values, rows: list[Row], waiting: list[list[_Path]]):
        self.columns, self.values, self.rows, self.waiting = columns, values, rows, waiting
        self.named = [column for column in columns if column in COLUMNS]
        self.needed = max((columns.index(column) + 1 for column in self.named), default=0)

    def split_list(self, path: _Path) -> Iterator[_Path]:
        """Yield a path for each item if the path leads to a list of rows, and otherwise the path itself."""
        collection = self.values.collection(path.rest) if self.needed and len(self.columns) > 1 else None
        if not collection or any(part.key for part in collection.parts):
            yield path
        elif path.is_top and collection.kind is Kind.STRUCT:
            raise path.rest.unknown("{} is computed")
        elif path.is_top or self._has_rows(collection, path.is_item):
            for part in collection.parts:
                yield from self.split_list(_Path(path.cells, part.value, is_item=True))
        else:
            yield path

    def _has_rows(self, collection: Collection, is_item: bool) -> bool:
        """Tell a list of rows from one row, whose cells may be lists too."""
        items = [self.values.collection(part.value) for part in collection.parts]
        kinds = {item and item.kind for item in items}
        of_rows = {Kind.TUPLE, Kind.STRUCT, Kind.MAP}
        if not items or collection.kind is Kind.STRUCT:
            return False
        if is_item:
            return collection.kind is Kind.LIST and kinds <= of_rows
        if collection.kind is Kind.LIST:
            return None not in kinds or bool(kinds & of_rows)
        return None not in kinds and kinds != {Kind.LIST}

    def take(self, paths: list[_Path]) -> None:
        keyed: list[tuple[_Path, Collection]] = []
        for path in paths:
            if not self.needed:
                self._finish(path)
                continue
            value = self.values.read(path.rest)
            is_empty = isinstance(value, Collection) and not value.parts
            if is_empty or (value is None and "event" not in path.cells and not path.is_item):
                self._declare(path)
            elif len(self.columns) == 1 or (self.needed == 1 and isinstance(value, Name)):
                self.rows.append({**path.cells, self.columns[0]: Cell(path.rest)})
            elif not isinstance(value, Collection):
                raise path.rest.unknown(f"{{}} has no parts to be the {' and '.join(self.named)}")
            elif value.is_keyed:
                keyed.append((path, value))
            elif any(part.key for part in value.parts):
                self.rows.append({**path.cells, **cells_of_arguments(path.rest, value.parts, self.columns)})
            elif not self._is_terminator(value):
                self._advance(path, [Cell(part.value) for part in value.parts])
        self._take_keyed(keyed)

    def _take_keyed(self, keyed: list[tuple[_Path, Collection]]) -> None:
        """Read maps, whose keys are cells, and structs, whose fields are."""
        labels = [[part.label for part in value.parts] for _, value in keyed]
        widest = max(labels, key=len, default=[])
        may_be_keys = any(value.kind is not Kind.STRUCT and not path.is_item for path, value in keyed)
        fields = {column: field_for(column, widest, may_be_keys) for column in self.named}
        states = {fields[column] for column in self.named if column != "event"}
        is_by_name = all(fields.values()) and all(states <= set(each) for each in labels)
        for path, value in keyed:
            by_label = {part.label: part.value for part in value.parts}
            if self.columns[0].startswith("."):
                if inner := by_label.get(self.columns[0][1:]):
                    self.waiting[1].append(_Path(path.cells, inner))
                else:
                    self._declare(path)
            elif is_by_name and not path.is_top:
                cells = {c: Cell(by_label[label]) for c, label in fields.items() if label in by_label}
                self.rows.append({**path.cells, **cells})
            elif (value.kind is Kind.STRUCT and not path.is_top) or (path.is_item and len(widest) > 1):
                self._advance(path, self._in_order(path.rest, by_label, widest))
            else:
                for key, inner in value.parts:
                    assert key
                    self._advance(path, [Cell(key, is_key=True), Cell(inner)], is_entry=True)

    def _in_order(self, struct: Node, fields: dict[str, Node], order: list[str]) -> list[Cell]:
        """Return a struct's fields in the order of the one that has the most."""
        cells = []
        for column, label in zip(self.columns, order, strict=False):
            if column in COLUMNS and label not in fields:
                raise struct.unknown(f"{{}} has no field `{label}`")
            for other in {"source", "target"} - {column}:
                if column in COLUMNS and field_for(other, [label]):
                    raise struct.unknown(f"the columns make the field `{label}` the {column}")
            cells.append(Cell(fields.get(label, struct)))
        return cells

    def _advance(self, path: _Path, cells: list[Cell], is_entry: bool = False) -> None:
        """Give all cells but the last a column each. The last one goes on to the columns that are left."""
        key = self.values.collection(cells[0].node) if len(cells) == 2 and self.needed > 2 else None
        if key and key.kind is not Kind.LIST and len(key.parts) < len(self.columns):
            cells = [*self._key_cells(key), cells[1]]
        if len(cells) < 2 or len(cells) > len(self.columns) + is_entry:
            raise self._misfit(path.rest, len(cells))
        filled = dict(path.cells)
        for column, cell in zip(self.columns, cells[:-1], strict=False):
            if column.startswith("."):
                raise path.rest.unknown(f"{{}} has no field `{column[1:]}`")
            if column != SKIP:
                filled[column] = cell
        self.waiting[len(cells) - 1].append(_Path(filled, cells[-1].node, is_entry=is_entry))

    def _key_cells(self, key: Collection) -> list[Cell]:
        """Return the parts of a key such as `(state, event)` or `{From: a, On: b}`."""
        by_label = {part.label: part.value for part in key.parts}
        labels = [c in COLUMNS and field_for(c, by_label) for c in self.columns[: len(key.parts)]]
        if all(labels):
            return [Cell(by_label[str(label)]) for label in labels]
        return [Cell(part.value) for part in key.parts]

    def _finish(self, path: _Path) -> None:
        """End a path that has all its cells. An entry whose value is false allows no transition."""
        flag = flag_of(path.rest, self.values) if path.is_entry else None
        if flag is None and not self.columns:
            raise path.rest.unknown("no column is left for {}; skip it with `_`")
        if flag is False:
            self._declare(path)
        else:
            self.rows.append(path.cells)

    def _declare(self, path: _Path) -> None:
        if "source" in path.cells:
            self.rows.append({"source": path.cells["source"]})

    def _is_terminator(self, row: Collection) -> bool:
        """Tell whether this is the `{0}` or `{NULL, NULL}` with which C ends an array."""
        texts = {part.value.text for part in row.parts}
        is_blank = texts <= {"0", "NULL", "nullptr"} and (texts != {"0"} or len(row.parts) == 1)
        return row.kind is Kind.BRACES and is_blank

    def _misfit(self, row: Node, size: int) -> Exception:
        return row.unknown(f"{{}} has {size} parts for the columns {', '.join(self.columns)}")


def cells_of_arguments(call: Node, parts: list[Part], columns: Sequence[str]) -> Row:
    """Match arguments to columns: by position, and then by keyword. A column may be `keyword=column`."""
    positional = [part.value for part in parts if not part.key]
    keywords = {part.label: part.value for part in parts if part.key}
    cells = {}
    for position, parameter in enumerate(columns):
        keyword, _, column = parameter.rpartition("=")
        if column not in COLUMNS:
            continue
        label = keyword or field_for(column, keywords)
        if position < len(positional):
            cells[column] = Cell(positional[position])
        elif label in keywords:
            cells[column] = Cell(keywords[str(label)])
        else:
            raise call.unknown(f"{{}} has no argument for the {column}")
    return cells
