"""A machine from a DOT graph, by the conventions that state-machine libraries draw with."""

import html
import re

from docstrata.diagrams.formats.chart import Chart
from docstrata.diagrams.formats.dot_syntax import Attributes, Cluster, Edge, Graph, Html, parse_dot
from docstrata.diagrams.model import Reading, Transition

_CAPTION_SHAPES = ("none", "plain", "plaintext", "note")


def read_dot(text: str, file: str) -> list[Reading]:
    return [_reading(graph, file) for graph in parse_dot(text, file)]


def _reading(graph: Graph, file: str) -> Reading:
    chart = Chart(file)
    groups = _groups(graph)
    markers = {name for name, node in graph.nodes.items() if _is_marker(node.attributes)} - {*groups.values()}
    edges = _directed(graph.edges, groups)
    entered, left = {edge.head for edge in edges}, {edge.tail for edge in edges}

    def group_around(cluster: Cluster | None) -> str:
        while cluster and cluster.id not in groups:
            cluster = cluster.parent
        return groups[cluster.id] if cluster else ""

    for id, group in groups.items():
        cluster = graph.clusters[id]
        chart.add_state(group, cluster.line, group_around(cluster.parent))
        chart.labels[group] = _title(cluster.attributes) or re.sub(r"(?i)^cluster_?", "", id)
    for name, node in graph.nodes.items():
        is_caption = node.attributes.get("shape") in _CAPTION_SHAPES and name not in entered | left
        if name not in markers and not is_caption:
            chart.add_state(name, node.line, group_around(node.cluster))
            if not _is_marker(node.attributes):
                chart.labels[name] = _title(node.attributes)
            if _is_final(node.attributes):
                chart.final.append(name)
    for edge in edges:
        if edge.tail in markers and edge.tail not in entered and edge.head not in markers:
            chart.add_initial(group_around(graph.nodes[edge.tail].cluster), edge.head)
        elif edge.head in markers and edge.head not in left and edge.tail not in markers:
            chart.final.append(edge.tail)
        elif edge.tail not in markers:
            # A point that arrows both enter and leave only joins them.
            onward = [each for each in edges if each.tail == edge.head] if edge.head in markers else [edge]
            for last in onward:
                if last.head in markers:
                    raise chart.fault(graph.nodes[last.head].line, "an arrow leads from one point to another")
                events = _events(edge.attributes) or _events(last.attributes) or [""]
                chart.transitions += [Transition(edge.tail, event, last.head) for event in events]
    return chart.reading(graph.name)


def _groups(graph: Graph) -> dict[str, str]:
    """Return the state that each cluster stands for. `cluster_A` is the node `A`, if there is one."""
    names = {id: re.sub(r"(?i)^cluster_?", "", id) for id in graph.clusters}
    filled = set()
    for name, node in graph.nodes.items():
        cluster = None if _is_marker(node.attributes) else node.cluster
        while cluster:
            if names[cluster.id] != name:
                filled.add(cluster.id)
            cluster = cluster.parent
    groups = {}
    for id, cluster in graph.clusters.items():
        own = [name for name in (names[id], _title(cluster.attributes)) if name in graph.nodes]
        if id in filled:
            groups[id] = own[0] if own else id
    return groups


def _directed(edges: list[Edge], groups: dict[str, str]) -> list[Edge]:
    """Return the visible edges as their arrows point, with their ends at clusters where they are drawn so."""
    directed = []
    for tail, head, attributes in edges:
        tail = groups.get(attributes.get("ltail", ""), tail)
        head = groups.get(attributes.get("lhead", ""), head)
        if "invis" in attributes.get("style", ""):
            continue
        if attributes.get("dir") != "back":
            directed.append(Edge(tail, head, attributes))
        if attributes.get("dir") in ("back", "both"):
            directed.append(Edge(head, tail, attributes))
    return directed


def _is_marker(node: Attributes) -> bool:
    """Tell whether a node is a dot or a blank, which marks a start or an end and is no state."""
    is_blank = "label" in node and not _lines(node["label"])
    return is_blank or node.get("shape") == "point" or "invis" in node.get("style", "")


def _is_final(node: Attributes) -> bool:
    return node.get("shape", "").startswith("double") or node.get("peripheries") == "2"


def _title(attributes: Attributes) -> str:
    """Return the first line of a label. The others describe the state."""
    label = attributes.get("label", "")
    if attributes.get("shape", "").lower().endswith("record") and not isinstance(label, Html):
        label = label.strip("{ ").partition("|")[0].rstrip("} ")
    return "" if "\\N" in label else "".join(_lines(label)[:1])


def _events(edge: Attributes) -> list[str]:
    """Return an event for each line of an edge's label. A guard or an action goes with the line before it."""
    events: list[str] = []
    for line in _lines(edge.get("label") or edge.get("xlabel", "")):
        if events and line.startswith(("[", "/", "(")):
            events[-1] += f" {line}"
        else:
            events.append(line)
    return events


def _lines(label: str) -> list[str]:
    if isinstance(label, Html):
        pieces = re.split(r"(?i)<br[^<>]*>|</tr>", label)
        lines = [html.unescape(re.sub(r"<[^<>]*>", "", piece)) for piece in pieces]
    else:
        text = re.sub(r"\\(.)", lambda escape: "\n" if escape[1] in "nlr" else escape[1], label)
        lines = text.split("\n")
    return [" ".join(line.split()) for line in lines if line.strip()]
