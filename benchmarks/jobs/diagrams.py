"""Syncing state machines, and what their diagrams add to a cold build.

The site's own definitions are used if all their sources are absolute paths of local clones.
Otherwise four machines are made up, in a Go repository with a tag for each release.
"""

from itertools import pairwise
from pathlib import Path

from harness import Bench, remove
from repository import commit_all, git

from docstrata.core.settings import load_settings
from docstrata.diagrams.definitions import read_definitions
from docstrata.sources.versions import list_versions, source_versions

BUILD = ["docstrata", "build", "-d", "site"]
SIZES = {"queue": 3, "node": 6, "job": 9, "task": 11}


def run(bench: Bench) -> None:
    site = bench.copy("diagrams")
    definitions = read_definitions(load_settings(site / "mkdocs.yml"))
    if not definitions or not all(Path(each.origin.source).is_absolute() for each in definitions.values()):
        remove(site / "diagrams")
        _make_up(site, bench.folder / "diagrams-code")
        definitions = read_definitions(load_settings(site / "mkdocs.yml"))
    plain = bench.copy("no-diagrams")
    remove(plain / "diagrams")

    tables = [site / "diagrams" / name for name in definitions]
    sync = [(site, ["docstrata", "diagrams", "sync", "--no-cache"])]
    bench.measure(f"Sync {len(tables)} machines", "docstrata", sync, before=lambda: remove(*tables))
    for work, folder in (("Cold build without diagrams", plain), ("Cold build with diagrams", site)):
        bench.measure_cold(work, "docstrata", [folder], BUILD)


def _make_up(site: Path, code: Path) -> None:
    """Each machine gains a state in every third release, and the first page of each version shows them."""
    settings = load_settings(site / "mkdocs.yml")
    versions = source_versions(settings, list_versions(settings))
    remove(code)
    (code / "states").mkdir(parents=True)
    (code / "go.mod").write_text("module example.org/scheduler\n")
    (site / "diagrams").mkdir()
    for name in SIZES:
        (site / f"diagrams/{name}.yml").write_text(f"source: {code}\nfile: {name}.go\nref: v{{version}}\n")
    for age, version in enumerate(reversed(versions)):
        for turn, (name, size) in enumerate(SIZES.items()):
            _write_machine(code, name, size + (age + turn) // 3 % 4, age)
        commit_all(code, version.name)
        git(code, "tag", f"v{version.name}")
        if page := min(version.folder.rglob("[!_]*.md"), default=None):
            embeds = "".join(f"\n\n![The life of a {name}](diagram:{name})\n" for name in SIZES)
            page.write_bytes(page.read_bytes() + embeds.encode())


def _write_machine(code: Path, name: str, size: int, age: int) -> None:
    kind = name.title()
    states = [f"{kind}Stage{number}" for number in range(size)]
    names = ", ".join(f'"{state.removeprefix(kind)}"' for state in states)
    constants = "\n".join([f"{states[0]} {kind} = iota", *states[1:]])
    (code / f"states/{name}.go").write_text(
        f"package states\ntype {kind} int\nconst (\n{constants}\n)\n"
        f"func (s {kind}) String() string {{ return [...]string{{{names}}}[s] }}\n"
    )
    values = [f"states.{state}.String()" for state in states]
    rows = [(f"advance{number}", [a], b) for number, (a, b) in enumerate(pairwise(values))]
    rows += [("finish", values[:-2], values[-1]), ("retry", values[1:-1:2], values[0])]
    events = "".join(
        f'{{Name: "{e}", Src: []string{{{", ".join(src)}}}, Dst: {dst}}},\n' for e, src, dst in rows
    )
    # A real file is mostly callbacks, and changes in every release.
    rest = "".join(
        f"func {name}{n}(e *fsm.Event) {{ record(e.Src, e.Dst, {n + age}) }}\n" for n in range(200)
    )
    (code / f"{name}.go").write_text(
        'package scheduler\nimport (\n"example.org/scheduler/states"\n"github.com/looplab/fsm"\n)\n'
        f"func New{kind}() *fsm.FSM {{\n"
        f"return fsm.NewFSM({values[0]}, fsm.Events{{\n{events}}}, nil)\n}}\n{rest}"
    )
