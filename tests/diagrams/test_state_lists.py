import pytest

from docstrata.diagrams.model import Machine, Transition
from docstrata.diagrams.state_lists import mismatches, outline, owners

ROWS = [("New", "run", "InProgress"), ("InProgress", "end", "Done"), ("InProgress", "fail", "Failed")]
JOB = Machine("job", "New", tuple(Transition(*row) for row in ROWS))
EVER = {"job": [*JOB.states, "Paused"], "task": ["New", "Done", "Bound"]}


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("- New: x\n- in progress (busy)\n- `DONE` or `FAILED`\n\n![](job)", []),
        (
            "---\ntitle: é\n---\n1. New – x\n2. Done\n3. **Paused** for now\n\n![](job)",
            [(4, "Failed"), (4, "InProgress"), (6, "Paused")],
        ),
        (
            "| State | x |\n|---|---|\n| New | Failed |\n| In_Progress | x |\n| Done | x |\n\n<img src='job'>",
            [(1, "Failed")],
        ),
        ("![](job)\n\nLive:\n\n- New\n- InProgress\n\nOver:\n\n- Done\n- Failed", []),
        ("![](job)\n\nA job ends as:\n\n- Done\n- Failed", []),
        ("![](job)\n\n- New jobs wait\n- Done jobs go\n- Logs stay\n- Quotas apply", []),
        ("![](job)\n\n```\n- New\n- Done\n```", []),
        ("# Job\n![](job)\n\n# Task\n\n- New\n- Done\n\n![](task)", []),
    ],
)
def test_a_list_is_held_against_the_machine_that_it_is_about(page, expected):
    found = outline(page)
    shown = {name: (line, section) for name, line, section in found.images}
    lists = [listing for name, listing in owners(found, shown, EVER) if name == "job"]
    assert "job" in shown
    assert [
        (each.line, each.state) for each in (mismatches(lists, JOB, EVER["job"]) if lists else ())
    ] == expected
