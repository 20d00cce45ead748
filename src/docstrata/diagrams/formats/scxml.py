"""A machine from SCXML, the W3C's format for state charts."""

from dataclasses import dataclass, field
from xml.parsers import expat

from docstrata.core import limits
from docstrata.diagrams.formats.chart import Chart
from docstrata.diagrams.model import Reading, Transition

_STATES = ("state", "parallel", "final")


@dataclass
class _Element:
    tag: str
    attributes: dict[str, str]
    line: int
    children: list["_Element"] = field(default_factory=list)

    def words(self, attribute: str) -> list[str]:
        return self.attributes.get(attribute, "").split()

    def all(self, *tags: str) -> list["_Element"]:
        return [child for child in self.children if child.tag in tags]


def read_scxml(text: str, file: str) -> list[Reading]:
    chart = Chart(file)
    root = _parse(text, chart)
    if root.tag != "scxml":
        raise chart.fault(root.line, f"this is not SCXML: it starts with <{root.tag}>")
    owners: list[tuple[str, _Element]] = [("", root)]
    # The state that each id leads to. A history returns to the state that has it.
    states: dict[str, str] = {}
    for owner, element in owners:
        for child in element.all(*_STATES, "history", "include"):
            id = child.attributes.get("id", "")
            if child.tag == "include" or "src" in child.attributes:
                raise chart.fault(child.line, "states from another file are not read")
            if not id or id in states:
                raise chart.fault(child.line, f"this <{child.tag}> needs an id of its own")
            states[id] = owner if child.tag == "history" else id
            if child.tag != "history":
                chart.add_state(id, child.line, owner)
                owners.append((id, child))

    def targets(element: _Element, attribute: str) -> list[str]:
        for id in element.words(attribute):
            if not states.get(id):
                raise chart.fault(element.line, f"there is no state {id}")
        return [states[id] for id in element.words(attribute)]

    for owner, element in owners:
        children = [child.attributes["id"] for child in element.all(*_STATES)]
        entered = targets(element, "initial")
        for initial in element.all("initial"):
            entered += [state for each in initial.all("transition") for state in targets(each, "target")]
        entered = [state for state in entered if state != owner]
        chart.initial[owner] = children if element.tag == "parallel" else entered or children[:1]
        if element.tag == "final":
            chart.final.append(owner)
        for transition in element.all("transition"):
            if not owner:
                raise chart.fault(transition.line, "a transition must be within a state")
            # With no target, the transition is internal: the state stays.
            for target in targets(transition, "target") or [owner]:
                chart.transitions += [Transition(owner, e, target) for e in transition.words("event") or [""]]
    return [chart.reading(root.attributes.get("name", ""))]


def _parse(text: str, chart: Chart) -> _Element:
    parser = expat.ParserCreate()
    open_elements = [_Element("", {}, 1)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        element = _Element(tag.rpartition(":")[2], attributes, parser.CurrentLineNumber)
        if len(open_elements) > limits.NESTING:
            raise chart.fault(element.line, limits.TOO_DEEP, "limit")
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def refuse_entity(*_: object) -> None:
        raise chart.fault(parser.CurrentLineNumber, "entities of the file's own are not read")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: open_elements.pop()
    parser.EntityDeclHandler = refuse_entity
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise chart.fault(error.lineno, f"broken XML: {expat.ErrorString(error.code)}") from None
    return open_elements[0].children[0]
