"""Each sample is also run, and the real library's view of it is what extraction must give."""

import importlib
import sys
import textwrap

import pytest

TRANSITIONS = {
    "class attributes and calls in __init__": """
        from transitions import Machine
        class Hero:
            states = ["asleep", "awake", "hungry", "gone"]
            def __init__(self, name):
                self.name = name
                self.machine = Machine(model=self, states=Hero.states, initial="asleep")
                self.machine.add_transition(trigger="wake", source="asleep", dest="awake", after="yawn")
                self.machine.add_transition("work", ["awake", "hungry"], "hungry", conditions=["tired"])
                self.machine.add_transition("nap", "*", "asleep")
                self.machine.add_transition("blink", ["awake", "asleep"], "=")
                self.machine.add_transition("think", "awake", None)
                self.machine.add_states(["late"])
        def real(): return Hero("x").machine
    """,
    "lists, dicts and State": """
        import transitions as t
        from transitions import State
        states = [State("solid", on_exit=["x"]), "liquid", {"name": "gas", "final": True}]
        rows = [["melt", "solid", "liquid"], {"trigger": "boil", "source": "liquid", "dest": "gas"}]
        rows.append(dict(trigger="sublimate", source="solid", dest="gas"))
        rows += [[f"reset_{name}", name, "solid"] for name in ("liquid", "gas") if name != "gas"]
        machine = t.Machine(None, states, "solid", rows)
    """,
    "enums": """
        import enum
        from transitions.extensions import LockedMachine as Base
        class Light(enum.Enum):
            RED = 0
            AMBER = enum.auto()
            GREEN = enum.auto()
            STOP = 0
        class Go(str, enum.Enum):
            ON = "proceed"
        rows = [[Go.ON.value, Light.STOP, Light.GREEN], ["halt", [l for l in Light if l is not Light.RED], Light.RED]]
        machine = Base(states=Light, transitions=rows, initial=Light.RED)
    """,
    "a subclass": """
        from transitions import Machine
        class Door(Machine):
            def __init__(self, **options):
                super().__init__(states=["shut", "open"], initial="shut", **options)
                self._wire()
            def _wire(self):
                for event, (source, target) in {"push": ("shut", "open"), "pull": ("open", "shut")}.items():
                    self.add_transition(event, source, target)
        def real(): return Door()
    """,
    "the older way to subclass": """
        from transitions import *
        class Door(Machine):
            def __init__(self):
                Machine.__init__(self, states=["shut", "open"], initial="shut")
                self.add_transition("push", "shut", "open")
        def real(): return Door()
    """,
    "ordered transitions": """
        from transitions import Machine
        machine = Machine(states=list("abcd"), initial="b", ordered_transitions=True)
        machine.add_ordered_transitions(["d", "a", "c"], trigger="skip", loop=False)
        machine.add_ordered_transitions(trigger="turn", loop_includes_initial=False)
        machine.remove_transition("next_state", source="c")
    """,
    "a factory with shared settings and no initial state": """
        from transitions import Machine
        def rows(prefix):
            return [{"trigger": "%s_%d" % (prefix, n), "source": "initial", "dest": "s{}".format(n)} for n in range(2)]
        def build(model=None):
            if model == "never":
                return None
            settings = {"states": ["s0", "s1"], "transitions": rows("go")}
            return Machine(model, **settings)
        def real(): return build()
    """,
    "a base class that leaves the table to its subclass": """
        from transitions import Machine
        class Base:
            def __init__(self):
                self.machine = Machine(self, states=self.STATES, transitions=self.ROWS, initial=self.STATES[0])
        class Job(Base):
            STATES = "new done".split()
            ROWS = [["finish", *STATES]]
        def real(): return Job().machine
    """,
    "a base class from another module": """
        from shop.base import Flow
        class Sale(Flow):
            def __init__(self):
                Flow.__init__(self, [["pay", "new", "paid"]])
        def real(): return Sale()
    """,
    "tables from other modules": """
        from transitions import Machine
        from shop.tables import ROWS
        from shop import names
        import shop.names
        machine = Machine(states=names.ALL, transitions=ROWS, initial=shop.names.NEW)
    """,
}
SHOP = {
    "shop/__init__.py": "",
    "shop/base.py": """
        from transitions import Machine
        class Flow(Machine):
            def __init__(self, rows):
                super().__init__(states=["new", "paid"], transitions=rows, initial="new")
    """,
    "shop/names.py": "NEW, PAID = 'new', 'paid'\nALL = [NEW, PAID]\n",
    "shop/tables.py": "from . import names\nfrom .names import *\nROWS = [['pay', NEW, names.PAID]]\n",
}
CHARTS = {
    "to, from_ and |": """
        from statemachine import State, StateMachine
        class Order(StateMachine):
            "An order."
            waiting = State("Waiting for payment", initial=True)
            paid = State(value=2)
            shipped = State(final=True)
            cancelled: State = State(final=True)
            add = waiting.to.itself()
            pay = waiting.to(paid, cond="enough") | waiting.to(waiting, unless="enough")
            ship = shipped.from_(paid)
            cancel = cancelled.from_.any()
            paid.to(waiting, event="refund undo")
            def enough(self): return True
            @ship.after
            def notify(self): pass
    """,
    "events, decorators and no event": """
        import statemachine as sm
        class Order(sm.StateChart):
            a = sm.State()
            b = sm.State()
            c = sm.State(final=True)
            go = sm.Event(a.to(b, c), name="Go on")
            back = sm.Event()
            b.to(a, event=back)
            error_execution = b.to(c)
            b.to(c, cond="ready")
            @a.to(a)
            def tick(self): pass
            def ready(self): return False
    """,
    "states from an enum, and inheritance": """
        from enum import Enum
        from statemachine import StateMachine
        from statemachine.states import States
        class Status(Enum):
            draft = 1
            live = 2
            closed = 3
        class Base(StateMachine):
            def log(self): pass
        class Order(Base):
            states = States.from_enum(Status, initial=Status.draft, final=Status.closed)
            publish = states.draft.to(states.live)
            close = states.closed.from_(states.draft, states.live)
    """,
}


@pytest.fixture
def load(project, monkeypatch):
    monkeypatch.syspath_prepend(project.root)
    yield lambda: importlib.import_module("sample")
    for name in [name for name in sys.modules if name.split(".")[0] in ("sample", "shop")]:
        del sys.modules[name]


def rows_of(machine):
    return {tuple(row) for row in machine["transitions"]}


def states_of(machine):
    return set(machine.get("states") or [state for row in machine["transitions"] for state in row[::2]])


@pytest.mark.parametrize("case", TRANSITIONS)
def test_transitions_sees_the_same_machine(case, extract, load):
    [machine] = extract({"sample.py": TRANSITIONS[case], **SHOP})
    module = load()
    real = module.real() if hasattr(module, "real") else module.machine
    assert rows_of(machine) == {
        (each.source, name, each.dest or each.source)
        for name, event in real.events.items()
        for group in event.transitions.values()
        for each in group
        if not name.startswith("to_")
    }
    assert machine["initial"] == real.initial
    assert states_of(machine) == set(real.states)
    assert set(machine.get("final", ())) == {name for name, state in real.states.items() if state.final}


@pytest.mark.parametrize("case", CHARTS)
def test_python_statemachine_sees_the_same_machine(case, extract, load):
    [machine] = extract({"sample.py": CHARTS[case]})
    real = load().Order
    assert rows_of(machine) == {
        (state.id, str(event), each.target.id)
        for state in real.states
        for each in state.transitions
        for event in list(each.events) or [""]
    }
    assert (machine["name"], machine["initial"]) == ("Order", real.initial_state.id)
    assert set(machine["final"]) == {state.id for state in real.final_states}


def test_several_machines_are_named_and_nothing_is_run(extract, project):
    machines = extract(
        {
            "sample.py": """
                from transitions import Machine
                open("ran", "w")
                lamp = Machine(transitions=[["flip", "on", "off"]], initial="on")
                class Car:
                    def __init__(self):
                        self.door = Machine(transitions=[["push", "shut", "open"]], initial="shut")
                        self.gear = Machine(transitions=[["up", "1", "2"]], initial="1")
                if __name__ == "__main__":
                    Car(), Car()
            """
        }
    )
    assert [machine["name"] for machine in machines] == ["lamp", "Car.door", "Car.gear"]
    assert not (project.root / "ran").exists()


START = "import os\nfrom transitions import Machine\nrows = [['go', 'a', 'b']]\n"
MAKE = "m = Machine(transitions=rows, initial='a')\n"
CHART = "from statemachine import *\nimport os\nclass M(StateChart):\n  a = State()\n  b = State()\n  go = a.to(b)\n"


@pytest.mark.parametrize(
    ("code", "line", "cause"),
    [
        (START + "rows.append(['x', 'a', os.environ['TO']])\n" + MAKE, 5, "os.environ"),
        (START + "if os.getenv('X'):\n  rows.append(['x', 'a', 'c'])\n" + MAKE, 4, "os.getenv"),
        (
            START + "def more():\n  rows.append(['x', 'a', 'c'])\nif os.name == 'nt':\n  more()\n" + MAKE,
            6,
            "os.name",
        ),
        (START + "os.fill(rows)\n" + MAKE, 4, "os.fill"),
        (START + "for row in os.rows():\n  rows += [row]\n" + MAKE, 4, "os.rows"),
        (START + MAKE + "if os.name:\n  m.add_transition('x', 'a', 'c')\n", 5, "os.name"),
        (START + MAKE + "m.add_transition('x', 'a', os.getenv('TO'))\n", 5, "os.getenv"),
        (START + MAKE + "m.add_transitions(*os.rows())\n", 5, "os.rows"),
        (START + MAKE + "def later(to):\n  m.add_transition('x', 'a', to)\n", 6, "while the program runs"),
        (
            START
            + "def f(x):\n  m = Machine(transitions=rows)\n  if x: return\n  m.add_transition('x', 'a', 'c')\n",
            4,
            "parameter",
        ),
        (START + "def new():\n  " + MAKE + "def register(row):\n  t = rows\n  t.append(row)\n", 8, "changed"),
        (START + "m = Machine(**os.settings())\n", 4, "os.settings"),
        (START + "m = Machine(states=[{'name': 'a', 'children': ['b']}], transitions=rows)\n", 4, "nested"),
        (CHART + "  if os.name == 'nt':\n    back = b.to(a)\n", 7, "os.name"),
        (CHART + "  back = os.wrap(b.to(a))\n", 7, "os.wrap"),
        (CHART + "  class c(State.Compound):\n    d = State()\n", 7, "nested"),
        (START + "m = Machine(\n", 4, "not valid"),
        (START + "while rows:\n  pass\n", 1, "limit"),
        (START + "for n in range(99):\n  rows = rows + rows\n", 1, "limit"),
        (START + "def f():\n  return f()\nf()\n", 1, "too deeply"),
        (START + "rows = [row for row in rows if super()]\n" + MAKE, 4, "super()"),
        (CHART + "  b.to(a, event=b'x')\n", 3, "event"),
        (CHART + "  back = Event(b.to(a), go)\n", 3, "event"),
        ("a = ()\nfor n in range(99):\n  a = a, a\nb = {a: 1}\n", 1, "limit"),
        ("class A: pass\n" + "class A(A, A): pass\n" * 99, 1, "defines no machine"),
        ("x = 1\n", 1, "defines no machine"),
    ],
)
def test_what_cannot_be_resolved_is_an_error_at_its_line(code, line, cause, refusal):
    finding = refusal({"sample.py": textwrap.dedent(code)})
    assert (finding.file, finding.line) == ("sample.py", line)
    assert cause in finding.message


def test_a_machine_made_under_a_condition_is_still_read(extract):
    code = (
        START
        + "def f(on):\n  if not on:\n    return\n  m = Machine(initial='a')\n  m.add_transitions(rows)\n"
    )
    assert rows_of(extract({"sample.py": code})[0]) == {("a", "go", "b")}
