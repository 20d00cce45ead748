"""A source file as a tree of nodes that look the same in every language.

Types, comments, casts and parentheses are left out, so that the code above this module never meets them.
"""

import importlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property

import tree_sitter

from docstrata.core.syntax_trees import parse_tree
from docstrata.diagrams.code.languages import Language, Role
from docstrata.diagrams.unknown import Unknown, excerpt

_WORD = re.compile(rb"[\w$#\x80-\xff]+")
_LONGEST_LINE = 500
"""How much of a line is searched for a declaration. Generated code has lines of any length."""
_TYPE_FIELDS = {"type", "return_type", "returns", "result", "type_parameters"}
_LEFT_OUT = {
    *("comment", "line_comment", "block_comment", "multiline_comment", "line_continuation"),
    *("type_arguments", "type_argument_list", "template_argument_list", "user_type", "nullable_type"),
    *("modifiers", "modifier", "accessibility_modifier", "visibility_modifier", "mutable_specifier"),
    *("storage_class_specifier", "type_qualifier", "attribute_list", "attribute_item", "decorator"),
    *("optional_chain", "dimensions", "accessor_list"),
}


@dataclass(eq=False, slots=True)
class Node:
    role: Role
    syntax: tree_sitter.Node
    file: "SourceFile"
    label: str = ""
    """The name of the field in which the grammar keeps this node, such as `left`."""
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.file.source[self.syntax.start_byte : self.syntax.end_byte].decode(errors="replace")

    @property
    def line(self) -> int:
        return self.syntax.start_point[0] + 1

    @property
    def operator(self) -> str:
        """The tokens between and around the children, such as `+=`."""
        return "".join(token.type for token in self.syntax.children if not token.is_named)

    def child(self, role: Role) -> "Node | None":
        return next((child for child in self.children if child.role is role), None)

    def ancestors(self) -> Iterator["Node"]:
        """Yield the nodes around this one, innermost first."""
        node = self.parent
        while node:
            yield node
            node = node.parent

    def walk(self) -> Iterator["Node"]:
        """Yield this node and all below it in source order. Code may nest too deeply for recursion."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.children)

    def unknown(self, cause: str) -> Unknown:
        """Return the error for code that cannot be read. `{}` in the cause stands for that code."""
        return Unknown(cause.replace("{}", excerpt(self.text), 1), self.file.name, self.line)


@dataclass(eq=False)
class SourceFile:
    path: str
    name: str
    """The file's name in findings."""
    language: Language
    source: bytes
    _searches: dict[tuple[str, re.Pattern[bytes]], bool] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.source = self.source.removeprefix(b"\xef\xbb\xbf") + b"\n"
        for pattern, replacement in self.language.rewrites:
            self.source = re.sub(pattern, replacement, self.source)

    def lines_with(self, word: str) -> Iterator[bytes]:
        """Yield the lines that have a word in them, without parsing the file."""
        needle = word.encode()
        position = self.source.find(needle)
        while needle and position >= 0:
            end = self.source.find(b"\n", position)
            yield self.source[self.source.rfind(b"\n", 0, position) + 1 : end]
            position = self.source.find(needle, end)

    def has_line(self, word: str, pattern: re.Pattern[bytes]) -> bool:
        """Tell whether a line with this word in it matches a pattern."""
        if (word, pattern) not in self._searches:
            lines = (line[:_LONGEST_LINE] for line in self.lines_with(word))
            self._searches[word, pattern] = any(map(pattern.search, lines))
        return self._searches[word, pattern]

    @cached_property
    def root(self) -> Node:
        return _convert(parse_tree(parser_for(self.language), self.source, self.name), self)

    @cached_property
    def nodes(self) -> list[Node]:
        return list(self.root.walk())

    @cached_property
    def names(self) -> dict[str, list[Node]]:
        """Every occurrence of each word."""
        found: dict[str, list[Node]] = {}
        for node in self.nodes:
            if node.role is Role.NAME:
                found.setdefault(node.text, []).append(node)
        return found

    @cached_property
    def imports(self) -> list[str]:
        return [node.text for node in self.nodes if node.role is Role.IMPORT]


@cache
def parser_for(language: Language) -> tree_sitter.Parser:
    module, _, function = language.grammar.partition(".")
    grammar = getattr(importlib.import_module(module), function)()
    return tree_sitter.Parser(tree_sitter.Language(grammar))


def dotted(node: Node) -> list[str]:
    """Return the words of a name such as `a.b.c`, or none if the node is anything else."""
    words, pending = [], [node]
    while pending:
        part = pending.pop()
        if part.role is Role.NAME:
            words.append(part.text)
        elif part.role is Role.MEMBER:
            pending += reversed(part.children)
        else:
            return []
    return words


def last_word(node: Node) -> str:
    """Return `c` for `c`, `a.c` or `a().c`, and nothing for any other node."""
    while node.role is Role.MEMBER:
        node = node.children[-1]
    return node.text if node.role is Role.NAME else ""


def whole_name(word: Node) -> Node:
    """Return the `a.b` that ends in this word, or the word if it stands alone."""
    node = word
    while node.parent and node.parent.role is Role.MEMBER and node.parent.children[-1] is node:
        node = node.parent
    return node


def call_of(callee: Node) -> Node | None:
    """Return the call or `new` expression that calls this node, if there is one."""
    call = callee.parent
    return call if call and call.role in (Role.CALL, Role.NEW) and call.children[0] is callee else None


def _convert(root: tree_sitter.Node, file: SourceFile) -> Node:
    roles, wrappers = file.language.roles, set(file.language.wrappers.split())
    nodes = [Node(Role.OTHER, root, file)]
    for node in nodes:
        if node.role is Role.STRING:
            continue
        for number, syntax in enumerate(node.syntax.named_children):
            label = node.syntax.field_name_for_named_child(number) or ""
            role = roles.get(syntax.type, Role.OTHER)
            names_its_type = node.role in (Role.NEW, Role.CLASS) or node.syntax.type == "generic_type"
            is_type = label in _TYPE_FIELDS and not names_its_type and role is not Role.CLASS
            if is_type or syntax.type in _LEFT_OUT:
                continue
            if role is Role.OTHER and not syntax.named_child_count:
                is_word = _WORD.fullmatch(file.source, syntax.start_byte, syntax.end_byte)
                role = Role.NAME if is_word else role
            child = Node(role, syntax, file, label, node)
            node.children.append(child)
            nodes.append(child)
    for node in reversed(nodes):
        _simplify(node, wrappers)
    return nodes[0]


def _simplify(node: Node, wrappers: set[str]) -> None:
    """Give a node the shape that its role has in every language. Its children have theirs already."""
    children = node.children
    if (len(children) == 1 and (node.syntax.type in wrappers or node.role is Role.MEMBER)) or (
        node.role is Role.CAST and children
    ):
        _become_first_child(node)
    elif node.role is Role.UNARY and children:
        if node.operator in ("!", "!!") and children[0].syntax.start_byte == node.syntax.start_byte:
            _become_first_child(node)
        else:
            by_operator = {"&": Role.POINTER, "*": Role.POINTER, "delete": Role.DELETE}
            node.role = by_operator.get(node.operator, Role.OTHER)
    elif node.role is Role.INFIX and len(children) == 3 and children[1].text == "to":
        node.role = Role.TUPLE
        del children[1]
    elif node.role is Role.ASSIGN and node.parent and node.parent.role is Role.BRACES:
        node.role = Role.PAIR
    elif node.syntax.type == "as_pattern":
        children.reverse()
    elif node.role is Role.CALL and len(children) == 3 and children[2].role is Role.ARGUMENTS:
        # Java keeps the receiver and the method's name side by side.
        children[:2] = [_group(Role.MEMBER, children[:2], node)]
    elif node.role is Role.PAIR and len(children) > 2:
        # C's `[a][b] = c` is `[a] = {[b] = c}`.
        inner = _group(Role.PAIR, children[1:], node)
        children[1:] = [_group(Role.BRACES, [inner], node)]
        _simplify(inner, wrappers)
    elif not children and node.role in (Role.MEMBER, Role.INDEX, Role.CALL, Role.NEW, Role.PAIR):
        node.role = Role.OTHER


def _become_first_child(node: Node) -> None:
    first = node.children[0]
    node.role, node.syntax, node.children = first.role, first.syntax, first.children
    for child in node.children:
        child.parent = node


def _group(role: Role, children: list[Node], parent: Node) -> Node:
    group = Node(role, parent.syntax, parent.file, "", parent, children)
    for child in children:
        child.parent = group
    return group
