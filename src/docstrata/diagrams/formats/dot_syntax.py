"""Parses the DOT language. Graphviz is not asked, so that this works where nothing can be drawn."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from docstrata.core import limits as core_limits
from docstrata.core.findings import Failure, Finding
from docstrata.diagrams import limits

_TOKEN = re.compile(
    r"""(?P<blank>\s+|//[^\n]*|^\#[^\n]*|/\*.*?\*/)
    |"(?P<quoted>(?:[^"\\]|\\.)*)"
    |(?P<word>[A-Za-z_\x80-\U0010ffff][\w\x80-\U0010ffff]*|-?(?:\.\d+|\d+(?:\.\d*)?))
    |(?P<sign>->|--|.)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_ANGLE = re.compile("[<>]")
_KEYWORDS = ("strict", "graph", "digraph", "subgraph", "node", "edge")
Attributes = dict[str, str]


class Html(str):
    """A label that was written between angle brackets."""


class _Token(NamedTuple):
    kind: str
    """A keyword or a sign, `id`, or `end`."""
    text: str
    line: int


@dataclass(eq=False)
class Cluster:
    id: str
    line: int
    parent: "Cluster | None"
    attributes: Attributes = field(default_factory=dict)


@dataclass
class GraphNode:
    line: int
    attributes: Attributes
    cluster: Cluster | None = None


class Edge(NamedTuple):
    tail: str
    head: str
    attributes: Attributes


@dataclass
class Graph:
    name: str = ""
    nodes: dict[str, GraphNode] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    clusters: dict[str, Cluster] = field(default_factory=dict)


class _Scope(NamedTuple):
    cluster: Cluster | None
    defaults: dict[str, Attributes]
    """The attributes of this `graph`, and those that each new `node` and `edge` starts with."""
    depth: int


def parse_dot(text: str, file: str) -> list[Graph]:
    parser = _Parser(text, file)
    graphs = [parser.graph()]
    while parser.token.kind != "end":
        graphs.append(parser.graph())
    return graphs


class _Parser:
    def __init__(self, text: str, file: str) -> None:
        self._file, self._tokens, self._graph = file, _tokens(text), Graph()
        self.token = next(self._tokens)

    def graph(self) -> Graph:
        self._accept("strict")
        self._expect("digraph")
        self._graph = Graph(self._id() if self.token.kind == "id" else "")
        self._body(_Scope(None, {"graph": {}, "node": {}, "edge": {}}, 0))
        return self._graph

    def _body(self, scope: _Scope) -> list[str]:
        """Parse the statements between braces, and return the nodes that they name."""
        if scope.depth > core_limits.NESTING:
            raise self._fault(f"the graph is {core_limits.TOO_DEEP}")
        self._expect("{")
        named = []
        while not self._accept("}"):
            kind = self.token.kind
            if kind in scope.defaults:
                self._accept(kind)
                scope.defaults[kind].update(self._attributes())
            elif not self._accept(";"):
                named += self._statement(scope)
        return list(dict.fromkeys(named))

    def _statement(self, scope: _Scope) -> list[str]:
        operands = [self._operand(scope)]
        while self._accept("->"):
            operands.append(self._operand(scope))
        attributes = self._attributes()
        for name in operands[0] if len(operands) == 1 else ():
            self._graph.nodes[name].attributes.update(attributes)
        for tails, heads in pairwise(operands):
            if len(self._graph.edges) + len(tails) * len(heads) > 2 * limits.TRANSITIONS:
                raise self._fault(f"the graph has more than the limit of {limits.TRANSITIONS:,} transitions")
            values = scope.defaults["edge"] | attributes
            self._graph.edges += [Edge(tail, head, values) for tail in tails for head in heads]
        return [name for names in operands for name in names]

    def _operand(self, scope: _Scope) -> list[str]:
        """Parse a subgraph or a list of nodes. An attribute of the graph starts like a node, too."""
        if self.token.kind in ("subgraph", "{"):
            return self._subgraph(scope)
        names: list[str] = []
        while not names or self._accept(","):
            line, name = self.token.line, self._id()
            if self._accept("="):
                scope.defaults["graph"][name] = self._id()
                return []
            while self._accept(":"):
                self._id()
            node = self._graph.nodes.setdefault(name, GraphNode(line, dict(scope.defaults["node"])))
            if _is_within(scope.cluster, node.cluster):
                node.cluster = scope.cluster
            names.append(name)
        return names

    def _subgraph(self, scope: _Scope) -> list[str]:
        line = self.token.line
        name = self._id() if self._accept("subgraph") and self.token.kind == "id" else ""
        defaults = {"graph": {}, "node": dict(scope.defaults["node"]), "edge": dict(scope.defaults["edge"])}
        cluster = scope.cluster
        if name.lower().startswith("cluster"):
            cluster = self._graph.clusters.setdefault(name, Cluster(name, line, scope.cluster))
            defaults["graph"] = cluster.attributes
        return self._body(_Scope(cluster, defaults, scope.depth + 1))

    def _attributes(self) -> Attributes:
        attributes = {}
        while self._accept("["):
            while not self._accept("]"):
                name = self._id()
                self._expect("=")
                attributes[name] = self._id()
                if not self._accept(","):
                    self._accept(";")
        return attributes

    def _id(self) -> str:
        text = self._expect("id")
        while self._accept("+"):
            text += self._expect("id")
        return text

    def _accept(self, kind: str) -> bool:
        if self.token.kind != kind:
            return False
        self.token = next(self._tokens)
        return True

    def _expect(self, kind: str) -> str:
        found = self.token
        if not self._accept(kind):
            wanted = "a name" if kind == "id" else f"`{kind}`"
            place = "at the end" if found.kind == "end" else f"before `{found.text[:40]}`"
            raise self._fault(f"broken DOT: {wanted} is missing {place}")
        return found.text

    def _fault(self, cause: str) -> Failure:
        return Failure(Finding(self._file, self.token.line, cause, rule="table"))


def _is_within(inner: Cluster | None, outer: Cluster | None) -> bool:
    while inner and inner is not outer:
        inner = inner.parent
    return inner is outer


def _tokens(text: str) -> Iterator[_Token]:
    position, line = 0, 1
    while match := _TOKEN.match(text, position):
        end = match.end()
        if match["quoted"] is not None:
            yield _Token("id", match["quoted"].replace("\\\n", "").replace('\\"', '"'), line)
        elif match["word"]:
            yield _Token(match[0].lower() if match[0].lower() in _KEYWORDS else "id", match[0], line)
        elif match[0] == "<":
            end = _html_end(text, position)
            yield _Token("id", Html(text[position + 1 : end - 1]), line)
        elif match["sign"]:
            yield _Token(match[0], match[0], line)
        line += text.count("\n", position, end)
        position = end
    while True:
        yield _Token("end", "", line)


def _html_end(text: str, start: int) -> int:
    depth = 0
    for angle in _ANGLE.finditer(text, start):
        depth += 1 if angle[0] == "<" else -1
        if not depth:
            return angle.end()
    return len(text)
