"""Finds a file's blocks as MDX does, in one pass over its lines.

MDX departs from CommonMark in that indentation never makes code, so markers and fences may be indented by any
amount, and in that tags hide nothing: the lines between them are Markdown.
"""

import re

from docstrata.core import limits
from docstrata.dialects.docusaurus.mdx import tables
from docstrata.dialects.docusaurus.mdx.destinations import DEFINITION, destination_of, normal_label
from docstrata.dialects.docusaurus.mdx.flow_jsx import read_flow_jsx
from docstrata.dialects.docusaurus.mdx.scanner import Scanner
from docstrata.dialects.docusaurus.mdx.tree import (
    Block,
    Container,
    Fence,
    Line,
    Paragraph,
    PastLimit,
    Rule,
    Table,
    Title,
    Tree,
)

_ITEM = re.compile(r"(?:[-+*]|[0-9]{1,9}[.)])(?=[ \t]|$)")
_RULE = re.compile(r"([-*_])(?>[ \t]*+\1){2,}+[ \t]*+$")
_UNDERLINE = re.compile(r"(?:=++|-++)[ \t]*+$")
_HASHES = re.compile(r"(#{1,6})(?:[ \t]++|$)")
_FENCE = re.compile(r"(`{3,}+(?!.*`)|~{3,}+|\${2,}+(?!.*\$))(.*)")
_DIRECTIVE = re.compile(r"(:{3,}+)[ \t]*+(?:([A-Za-z][\w-]*+)(?:\[(.*)\])?(?:\{([^{}]*+)\})?[ \t]*+(.*))?$")
_FOOTNOTE = re.compile(r"\[\^([^\s\]]++)\]:")
_MODULE = re.compile(
    r"""import\s*+(?:['"]|[{*]|[\w$]++\s*+(?:,\s*+[{*]|from\s*+['"]))"""
    r"|export\s++(?:(?:const|let|var)\s++(?:[\w$]++\s*+=|[{\[])|(?:default|function|class|async)\s|[{*])"
)
_MARKS = frozenset(">-+*_=#`~$:[<{|0123456789")


def read_blocks(text: str, start: int, is_commonmark: bool = False) -> Tree:
    reader = _Reader(text, start, is_commonmark)
    while reader.next < len(text):
        reader.read_line()
    reader.close(1)
    return reader.tree


class _Reader:
    def __init__(self, text: str, start: int, is_commonmark: bool) -> None:
        self.text, self.scanner = text, Scanner(text)
        self.tree = Tree(Container("root", start), is_commonmark)
        self.in_html = False
        """Whether a line of tags has been read since the last blank line."""
        self.open = [self.tree.root]
        self.leaf: Paragraph | Table | None = None
        self.after_blank = False
        self.wrapper = ""
        """The fence of an open `mdx-code-block`, whose lines are read as if it were not there."""
        self.next = start
        # The cursor: what is left of the line, its offset and column, and the unclaimed columns before it.
        self.rest, self.offset, self.column, self.indent = "", 0, 0, 0

    def read_line(self) -> None:
        depth = self._enter_line()
        blank = not self.rest
        while self.rest[:1] in _MARKS and not self._is_indented() and self._open_container(depth):
            depth = len(self.open)
        if not self.rest:
            self.close(depth)
            self.in_html = False
        elif self._is_indented() and not isinstance(self.leaf, Paragraph):
            self._read_indented_code(depth)
        elif self._is_indented() or not (self.rest[0] in _MARKS and self._read_leaf(depth)):
            self._read_text(depth)
        self.after_blank = blank and self.open[-1].kind != "quote"

    def close(self, depth: int) -> None:
        leaf, self.leaf = self.leaf, None
        if isinstance(leaf, Paragraph):
            self._take_definitions(leaf)
        del self.open[depth:]

    def _is_indented(self) -> bool:
        """Tell whether the line is indented enough to be code, in a file where indentation can make code."""
        return self.indent >= 4 and self.tree.is_commonmark and not self.in_html

    def _enter_line(self) -> int:
        """Move to the next line, past the markers of the open containers. Return how many of them go on."""
        end = self.text.find("\n", self.next)
        end = len(self.text) if end < 0 else end
        self.rest, self.offset, self.column, self.next = self.text[self.next : end], self.next, 0, end + 1
        self.indent = 0
        if self.rest[:1] in (" ", "\t"):
            self._advance(0)
        for depth, container in enumerate(self.open):
            kind = container.kind
            if kind == "item" or kind == "footnote":
                if self.indent < container.indent if self.rest else not container.children:
                    return depth
                self.indent = max(0, self.indent - container.indent)
            elif kind == "quote":
                if self.rest[:1] != ">":
                    return depth
                self._pass_quote()
            elif kind == "directive":
                self.indent = max(0, self.indent - container.indent)
        return len(self.open)

    def _advance(self, count: int) -> None:
        """Pass a marker and the white space after it."""
        line = self.rest
        self.rest = line[count:].lstrip(" \t")
        space = line[count : len(line) - len(self.rest)]
        column = self.column + count
        self.indent = len(space)
        if "\t" in space:
            self.indent = len((" " * (column % 4) + space).expandtabs(4)) - column % 4
        self.offset += count + len(space)
        self.column = column + self.indent

    def _pass_quote(self) -> None:
        self._advance(1)
        self.indent = max(0, self.indent - 1)

    def _add(self, depth: int, block: Block) -> None:
        self.close(depth)
        is_item = isinstance(block, Container) and block.kind == "item"
        if self.open[-1].kind == "list" and not is_item:
            self.open.pop()
        parent = self.open[-1]
        if self.after_blank and parent.children and parent.kind in ("list", "item"):
            self.open[-1 if is_item else -2].loose = True
        self.after_blank = False
        parent.children.append(block)
        if isinstance(block, Container):
            self.open.append(block)
            if sum(container.kind != "list" for container in self.open) > limits.NESTING + 1:
                raise PastLimit(self.offset, limits.TOO_DEEP)

    def _in_paragraph(self, depth: int) -> Paragraph | None:
        return self.leaf if isinstance(self.leaf, Paragraph) and depth == len(self.open) else None

    def _open_container(self, depth: int) -> bool:
        rest = self.rest
        if rest[0] == ">":
            self._add(depth, Container("quote", self.offset))
            self._pass_quote()
        elif match := _FOOTNOTE.match(rest):
            footnote = Container("footnote", self.offset, normal_label(match[1]), indent=4)
            self._add(depth, footnote)
            self.tree.footnotes.setdefault(footnote.marker, footnote)
            self._advance(match.end())
            self.indent = 0
        elif (match := _ITEM.match(rest)) and not _RULE.match(rest):
            marker, is_empty = match[0], not rest[match.end() :].strip(" \t")
            if self._in_paragraph(depth) and (is_empty or marker[:-1] not in ("", "1")):
                return False
            parent, start, before = self.open[depth - 1], self.offset, self.indent
            if parent.kind != "list" or parent.marker[-1] != marker[-1]:
                self._add(depth, Container("list", start, marker))
                depth = len(self.open)
            self._advance(len(marker))
            gap = 1 if is_empty or (self.indent > 4 and self.tree.is_commonmark) else self.indent
            self.indent = max(0, self.indent - gap)
            self._add(depth, Container("item", start, indent=before + len(marker) + gap))
        else:
            return False
        return True

    def _read_leaf(self, depth: int) -> bool:
        rest, paragraph = self.rest, self._in_paragraph(depth)
        if match := _HASHES.match(rest):
            text = rest[match.end() :].rstrip(" \t")
            if (bare := text.rstrip("#"))[-1:] in ("", " ", "\t"):
                text = bare.rstrip(" \t")
            self._add(depth, Title(len(match[1]), [Line(self.offset + match.end(), text)]))
        elif match := _FENCE.match(rest):
            self._read_fence(depth, match[1], match[2].strip())
        elif match := _DIRECTIVE.match(rest):
            self._read_directive(depth, match)
        elif rest[0] == "<" or (rest[0] == "{" and not self.tree.is_commonmark):
            is_quoted = any(container.kind == "quote" for container in self.open[:depth])
            if not (found := read_flow_jsx(self.scanner, self.offset, one_line=is_quoted)):
                return False
            blocks, self.next = found
            self.close(depth)
            self.in_html = bool(blocks)
            if self.open[-1].kind == "list":
                self.open.pop()  # Even a line with nothing but a comment ends a list.
            for block in blocks:
                self._add(len(self.open), block)
        elif paragraph and _UNDERLINE.match(rest):
            self.close(depth)
            if not paragraph.lines:
                return self._read_leaf(depth)
            self.open[-1].children[-1] = Title(1 if rest[0] == "=" else 2, paragraph.lines)
        elif _RULE.match(rest):
            self._add(depth, Rule())
        elif paragraph and (table := tables.open_table(paragraph.lines[-1], Line(self.offset, rest))):
            paragraph.lines.pop()
            self._add(depth, table)
            self.leaf = table
        else:
            return False
        return True

    def _read_text(self, depth: int) -> None:
        line = Line(self.offset, self.rest)
        if isinstance(self.leaf, Paragraph):
            self.leaf.lines.append(line)
        elif self.leaf and depth == len(self.open):
            self.leaf.rows.append(tables.cells(line))
        elif (
            self.rest[0] in "ie"
            and not self.tree.is_commonmark
            and _MODULE.match(self.text, self.offset)
            and (end := self.scanner.script_end(self.offset, statements=True))
        ):
            if self.wrapper and (fence := self.text.find(f"\n{self.wrapper}", self.offset, end)) >= 0:
                end = fence
            self.close(depth)
            self.tree.modules.append(Line(self.offset, self.text[self.offset : end]))
            self.next = end + 1
        else:
            paragraph = Paragraph([line])
            self._add(depth, paragraph)
            self.leaf = paragraph

    def _read_fence(self, depth: int, marker: str, info: str) -> None:
        if info == "mdx-code-block" or (self.wrapper and not info and marker.startswith(self.wrapper)):
            self.wrapper = marker if info else ""
            self.close(depth)
            return
        fence, indent, lines = Fence(self.offset, "math" if marker[0] == "$" else info, ""), self.indent, []
        self._add(depth, fence)
        self.tree.fences.append(fence)
        if len(self.open) == 1 and not indent:
            closer = re.compile(rf"\n[ \t]*+{re.escape(marker)}++[ \t]*+(?:\n|\Z)")
            match = closer.search(self.text, self.next - 1)
            fence.code = self.text[self.next : match.start() + 1 if match else None]
            self.next = match.end() if match else len(self.text)
            return
        while (start := self.next) < len(self.text):
            if self._enter_line() < len(self.open):
                self.next = start
                break
            if self.rest.startswith(marker) and not self.rest.rstrip(" \t").strip(marker[0]):
                break
            lines.append(self._indentation(start, self.indent - indent) + self.rest + "\n")
        fence.code = "".join(lines)

    def _read_indented_code(self, depth: int) -> None:
        fence = Fence(self.offset, "", "")
        self._add(depth, fence)
        self.tree.fences.append(fence)
        lines: list[str] = []
        start, end = self.text.rfind("\n", 0, self.offset) + 1, self.next
        while self.indent >= 4 or not self.rest:
            lines.append(self._indentation(start, self.indent - 4) + self.rest if self.rest else "")
            end = self.next if self.rest else end
            start = self.next
            if start >= len(self.text) or self._enter_line() < len(self.open):
                break
        fence.code, self.next = "\n".join(lines).rstrip("\n") + "\n", end

    def _indentation(self, line_start: int, columns: int) -> str:
        """Return the last `columns` of the white space before the cursor, with its tabs kept."""
        before = self.text[line_start : self.offset]
        if "\t" not in before or columns <= 0:
            return " " * columns
        cut = column = 0
        while column < self.column - columns:
            column += 4 - column % 4 if before[cut] == "\t" else 1
            cut += 1
        return " " * (column - self.column + columns) + before[cut:]

    def _read_directive(self, depth: int, match: re.Match[str]) -> None:
        if match[2]:
            group = 3 if match[3] else 5
            label = Line(self.offset + match.start(group), match[group].rstrip()) if match[group] else None
            options = match[4] or ""
            self._add(
                depth, Container("directive", self.offset, match[1], self.indent, match[2], label, options)
            )
            return
        for level in reversed(range(len(self.open))):
            if self.open[level].kind == "directive" and len(self.open[level].marker) <= len(match[1]):
                self.close(min(level, depth))
                return
        self.tree.unmatched_closers.append(self.offset)
        self.close(depth)

    def _take_definitions(self, paragraph: Paragraph) -> None:
        lines = paragraph.lines
        if not lines or lines[0].text[0] != "[":
            return
        text, position, taken = "\n".join(line.text for line in lines), 0, 0
        while (match := DEFINITION.match(text, position)) and match["label"].strip():
            start, destination = destination_of(match)
            line = lines[taken + text.count("\n", position, start)]
            offset = line.start + start - text.rfind("\n", 0, start) - 1
            title = (match["title"] or "")[1:-1]
            self.tree.definitions.append((normal_label(match["label"]), Line(offset, destination), title))
            taken += match[0].rstrip("\n").count("\n") + 1
            position = match.end()
        del lines[:taken]
