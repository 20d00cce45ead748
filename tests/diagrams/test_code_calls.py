"""`call`: a machine is read from the calls that build it, with the sets of states that they name."""

import pytest

from support.code_samples import ADD, CALLS, WITH_EVENTS, rows


@pytest.mark.parametrize("file", CALLS)
def test_calls_are_read_in_source_order(file, extract):
    machines = extract({file: CALLS[file]}, *ADD)
    assert rows(machines) == WITH_EVENTS
    assert [event for _, event, _ in machines[0]["transitions"]] == ["start", "stop", "fail", "fail"]
    saved = ("\ufeff" + CALLS[file].replace("\n        ", "\r\n")).encode()
    assert extract({file: saved}, *ADD) == machines


def test_a_receiver_picks_one_machine_and_a_star_is_every_state(extract):
    code = "door.add(a, b, at='x').add('*', c, at='y')\nlamp.add(on, off, at='z')\n"
    assert rows(extract({"a.py": code}, "--call", "door.add(source, target, at=event)")) == {
        *("a x b", "a y c", "b y c", "c y c")
    }


@pytest.mark.parametrize(
    "files",
    [
        {
            "a.py": "from . import states as st\nadd(st.LIVE, st.Dead, 'fail')",
            "states.py": "LIVE = (Idle, Busy)\nDead = 3",
        },
        {"a.go": "package a\nvar _ = add(live, Dead, fail)", "b.go": "package a\nvar live = []S{Idle, Busy}"},
        {
            "a.go": 'package a\nimport "x.org/m/st"\nvar _ = add(st.Live, Dead, fail)',
            "st/st.go": "package st\nvar Live = []S{Idle, Busy}",
            "go.mod": "module x.org/m",
        },
        {
            "A.java": "class A {{ add(B.LIVE, Dead, fail); }}",
            "B.java": "class B { Set LIVE = Set.of(Idle, Busy); }",
        },
    ],
    ids=["python", "go", "go module", "java"],
)
def test_a_set_of_states_may_be_declared_in_a_neighbouring_file(files, extract):
    assert rows(extract(files, *ADD)) == {"Idle fail Dead", "Busy fail Dead"}


PYTHON_SET = {"lib/states.py": "LIVE = (Idle, Busy)", "other/states.py": "LIVE = (Wrong,)"}
SCRIPT_SET = {"lib/states.ts": "export const LIVE = [Idle, Busy]"}
JAVA_SET = {"org/lib/Sets.java": "class Sets { static Set<S> LIVE = Set.of(Idle, Busy); }"}
IMPORTS = [
    ("a.py", "from lib.states import (\n  X,  # one\n  LIVE as UP,\n)\nadd(UP, Dead, fail)", PYTHON_SET),
    ("a.py", "from ..lib import states as st\nadd(st.LIVE, Dead, fail)", PYTHON_SET),
    ("a.py", "import lib.states\nadd(lib.states.LIVE, Dead, fail)", PYTHON_SET),
    ("a.py", "from lib.states import *\nadd(LIVE, Dead, fail)", PYTHON_SET),
    (
        "a.py",
        "from lib import LIVE\nadd(LIVE, Dead, fail)",
        {"lib/__init__.py": "from .inner import LIVE", "lib/inner.py": "LIVE = {Idle, Busy}"},
    ),
    (
        "a.py",
        "from lib.s import S, fail, ALL_STATES\nadd(S.LIVE, S.Dead, fail)",
        {"lib/s.py": "class S:\n  Dead = 1\n  LIVE = [Idle, Busy]\nclass fail: pass"},
    ),
    ("a.ts", "import { LIVE as UP } from '../lib/states.js'; add(UP, Dead, fail)", SCRIPT_SET),
    ("a.tsx", "import * as St from '../lib/states'; add(St.LIVE, Dead, fail)", SCRIPT_SET),
    ("a.ts", "import { LIVE } from '@/lib'; add(LIVE, Dead, fail)", SCRIPT_SET),
    (
        "a.ts",
        "import { S } from '../lib/s'; add(S.LIVE, S.Dead, fail)",
        {"lib/s.ts": "export const S = {Dead: 'dead', LIVE: [Idle, Busy]}"},
    ),
    (
        "a.js",
        "const { LIVE } = require('../lib/s'); add(LIVE, Dead, fail)",
        {"lib/s.js": "exports.LIVE = [Idle, Busy]"},
    ),
    ("A.java", "import org.lib.Sets;\nclass A {{ add(Sets.LIVE, Dead, fail); }}", JAVA_SET),
    ("A.java", "import static org.lib.Sets.*;\nclass A {{ add(LIVE, Dead, fail); }}", JAVA_SET),
    ("a.kt", "import org.lib.Sets.LIVE\nval m = add(LIVE, Dead, fail)", JAVA_SET),
    (
        "a.kt",
        "import org.lib.LIVE\nval m = add(LIVE, Dead, fail)",
        {"org/lib/Any.kt": "val LIVE = setOf(Idle, Busy)"},
    ),
    (
        "a.rs",
        "use crate::{sets::{self, LIVE as UP}, S::*};\nfn f() { add(UP, Dead, fail); }",
        {"sets/mod.rs": "pub const LIVE: &[S] = &[Idle, Busy];"},
    ),
    (
        "a.cpp",
        '#include "lib/sets.h"\nvoid f() { add(LIVE, Dead, fail); }',
        {"include/lib/sets.h": "const std::set<S> LIVE{Idle, Busy};"},
    ),
    (
        "A.cs",
        "using Lib;\nclass A { A() { add(Sets.Live, Dead, fail); } }",
        {"Lib/Any.cs": "class Sets { public static S[] Live = [Idle, Busy]; }"},
    ),
]


@pytest.mark.parametrize(("file", "code", "others"), IMPORTS)
def test_a_set_is_followed_into_another_folder(file, code, others, extract):
    assert rows(extract({f"app/{file}": code, **others}, *ADD)) == {"Idle fail Dead", "Busy fail Dead"}


def test_a_plural_name_is_one_state_if_its_declaration_says_so_and_so_is_a_librarys_enum_member(extract):
    code = "from lib.s import SYNC_STATES\nfrom grpc import Channel\nadd(SYNC_STATES, Channel.IDLE, go)"
    files = {"app/a.py": code, "lib/s.py": "SYNC_STATES = 'sync'"}
    assert rows(extract(files, *ADD)) == {"SYNC_STATES go IDLE"}


@pytest.mark.parametrize(
    ("file", "code", "others"),
    [
        ("a.py", "from elsewhere import UP\nadd(UP, B, e)", {}),
        ("a.py", "from elsewhere import LIVE\nadd(LIVE, B, e)", PYTHON_SET),
        ("a.py", "from celery import states\nadd(states.READY, B, e)", {}),
        ("a.py", "from lib.s import UP\nadd(UP, B, e)", {"lib/s.py": "UP = pick()"}),
        (
            "a.py",
            "class A(Base):\n  def f(self): add(self.UP, B, e)",
            {"b/b.py": "class Base:\n  UP = [A, C]"},
        ),
        ("a.js", "import S from '../s'\nadd(S.UP, B, e)", {"s.js": "export default {UP: [A, C]}"}),
        ("a.ts", "import { S } from '@/lib/s'\nadd(S.UP, B, e)", {"lib/s.ts": "export const S = build()"}),
        ("a.cc", '#include "all.h"\nvoid f() { add(UP, B, e); }', {"b/b.h": "S UP[] = {A, C};"}),
    ],
)
def test_an_import_that_may_be_a_set_and_cannot_be_followed_is_an_error(file, code, others, refusal):
    finding = refusal({f"app/{file}": code, **others}, *ADD)
    assert (finding.file, finding.line) == (f"app/{file}", 2)
    assert "`command`" in finding.mend


@pytest.mark.parametrize(
    ("file", "second_line", "cause"),
    [
        ("a.py", "for s in all: add(s, B, e)", "in a loop"),
        ("a.py", "[add(A, B, e) for e in all]", "in a loop"),
        ("a.py", "add(A, pick(), e)", "`pick()` is computed"),
        ("a.py", "add(A, B, f'to_{x}')", "computed"),
        ("a.py", "add(A, B if x else C, e)", "computed"),
        ("a.py", "add(*row)", "not written here"),
        ("a.py", "add(far.LIVE_STATES, B, e)", "members of `far.LIVE_STATES`"),
        ("a.py", "add(A, B)", "no argument for the event"),
        ("a.py", "add(A, None, e)", "not a name"),
        ("a.py", "def wire(to): add(A, to, e)", "`to` is a variable"),
        ("a.py", "def wire(row): add(A, row.to, e)", "`row` is a variable"),
        ("a.py", "TO = os.getenv('X'); add(A, TO, e)", "`TO` is computed"),
        ("a.py", "ALL = [A] + more; add(ALL, B, e)", "`ALL` is computed"),
        ("a.py", "ALL = [A]; ALL.append(C); add(ALL, B, e)", "`ALL` is changed"),
        ("a.py", "short = m.add; short(B, C, e)", "under another name"),
        ("a.ts", "all.forEach(s => m.add(s, B, e))", "`s` is a variable"),
        ("a.ts", "let s = A; s = next(); add(s, B, e)", "`s` is a variable"),
        ("a.ts", "add(A, B B, e)", "not valid TypeScript"),
        ("a.kts", "all.forEach { add(it, B, e) }", "`it` is a variable"),
        ("a.kts", 'add(A, B, "to$x")', "computed"),
        ("a.c", "#define BOTH(a, b) add(a, b, e); add(b, a, e)", "macro"),
        ("a.cpp", "void g() { for (auto& s : all) add(s, B, e); }", "in a loop"),
        ("a.rs", "fn g() { wire! { add(B, C, e) } }", "in a macro"),
        ("a.go", "func g(s S) { add(s, B, e) }", "`s` is a variable"),
        ("a.go", "func g() { add(Pick(), B, e) }", "computed"),
        ("a.cs", "foreach (var s in all) add(s, B, e);", "in a loop"),
        ("A.java", "add(EnumSet.allOf(S.class), B, e);", "computed"),
    ],
)
def test_a_call_that_cannot_be_read_is_an_error_that_points_to_command(file, second_line, cause, refusal):
    wrapped = {"c": "void f() {{ {} }}", "rs": "fn f() {{ {} }}", "go": "package a; func f() {{ {} }}"}
    first = wrapped.get(file.partition(".")[2].removesuffix("pp"), "{}").format("add(A, B, e);")
    finding = refusal({file: f"{first}\n{second_line}\n"}, *ADD)
    assert (finding.file, finding.line) == (file, 2)
    assert cause in finding.message and "`command`" in finding.mend
