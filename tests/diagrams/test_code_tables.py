"""`table` and `columns`: a machine is read from a literal in the code, whole or not at all."""

import pytest

from support.code_samples import MAP, TABLES, WITH_EVENTS, WITHOUT_EVENTS, rows


@pytest.mark.parametrize("file", TABLES)
def test_a_table_is_read(file, extract):
    table, columns, code = TABLES[file]
    found = rows(extract({file: code}, "--table", table, "--columns", columns))
    assert found == (WITH_EVENTS if "event" in columns else WITHOUT_EVENTS)


def test_a_tuple_as_a_key_is_one_event_and_a_state_may_have_no_transitions(extract):
    [machine] = extract({"a.py": "T = {A: {(Request, CLIENT): B, go: (A, B)}, Lone: {}}"}, *MAP)
    assert machine["transitions"] == [["A", "Request, CLIENT", "B"], ["A", "go", "A"], ["A", "go", "B"]]
    assert machine["states"] == ["A", "B", "Lone"]


@pytest.mark.parametrize(
    ("file", "code", "expected"),
    [
        ("a.py", "T = {START: [NEXT], NEXT: [END], END: []}", "START NEXT, NEXT END"),
        ("a.py", "T = {'from': ['to'], 'to': ['end']}", "from to, to end"),
        ("a.py", "class S(Choices):\n A = 'a', _('A')\n B = (2, 'b')\nT = {S.A: S.B}", "A B"),
        ("a.py", "X = [(A, B), (B, C)]\nT = [X, [(C, D), (D, E)]]", "A B, B C, C D, D E"),
        ("a.ts", "const T = {open: [S.IN_USE], 'in-use': [S.OPEN]}", "OPEN IN_USE, IN_USE OPEN"),
        ("a.ts", "enum S {A = 'x'}; const U = {B: 'y'}; const T = {x: [U.B], y: [S.A]}", "A B, B A"),
    ],
)
def test_states_are_not_mistaken_for_fields_sets_or_one_another(file, code, expected, extract):
    found = rows(extract({file: code}, "--table", "T", "--columns", "source,target"))
    assert found == {row.replace(" ", "  ") for row in expected.split(", ")}


@pytest.mark.parametrize(
    ("file", "code", "cause"),
    [
        ("a.py", "T = {A: {go: B},\n B: {go: pick()}}", "computed"),
        ("a.py", "T = {A: {go: B},\n B: {go: None}}", "not a name"),
        ("a.py", "T = {A: {go: B},\n **more}", "not written here"),
        ("a.py", "T = {A: {go: B},\n B: {e: A for e in all}}", "computed"),
        ("a.py", "T = [(A, go, B),\n other]", "has no parts"),
        ("a.py", "T = [(A, go, B),\n (A, go, B, guard)]", "4 parts"),
        ("a.py", "T = {A: [(go, B),\n other]}", "has no parts"),
        ("a.py", "x = 1\nT = Reversed([(A, go, B), (B, go, C), (C, go, A)])", "computed"),
        ("a.py", "T = {A: {go: B}}\nT[B] = {}", "changed"),
        ("a.py", "T = {A: {go: B}}\nT = other", "changed"),
        ("a.py", "T = {A: {go: B}}\ndef f(): T[A].update(x)", "changed"),
        ("a.py", "T = {A: {go: B}}\ndef f(): u = T.get(A); del u[go]", "changed"),
        ("a.py", "T = {A: {go: B}}\nfor row in T.values(): row[fail] = C", "changed"),
        ("a.py", "T = [(A, go, B)]\nu = T; u += more", "changed"),
        ("a.py", "def f(rows):\n rows.append(x)\nT = [(A, go, B)]\nf(T)", "changed"),
        ("a.py", "class A:\n T = [(A, go, B)]\nclass B:\n T = []", "name A.T or B.T"),
        ("a.js", "const T = {A: {go: 'B'}};\nObject.assign(T, more)", "changed"),
        ("a.js", "const T = {A: {go: 'B'}};\nconst c = {rows: T}; c.rows.A.x = 'C'", "changed"),
        ("a.go", "package a; var T = M{A: {x: B}}\nfunc init() { u := T; delete(u[A], x) }", "changed"),
        ("A.java", "class A { Map T = new HashMap<>();\n{ T.put(A, B); } }", "changed"),
        ("a.c", "int T[][3] = {{A, go, B},\n#ifdef X\n{B, go, A},\n#endif\n};", "not plain C"),
    ],
)
def test_a_table_that_cannot_be_read_whole_is_an_error_at_its_line(file, code, cause, refusal):
    finding = refusal({file: code}, *MAP)
    assert (finding.file, finding.line) == (file, 2)
    assert cause in finding.message


def test_a_table_that_another_file_of_the_package_changes_is_an_error(refusal):
    files = {"a.go": "package a\nvar T = M{A: {x: B}}\n", "b.go": "package a\n\nfunc init() { T[B] = nil }\n"}
    finding = refusal(files, *MAP)
    assert (finding.file, finding.line) == ("b.go", 3)


PYTHON_TABLE = {"job/a.py": "T = {A: {go: B}}"}
SCRIPT_TABLE = {"job/a.js": "export const T = {A: {go: 'B'}}"}
GO_TABLE = {"job/a.go": "package job\nvar T = M{A: {x: B}}", "job/go.mod": "module x.org/job"}


@pytest.mark.parametrize(
    ("table", "file", "code"),
    [
        (PYTHON_TABLE, "b.py", "from job.a import T as U\nU[B] = {}"),
        (PYTHON_TABLE, "b.py", "import job.a\njob.a.T[A].clear()"),
        (PYTHON_TABLE, "b.py", "from job import T\ndel T[A]"),
        (PYTHON_TABLE, "b.py", "from ..job.a import *\nT.update(more)"),
        (
            {"job/a.py": "from plugin.b import extend\nT = {A: {go: B}}\nextend(T)"},
            "b.py",
            "def extend(rows):\n  rows[B] = {}",
        ),
        (SCRIPT_TABLE, "b.ts", "import { T } from '../job/a'\nT.A.stop = 'C'"),
        (SCRIPT_TABLE, "b.js", "const a = require('../job/a')\ndelete a.T.A"),
        (
            {"job/A.java": "class A { static Map T = Map.of(A, Map.of(go, B)); }"},
            "B.java",
            "import job.A;\nclass B {{ A.T.put(B, x); }}",
        ),
        ({"job/a.c": "int T[][3] = {{A, go, B}};"}, "b.c", "extern int T[][3];\nvoid f() { T[0][2] = C; }"),
        (GO_TABLE, "b.go", 'package b; import "x.org/job"\nfunc init() { job.T[B] = nil }'),
        (GO_TABLE, "b.go", 'package b; import . "x.org/job"\nfunc init() { T[B] = nil }'),
        (
            GO_TABLE,
            "b.go",
            'package b; import "x.org/job"; var m = M{rows: job.T}; func (m M) Rows() R { return m.rows }\n'
            "func f() { all()[B] = nil }; func all() R { return m.Rows() }",
        ),
    ],
)
def test_a_table_that_is_changed_from_another_folder_is_an_error(table, file, code, refusal):
    finding = refusal({**table, f"plugin/{file}": code}, *MAP)
    assert (finding.file, finding.line) == (f"plugin/{file}", 2)
    assert "is changed here" in finding.message


def test_reading_a_table_or_changing_its_namesake_elsewhere_is_no_change(extract):
    others = {
        "b/reads.py": "from job.a import T\nnext = T[A][go]",
        "b/own.py": "import job.a\nT = {}\nT[B] = 1",
        "b/namesake.py": "import job.a\nfrom b.own import T\nT[C] = 1",
        "tests/helper.py": "from job.a import T\nT.clear()",
    }
    assert rows(extract(PYTHON_TABLE | others, *MAP)) == {"A go B"}


def test_tables_that_multiply_or_nest_without_end_are_refused(refusal):
    doubling = "".join(f"S{n + 1} = [S{n}, S{n}]\n" for n in range(40))
    assert "limit" in refusal({"a.py": f"{doubling}T = [(S40, go, B)]"}, *MAP).message
    assert "too deeply" in refusal({"b.js": f"const T = {'[' * 3000}{']' * 3000}"}, *MAP).message
