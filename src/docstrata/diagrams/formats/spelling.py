"""Catches a state that is typed in two ways."""

from collections.abc import Collection, Iterable

from docstrata.core.findings import Failure, Finding


def refuse_case_twins(places: Iterable[tuple[str, int]], file: str, distinct: Collection[str] = ()) -> None:
    """Fail if two states differ only in letter case, unless both are declared among the `distinct` ones.

    `places` has each use of a state with its line.
    """
    first_uses: dict[str, tuple[str, int]] = {}
    for state, line in sorted(places, key=lambda place: place[1]):
        twin, twin_line = first_uses.setdefault(state.casefold(), (state, line))
        if twin != state and not (twin in distinct and state in distinct):
            cause = f"the state {state} differs only in letter case from {twin} in line {twin_line}"
            mend = (
                "spell them alike; if they are two states, list both under `states` in a YAML or JSON table"
            )
            raise Failure(Finding(file, line, cause, rule="table", mend=mend))
