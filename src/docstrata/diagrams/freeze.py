"""The tables that `version add` stores for a new release."""

from docstrata.core.edits import Change
from docstrata.core.settings import Settings
from docstrata.diagrams.definitions import read_definitions
from docstrata.diagrams.store import stored, table_change


def freeze_tables(settings: Settings, name: str) -> list[Change]:
    """Return the changes that copy the unreleased version's tables to the new release `name`.

    Code in the project's own work tree is read afresh, since a stale table would stay wrong for good.
    """
    changes = []
    for definition in read_definitions(settings).values():
        if definition.origin_for(name, unreleased=False):
            from docstrata.diagrams.sync import read_own_code

            machine = read_own_code(settings, definition) or stored(settings, definition, settings.unreleased)
            if machine:
                changes.append(table_change(settings, definition.name, name, machine))
    return changes
