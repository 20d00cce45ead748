"""A machine from a Mermaid state diagram or flowchart. A line that is not understood is an error."""

import html
import re
from collections.abc import Iterator

from docstrata.core import data
from docstrata.diagrams.formats.chart import Chart
from docstrata.diagrams.model import Reading, Transition

_MARKER = "[*]"
_STATE = r"(\[\*\]|[^\s:{}\"]+?)(?::::[\w-]+)?"
_ARROW = re.compile(rf"{_STATE}\s*-->\s*{_STATE}\s*(?::(.*))?")
_DECLARATION = re.compile(rf'state\s+(?:"([^"]*)"\s+as\s+)?{_STATE}\s*(?:<<\w+>>|\[\[\w+\]\])?\s*(\{{)?')
_DESCRIPTION = re.compile(r"([\w.]+)(?::::[\w-]+)?\s*(?::.*)?")
_DECORATION = re.compile(
    r"--$|(direction|classDef|class|style|linkStyle|click|note|hide|scale)\s|acc(Title|Descr)\s*[:{]"
)
_NODE = re.compile(r'\s*(\w+(?:[.-]\w+)*)(?:[\[({>]+("[^"]*"|[^\])}]*)[\])}]+)?(?::::[\w-]+)?\s*')
_LINK = re.compile(r"(?:--+>|==+>|-\.+->)\s*(?:\|([^|]*)\|)?|(?:--|==|-\.)(.+?)(?:--+>|==+>|\.+->)")


def read_mermaid(text: str, file: str) -> list[Reading]:
    chart = Chart(file)
    lines = _statements(text)
    first, header = next(lines, (1, ""))
    is_flowchart = header.startswith(("flowchart", "graph"))
    if not is_flowchart and not header.startswith("stateDiagram"):
        raise chart.fault(first, "Mermaid must start with `stateDiagram-v2` or `flowchart`")
    if header.partition(";")[2].strip():
        raise chart.fault(first, "each statement of Mermaid needs a line of its own")
    groups = [""]
    for line, statement in lines:
        if statement == ("end" if is_flowchart else "}") and len(groups) > 1:
            groups.pop()
        elif not (_read_flow if is_flowchart else _read_state)(statement, line, chart, groups):
            raise chart.fault(line, f"this line of Mermaid cannot be read: {statement[:60]}")
    if len(groups) > 1:
        raise chart.fault(chart.lines[groups[-1]], f"the state {groups[-1]} is never closed")
    return [chart.reading()]


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line with its number, without front matter, comments and notes of several lines."""
    start = data.body_start(text)
    closer = ""
    for number, line in enumerate(text[start:].split("\n"), text.count("\n", 0, start) + 1):
        statement = " ".join(line.partition("%%")[0].split()).removesuffix(";")
        if closer:
            closer = "" if statement.endswith(closer) else closer
        elif re.fullmatch(r"note (left|right) of [^:]*", statement):
            closer = "end note"
        elif re.fullmatch(r"accDescr ?\{[^}]*", statement):
            closer = "}"
        elif statement:
            yield number, statement


def _read_state(statement: str, line: int, chart: Chart, groups: list[str]) -> bool:
    if "-->" in statement and (arrow := _ARROW.fullmatch(statement)):
        source, target, event = arrow.groups("")
        for state in (source, target):
            if state != _MARKER:
                chart.add_state(state, line, groups[-1])
        if source == _MARKER and target != _MARKER:
            chart.add_initial(groups[-1], target)
        elif source != _MARKER and target == _MARKER:
            chart.final.append(source)
        elif source != _MARKER:
            chart.transitions.append(Transition(source, _text(event), target))
    elif declaration := _DECLARATION.fullmatch(statement):
        label, state, brace = declaration.groups("")
        chart.add_state(state, line, groups[-1])
        if label:
            chart.labels[state] = _text(re.split(r"<br ?/?>|\\n", label)[0])
        if brace:
            groups.append(state)
    elif description := _DESCRIPTION.fullmatch(statement):
        if not _DECORATION.match(statement):
            chart.add_state(description[1], line, groups[-1])
    else:
        return bool(_DECORATION.match(statement))
    return True


def _read_flow(statement: str, line: int, chart: Chart, groups: list[str]) -> bool:
    is_group = statement.startswith("subgraph ")
    position = len("subgraph ") if is_group else 0
    source = event = ""
    while node := _NODE.match(statement, position):
        link = _LINK.match(statement, node.end())
        if not link and node.end() < len(statement):
            break
        chart.add_state(node[1], line, groups[-1])
        if node[2]:
            chart.labels[node[1]] = _text(node[2])
        if source:
            chart.transitions.append(Transition(source, event, node[1]))
        if not link:
            groups += [node[1]] if is_group else []
            return True
        source, event, position = node[1], _text(link[1] or link[2] or ""), link.end()
    return bool(_DECORATION.match(statement))


def _text(label: str) -> str:
    words = re.sub(r"<br ?/?>|\\n", " ", label.strip().removeprefix('"').removesuffix('"'))
    entities = re.sub(r"#(\d+);|#(\w+);", lambda code: f"&#{code[1]};" if code[1] else f"&{code[2]};", words)
    return " ".join(html.unescape(entities).split())
