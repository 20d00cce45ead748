"""The content of `_history/upgrade.json`, from which the browser compares any two versions."""

from collections.abc import Sequence

from docstrata.core.settings import Settings
from docstrata.history.sections.timeline import Timeline
from docstrata.history.sections.upgrade import is_listed


def upgrade_content(timeline: Timeline) -> dict[str, object]:
    """List each distinct copy of a page and each distinct part once. Pages that never change are left out."""
    everywhere = 0, len(timeline.names) - 1
    parts: dict[tuple[object, ...], int] = {}
    marks: dict[int, dict[object, int]] = {}
    copies: dict[int, list[object]] = {}
    kin: dict[int, list[int | None]] = {}

    def mark(life: int, content: object) -> int:
        """Number the distinct contents of one life. Unlike a digest, this seldom changes with an edit."""
        known = marks.setdefault(life, {})
        return known.setdefault(content, len(known))

    for number, copy in enumerate(timeline.copies):
        if (copy.first, copy.last) == everywhere:
            continue
        page, top = copy.page, copy.parts[0].life
        numbers = []
        for part in copy.parts:
            life = timeline.lives[part.life]
            if life.source is not None or life.heir is not None:
                kin[part.life] = [life.source, life.heir]
            if is_listed(part, life) and not page.unlisted:
                content = None if part.is_entry else mark(part.life, (part.title, part.digest))
                row = part.life, part.owner, part.anchor, part.title, part.context, content
                numbers.append(parts.setdefault(row, len(parts)))
        copies[number] = (
            [top] if page.unlisted else [top, page.url, page.title, mark(top, page.digest), numbers]
        )
    places = {number: place for place, number in enumerate(copies)}
    pages = [[places[number] for number in numbers if number in places] for numbers in timeline.pages]
    return {"pages": pages, "copies": list(copies.values()), "parts": list(parts), "kin": kin}


def machine_facts(settings: Settings, names: Sequence[str]) -> list[dict[str, object]]:
    """List each state machine's states and transitions, each with the positions in `names` that have it."""
    if not settings.has_diagrams:
        return []
    from docstrata.diagrams.definitions import read_definitions
    from docstrata.diagrams.store import stored

    machines: list[dict[str, object]] = []
    for definition in read_definitions(settings).values():
        having: dict[tuple[str, str], list[int]] = {}
        for position, name in enumerate(names):
            machine = stored(settings, definition, name)
            if not machine:
                continue
            facts = [("initial", machine.initial)] if machine.initial else []
            facts += [("state", state) for state in machine.states]
            facts += [("final", state) for state in machine.final]
            facts += [("nested", f"{group} › {state}") for state, group in machine.parents.items()]
            facts += [("initial", f"{g.name} › {state}") for g in machine.groups for state in g.initial]
            for source, event, target in machine.transitions:
                facts.append(("transition", f"{source} → {target}" + (f" ({event})" if event else "")))
            for fact in facts:
                having.setdefault(fact, []).append(position)
        machines.append({"title": definition.title, "facts": [[*fact, at] for fact, at in having.items()]})
    return machines
