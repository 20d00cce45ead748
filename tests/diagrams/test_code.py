"""What `table` and `call` have in common: a wrong selection or damaged code gives a finding."""

import random
import re

import pytest

from docstrata.core.findings import Failure

from support.code_samples import ADD, CALLS, SET, TABLES, rows


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--table", "U", "--columns", SET), "the file has no table U"),
        (("--call", "put(source, target)"), "the file has no call of put"),
        (("--table", "T"), "--table needs columns"),
        (("--table", "T", "--columns", "source,evnt,target"), "'evnt', which is none of"),
        (("--call", "add(source, event)"), "--call lacks the target"),
        (("--call", "add"), "must look like"),
    ],
)
def test_a_wrong_selection_is_explained(options, cause, refusal):
    assert cause in refusal({"a.py": "T = {A: {go: B}}"}, *options).message


def test_damaged_code_gives_a_machine_or_a_finding(extract):
    chance = random.Random(19)
    samples = [(file, code, ADD) for file, code in CALLS.items()]
    samples += [
        (file, code, ("--table", name, "--columns", columns))
        for file, (name, columns, code) in TABLES.items()
    ]
    for number, (file, code, options) in enumerate(samples * 12):
        tokens = re.findall(r"\w+|\s+|.", code)
        for _ in range(chance.randint(1, 3)):
            tokens[chance.randrange(len(tokens))] = chance.choice(["", chance.choice(tokens)])
        # Each sample is a repository of its own, so that none is taken to change another's table.
        files = {f"{number}/{file}": "".join(tokens), f"{number}/.git": ""}
        try:
            assert rows(extract(files, *options))
        except Failure as failure:
            assert all(finding.file.endswith(file) and finding.line >= 1 for finding in failure.findings)
