"""Works out what names mean in a Python program: the project's modules, classes and supported libraries."""

import ast
import posixpath
import warnings
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, field, replace

from docstrata.core.findings import Failure, Finding
from docstrata.diagrams.python import built_ins, transitions_library
from docstrata.diagrams.python.statemachine_library import States
from docstrata.diagrams.python.transitions_library import CHANGERS, Machine
from docstrata.diagrams.python.values import (
    Class,
    Function,
    Imported,
    Initialiser,
    Instance,
    Knowledge,
    Member,
    Model,
    Native,
    Scope,
    Super,
)
from docstrata.diagrams.sources import Tree, exists, folders_above
from docstrata.diagrams.unknown import Unknown

_LIBRARIES = ("transitions", "statemachine", "enum", "itertools", "typing", "dataclasses", "abc", "logging")


@dataclass
class Program(ABC):
    """This holds the state of reading one file.

    Expressions, statements and calls contain one another. Their modules reach each other through the abstract
    methods here, which `Interpreter` fills in.
    """

    tree: Tree
    knowledge: Knowledge
    machines: list[Machine] = field(default_factory=list)
    classes: list[Class] = field(default_factory=list)
    instances: dict[Class, Instance] = field(default_factory=dict)
    faults: dict[Scope, Unknown] = field(default_factory=dict)
    """The first statement of each class body that could not be followed and has to do with states."""
    unfollowed: list[tuple[str, Unknown]] = field(default_factory=list)
    """Changes to a machine that could not be followed, with the name that the machine goes by there."""
    functions: dict[ast.AST, tuple[Function, Class | None]] = field(default_factory=dict)
    entered: set[ast.AST] = field(default_factory=set)
    forgotten: set[tuple[ast.AST, Unknown]] = field(default_factory=set)
    modules: dict[str, Scope] = field(default_factory=dict)

    @abstractmethod
    def evaluate(self, node: ast.expr, scope: Scope, /) -> object:
        """Return the value of an expression, or raise `Unknown`."""

    @abstractmethod
    def assign(self, target: ast.expr, value: object, scope: Scope, /) -> None:
        """Bind a name, an attribute, an item or a tuple of those."""

    @abstractmethod
    def run_block(self, body: list[ast.stmt], scope: Scope, /) -> object:
        """Run a list of statements in a scope."""

    def attempt(self, node: ast.expr, scope: Scope) -> object:
        """Return the value of an expression, or the `Unknown` that says why there is none."""
        try:
            return self.evaluate(node, scope)
        except Unknown as unknown:
            return unknown

    def module(self, path: str, name: str = "") -> Scope:
        if path not in self.modules:
            file = self.tree.name(path)
            code = _parse(self.tree.read([path])[0], file)
            self.modules[path] = scope = Scope(path, file, names={"__name__": name})
            # A condition at the top level may end the program early; what stands before it holds.
            with suppress(Unknown):
                self.run_block(code.body, scope)
        return self.modules[path]

    def variable(self, name: str, scope: Scope) -> object:
        for each in scope.outwards():
            if name in each.names:
                return self.resolved(each.names[name])
        for star in each.stars:
            found = self.resolved(star)
            if isinstance(found, Scope) and name in found.names:
                return self.resolved(found.names[name])
        if name in built_ins.NAMES:
            return Imported(f"builtins.{name}")
        if library := next(
            (s.name for s in each.stars if s.name.startswith(("transitions", "statemachine"))), None
        ):
            return Imported(f"{library}.{name}")
        raise Unknown(f"`{name}` is not defined in a way that can be read")

    def resolved(self, value: object) -> object:
        """Return the value of an import of the project's own code. Other imports stay names."""
        if not isinstance(value, Imported) or not value.importer:
            return self.knowledge.known(value)
        steps = value.name.split(".") if value.name else []
        above = folders_above(value.importer)
        if value.level:
            roots = above[value.level - 1 : value.level]
        else:
            roots = (
                [] if steps[0] in _LIBRARIES else [r for f in above for r in (f, posixpath.join(f, "src"))]
            )
        for root in roots:
            # A package's own folder is not on the import path.
            if not value.level and exists(self.tree, posixpath.join(root, "__init__.py")):
                continue
            for count in range(len(steps), -1 if value.level else 0, -1):
                if found := self._module_at(posixpath.join(root, *steps[:count])):
                    for name in steps[count:]:
                        found = self.attribute(found, name)
                    return found
        return value

    def _module_at(self, stem: str) -> object:
        for path in (posixpath.join(stem, "__init__.py"), f"{stem}.py"):
            if exists(self.tree, path):
                return self.module(path)
        return None

    def attribute(self, holder: object, name: str) -> object:
        if isinstance(holder, Imported):
            return self.resolved(replace(holder, name=f"{holder.name}.{name}".lstrip(".")))
        if isinstance(holder, Scope):
            is_package = name not in holder.names and holder.path.endswith("__init__.py")
            inner = (
                self._module_at(posixpath.join(posixpath.dirname(holder.path), name)) if is_package else None
            )
            return inner or self.variable(name, holder)
        if isinstance(holder, Member) and name in ("name", "value"):
            return self.knowledge.known(getattr(holder, name))
        if isinstance(holder, Instance) and name in holder.names:
            return self.knowledge.known(holder.names[name])
        if isinstance(holder, Class | Instance | Member | Super):
            return self._inherited(holder, name)
        if isinstance(holder, States):
            return holder.by_id[name]
        if isinstance(holder, Model) and name in holder.offers:
            found = getattr(holder, name)
            return found if isinstance(found, Model) else Native(found)
        return built_ins.attribute(self.knowledge, holder, name)

    def _inherited(self, holder: Class | Instance | Member | Super, name: str) -> object:
        owner = holder.instance if isinstance(holder, Super) else holder
        if not isinstance(owner, Class | Instance | Member):
            raise TypeError
        of = owner if isinstance(owner, Class) else owner.of
        lineage = of.lineage
        if isinstance(holder, Super):
            lineage = lineage[[getattr(each, "scope", None) for each in lineage].index(holder.after) + 1 :]
        for each in lineage:
            if isinstance(each, Class) and name in each.scope.names:
                found = self.resolved(each.scope.names[name])
                if not isinstance(found, Function) or found.kind == "staticmethod":
                    return found
                bound = (of,) if found.kind == "classmethod" else () if owner is of else (owner,)
                return replace(found, bound=bound)
            if isinstance(each, Imported) and transitions_library.is_machine_class(each.name):
                if name == "__init__":
                    return Initialiser(owner)
                if name in CHANGERS and isinstance(owner, Instance) and owner.machine:
                    return self.attribute(owner.machine, name)
        if name == "__members__" and of.members is not None:
            return {key: value for key, value in of.scope.names.items() if isinstance(value, Member)}
        raise Unknown(f"`{name}` of {of.name} is not set in a way that can be read")


def _parse(source: bytes, file: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except SyntaxError as error:
        cause = f"this is not valid for the Python that runs docstrata: {error.msg}"
        raise Failure(Finding(file, error.lineno or 1, cause, error.offset or 1, rule="syntax")) from None
    except (ValueError, MemoryError) as error:
        raise Failure(
            Finding(file, 1, f"cannot read this as Python: {error or 'it nests too deeply'}")
        ) from None
