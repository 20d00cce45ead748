"""What an expression in a table stands for: a name, a flag, nothing, or a collection of expressions."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from docstrata.diagrams.code.constants import declaration_of, value_of
from docstrata.diagrams.code.imported import refuse_unseen_import
from docstrata.diagrams.code.imports import import_named
from docstrata.diagrams.code.languages import GO, Role
from docstrata.diagrams.code.neighbours import Neighbours
from docstrata.diagrams.code.nodes import Node, dotted, last_word
from docstrata.diagrams.code.scopes import SELF, Variable, variable_of
from docstrata.diagrams.code.strings import string_value
from docstrata.diagrams.unknown import Budget, Unknown

_KEYWORDS = dict.fromkeys(("true", "True"), True) | dict.fromkeys(("false", "False"), False)
_NULLS = {"None", "nil", "null", "NULL", "nullptr", "undefined"}
_SIMPLE = (Role.STRING, Role.NAME)
_NAME_SUFFIXES = {"name", "value", "class", "java"}
_SAME_VALUE_METHODS = re.compile(
    r"(?i)name|string|to_?(string|owned|vec|map|set|list|array|frozen\w+|immutable\w+)|as_str"
    r"|into|(into_)?iter|cloned?|copied|collect"
)
_CONVERSIONS = re.compile(
    r"str|string|String|nameof|Some|static_cast|State|Event|freeze|MappingProxyType|unmodifiable\w+|copyOf"
    r"|lazy|(String|Lazy|LazyLock|LazyCell|Mutex|RwLock|Box|Arc)\.(new|from)"
)
_LISTS = re.compile(
    r"list|tuple|set|frozenset|asList|singleton(List)?|(\w*[lL]ist|\w*[sS]et|\w*[aA]rray)Of|empty(List|Set)"
    r"|new\w*(Set|List)|\w*(Set|List|Vec|Array)(\.(of|from|new|Create|noneOf))?|sets\.New\w*"
)
_MAPS = re.compile(
    r"dict|OrderedDict|\w*[mM]apOf|singletonMap|emptyMap|\w*(Map|Dictionary)(\.(of|ofEntries|from|new))?"
)
_TUPLES = re.compile(r"Pair(\.of)?|Triple|entry|make_pair|make_tuple|(Tuple|KeyValuePair)\.Create")
_STATE_FACTORIES = re.compile(r"(?i)\w*(state|event|trigger|status|sentinel)")


class Name(NamedTuple):
    text: str
    is_literal: bool = False
    spelling: str = ""
    """The string that a constant is declared as, which other rows may use in its place."""


class Kind(Enum):
    LIST = auto()
    TUPLE = auto()
    MAP = auto()
    STRUCT = auto()
    BRACES = auto()


class Part(NamedTuple):
    key: Node | None
    value: Node

    @property
    def label(self) -> str:
        """The key as it is written, without quotes or a qualifier."""
        if self.key and self.key.role is Role.STRING:
            return string_value(self.key)
        return last_word(self.key) if self.key else ""


class Collection(NamedTuple):
    kind: Kind
    parts: list[Part]

    @property
    def is_keyed(self) -> bool:
        return bool(self.parts) and all(part.key for part in self.parts)


Value = Name | Collection | bool | None


@dataclass
class Values:
    """Reads expressions one level deep, so that a part that nobody asks for does no harm."""

    neighbours: Neighbours
    budget: Budget
    followed: dict[Variable, Node] = field(default_factory=dict)
    """The variables whose collections were read, which must not be changed anywhere."""
    _known: dict[Node, Value | Unknown] = field(default_factory=dict)

    def read(self, node: Node) -> Value:
        self.budget.spend()
        if node not in self._known:
            self._known[node] = node.unknown("{} depends on itself")
            try:
                self._known[node] = self._value(node)
            except Unknown as unknown:
                self._known[node] = unknown
        value = self._known[node]
        if isinstance(value, Unknown):
            raise value.with_traceback(None)
        return value

    def collection(self, node: Node) -> Collection | None:
        """Return the node's collection, or None if it is anything else or cannot be read."""
        try:
            value = self.read(node)
        except Unknown:
            return None
        return value if isinstance(value, Collection) else None

    def parts(self, nodes: list[Node]) -> list[Part]:
        """Return the items of a collection or the arguments of a call, with spread ones written out."""
        parts = []
        for node in nodes:
            if node.role is Role.PAIR:
                parts.append(Part(node.children[0], node.children[-1]))
            elif node.role is Role.SPREAD and node.children:
                spread = self.read(node.children[0])
                if not isinstance(spread, Collection):
                    raise node.unknown("the items of {} are not written here")
                self.budget.spend(len(spread.parts))
                parts += spread.parts
            elif node.label == "length" or node.syntax.is_error:
                raise node.unknown("{} cannot be read")
            else:
                parts.append(Part(None, node))
        return parts

    def _value(self, node: Node) -> Value:
        match node.role:
            case Role.STRING:
                return Name(string_value(node), is_literal=True)
            case Role.NAME | Role.MEMBER:
                return self._name(node)
            case Role.POINTER:
                return self.read(node.children[0])
            case Role.CALL | Role.NEW:
                return self._call(node)
            case Role.LIST | Role.TUPLE:
                return Collection(Kind[node.role.name], self.parts(node.children))
            case Role.MAP:
                return self._map(node)
            case Role.BRACES | Role.ARGUMENTS:
                return self._braces(node)
        raise node.unknown("{} is computed")

    def _map(self, node: Node) -> Collection:
        entries: dict[str, Part] = {}
        for key, value in self.parts(node.children):
            # JavaScript's `{a}` is `{a: a}`, and its methods are entries too.
            key = key or (value.children[0] if value.role is Role.FUNCTION else value)
            # As in the program, a later entry replaces an earlier one.
            entries[key.text.strip("\"'")] = Part(key, value)
        return Collection(Kind.MAP, list(entries.values()))

    def _braces(self, node: Node) -> Collection:
        if node.role is Role.ARGUMENTS and len(node.children) == 1:
            node = node.children[0]
        braces = Collection(Kind.BRACES, self.parts(node.children))
        is_struct = braces.is_keyed and all(part.key and _is_field(part.key) for part in braces.parts)
        return braces._replace(kind=Kind.STRUCT) if is_struct else braces

    def _name(self, node: Node) -> Value:
        words = dotted(node)
        if not words:
            raise node.unknown("{} is computed")
        if node.role is Role.NAME:
            if node.text in _KEYWORDS or node.text in _NULLS:
                return _KEYWORDS.get(node.text)
            if node.text[0].isdigit() or node.text == "iota" or node.syntax.type == "property_identifier":
                return Name(node.text, is_literal=True)
        elif words[-1] in _NAME_SUFFIXES and words[-2] not in SELF:
            return self.read(node.children[0])
        if variable := declaration_of(node, self.neighbours):
            return self._variable(variable, node)
        if node.role is Role.MEMBER:
            if member := self._member(node):
                return member
        elif node.text == "it" and any(each.syntax.type == "lambda_literal" for each in node.ancestors()):
            raise node.unknown("{} is a variable")
        refuse_unseen_import(node, self.neighbours)
        return _unless_plural(Name(words[-1]), node)

    def _member(self, node: Node) -> Name | Collection | None:
        """Read `a.b` where `a` is a map. Return None if it is something else, such as an enum or a module."""
        owner, word = node.children[0], last_word(node)
        first = owner
        while first.role is Role.MEMBER:
            first = first.children[0]
        variable = None if first.text in SELF else variable_of(first)
        if variable and (variable.is_local or len(variable.bindings) > 1):
            self.read(owner)
        is_imported = bool(import_named(node.file, first.text))
        holder = self.collection(owner) if variable or is_imported else None
        entries = [part.value for part in holder.parts if part.label == word] if holder else []
        if not entries:
            return None
        inner = self.collection(entries[0])
        if inner and inner.kind is not Kind.STRUCT:
            return inner
        if entries[0].role is Role.STRING:
            return Name(word, spelling=string_value(entries[0]))
        return _unless_plural(Name(word), node)

    def _variable(self, variable: Variable, use: Node) -> Value:
        """Read a constant as its own name, unless it stands for a collection or for another name."""
        node = value_of(variable, use)
        if not node or _makes_state(node) or (_is_enum_member(variable) and node.role not in _SIMPLE):
            return Name(variable.name)
        try:
            value = self.read(node)
        except Unknown:
            if variable.is_local or not self._is_arithmetic(node):
                raise use.unknown(f"{{}} is computed, at {node.file.name}:{node.line}") from None
            return Name(variable.name)
        if isinstance(value, Collection):
            if value.kind is Kind.STRUCT:
                return _unless_plural(Name(variable.name), use)
            self.followed[variable] = node
        elif isinstance(value, Name) and value.is_literal:
            is_text = node.role is not Role.NAME
            if not (variable.is_local and is_text):
                return Name(variable.name, spelling=value.text if node.text != "iota" else "")
        return value

    def _is_arithmetic(self, node: Node) -> bool:
        """Tell whether a value is one like `1 << iota`, which has nothing in it but constants."""
        plain = (Role.NAME, Role.STRING, Role.MEMBER, Role.OTHER)
        return all(part.role in plain and (part is node or not self.collection(part)) for part in node.walk())

    def _call(self, node: Node) -> Value:
        callee, arguments = node.children[0], node.child(Role.ARGUMENTS)
        nodes = arguments.children if arguments else []
        nodes = nodes + [child for child in node.children[1:] if child.role is Role.FUNCTION]
        is_method = node.role is Role.CALL and callee.role is Role.MEMBER
        if is_method and not nodes and _SAME_VALUE_METHODS.fullmatch(last_word(callee)):
            return self.read(callee.children[0])
        if initializer := node.child(Role.BRACES):
            if nodes:
                return Collection(Kind.STRUCT, self.parts(nodes + initializer.children))
            return self.read(initializer)
        if any(child.syntax.type == "class_body" for child in node.children):
            raise node.unknown("{} is filled by calls, which `call` can read")
        words = dotted(callee)
        names = [".".join(words[-2:]), "".join(words[-1:])]
        if len(nodes) == 1 and any(map(_CONVERSIONS.fullmatch, names)):
            return self.read(nodes[0].children[-1] if _is_thunk(nodes[0]) else nodes[0])
        if any(map(_TUPLES.fullmatch, names)):
            return Collection(Kind.TUPLE, self.parts(nodes))
        if any(map(_MAPS.fullmatch, names)) and _is_library_name(words):
            return self._built_map(node, nodes, names[1])
        if any(map(_LISTS.fullmatch, names)) and _is_library_name(words):
            return self._built_list(node, nodes, names[1])
        is_constructor = words and node.file.language.capitals_construct and words[-1][0].isupper()
        if node.role is Role.NEW or is_constructor or re.match(r"new$|New", names[1]):
            return Collection(Kind.STRUCT, self.parts(nodes))
        raise node.unknown("{} is computed")

    def _built_list(self, call: Node, nodes: list[Node], function: str) -> Collection:
        if function == "noneOf":
            return Collection(Kind.LIST, [])
        takes_items = re.search(r"[oO]f$|asList|singleton|^new.|New|Create", function)
        if takes_items or not nodes:
            return Collection(Kind.LIST, self.parts(nodes))
        return self._copied(call, nodes)

    def _built_map(self, call: Node, nodes: list[Node], function: str) -> Collection:
        if function in ("of", "singletonMap"):
            return Collection(Kind.MAP, list(map(Part, nodes[::2], nodes[1::2])))
        parts = self.parts(nodes)
        if parts and not function.endswith(("Of", "ofEntries")) and not all(part.key for part in parts):
            parts = self._copied(call, nodes).parts
        entries = []
        for part in parts:
            pair = None if part.key else self.read(part.value)
            if isinstance(pair, Collection) and len(pair.parts) == 2:
                entries.append(Part(pair.parts[0].value, pair.parts[1].value))
            elif part.key:
                entries.append(part)
            else:
                raise part.value.unknown("{} is not a key and its value")
        return Collection(Kind.MAP, entries)

    def _copied(self, call: Node, nodes: list[Node]) -> Collection:
        """Return the collection that `set(a)` or `new Map(a)` copies."""
        original = self.read(nodes[0]) if len(nodes) == 1 else None
        if not isinstance(original, Collection):
            raise call.unknown("the items of {} are not written here")
        return original._replace(kind=Kind.LIST) if original.kind is Kind.TUPLE else original


def _unless_plural(name: Name, node: Node) -> Name:
    """Refuse a name such as `LIVE_STATES` whose declaration the source lacks, as it is hardly one state."""
    is_bare = node.role is Role.NAME
    if re.search(r"(_STATES|[a-z]States|_states)$", name.text) or (is_bare and name.text.endswith("_EVENTS")):
        raise node.unknown("the members of {} are not written here")
    return name


def _is_library_name(words: list[str]) -> bool:
    """Tell `HashSet` from a function of the project such as `buildSet`."""
    return not re.fullmatch(
        r"(?!new|empty|as|singleton)[a-z_]\w*(Set|List|Vec|Array|Map|Dictionary)", words[-1]
    )


def _is_thunk(node: Node) -> bool:
    """Tell whether this is a function whose whole body is one expression, as in `lazy { table }`."""
    body = [child for child in node.children if child.role is not Role.PARAMETERS]
    return node.role is Role.FUNCTION and len(body) == 1


def _is_enum_member(variable: Variable) -> bool:
    """Tell whether a variable is in the body of a Python enum, where even a tuple is one member's value."""
    bases = variable.scope.child(Role.ARGUMENTS)
    return bool(variable.is_member and bases and re.search("Enum|Choices|Flag", bases.text))


def _makes_state(node: Node) -> bool:
    """Tell whether a value is one like `object()` or `make_state("idle")`, which is known by its variable."""
    arguments = node.child(Role.ARGUMENTS)
    if node.role is not Role.CALL or not arguments:
        return False
    function = last_word(node.children[0])
    has_name = any(argument.role is Role.STRING for argument in arguments.children[:1])
    return function in ("object", "auto", "State") or (
        has_name and bool(_STATE_FACTORIES.fullmatch(function))
    )


def _is_field(key: Node) -> bool:
    """Tell a struct's field from a map's key. Go writes both alike, so its file must declare the field."""
    if key.file.language is not GO:
        return key.syntax.type == "field_identifier"
    mentions = key.file.names.get(key.text, ())
    is_declared = any(word.syntax.type == "field_identifier" and word.label == "name" for word in mentions)
    return is_declared and not variable_of(key)
