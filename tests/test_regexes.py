"""Before Python 3.11.5, which Debian 12 lacks, `(?:…)*+` keeps what its last, failed round had matched.

`(?>…)*+` means the same, and works there.
"""

import importlib
import pkgutil
import re
from re import _parser

import docstrata


def possessive_bodies(node):
    if isinstance(node, tuple) and node and node[0] is _parser.POSSESSIVE_REPEAT:
        yield node[1][2]
    if isinstance(node, tuple | list | _parser.SubPattern):
        for child in node:
            yield from possessive_bodies(child)


def test_a_possessive_repeat_holds_one_character_or_an_atomic_group():
    names = [module.name for module in pkgutil.walk_packages(docstrata.__path__, "docstrata.")]
    modules = [
        importlib.import_module(name) for name in names if not name.endswith(("__main__", "_linkchecker"))
    ]
    patterns = {
        value for module in modules for value in vars(module).values() if isinstance(value, re.Pattern)
    }
    bodies = [(p, body) for p in patterns for body in possessive_bodies(_parser.parse(p.pattern, p.flags))]
    safe = _parser.ATOMIC_GROUP, _parser.IN, _parser.LITERAL, _parser.NOT_LITERAL, _parser.ANY
    assert bodies
    assert {p.pattern for p, body in bodies if len(body) != 1 or body[0][0] not in safe} == set()
