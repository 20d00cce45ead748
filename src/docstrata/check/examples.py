"""JSON and YAML examples that an edit broke. Many never parsed, as they leave parts out; those may stay."""

import json
from collections.abc import Iterator
from typing import NamedTuple

import yaml

from docstrata.backport.align import hunks, likeness, words_of
from docstrata.core import data
from docstrata.core.edits import lines_of
from docstrata.core.findings import Finding
from docstrata.dialects.docusaurus.mdx.locate import find_fences

_LANGUAGES = {"json": "JSON", "yaml": "YAML", "yml": "YAML"}
_ALIKE = 0.5
_NEAR = 25
"""An example is compared with so many of the edited ones, before and after its own place."""


class _Example(NamedTuple):
    language: str
    line: int
    code: str


def broken_examples(name: str, old: str, new: str) -> Iterator[Finding]:
    """Compare the examples in a page, or in a data file that pages include. Both texts are cleaned."""
    before, after = _examples(name, old), _examples(name, new)
    unchanged = {(e.language, e.code) for e in before} & {(e.language, e.code) for e in after}
    counts = [sum((e.language, e.code) in unchanged for e in side) for side in (before, after)]
    # One of two equal examples may be the one that was edited.
    gone = [e for e in before if (e.language, e.code) not in unchanged or counts[0] > counts[1]]
    edited = [e for e in after if (e.language, e.code) not in unchanged]
    parsed = {example: _fault(example) for example in edited}
    faults = {example: fault for example, fault in parsed.items() if fault}
    origins = _origins(gone, edited, old, new) if faults else {}
    for example, (line, column, cause) in faults.items():
        place, origin = (name, example.line + line - 1), origins.get(example)
        if origin is None:
            message = f"this new {example.language} example does not parse: {cause}"
            yield Finding(*place, message, column, "note", "example")
        elif not _fault(origin):
            message = f"this {example.language} example parsed before, and no longer does: {cause}"
            yield Finding(*place, message, column, "error", "example")


def _examples(name: str, text: str) -> list[_Example]:
    """List a page's JSON and YAML fences. A data file is one example as a whole."""
    if language := _LANGUAGES.get(name.rpartition(".")[2].lower()):
        return [_Example(language, 1, text)] if text.strip() else []
    fences = find_fences(text) if "```" in text or "~~~" in text else []
    return [
        _Example(_LANGUAGES[language.lower()], line, code)
        for language, line, code in fences
        if language.lower() in _LANGUAGES and "-8<-" not in code
    ]


def _origins(gone: list[_Example], edited: list[_Example], old: str, new: str) -> dict[_Example, _Example]:
    """Find what each edited example was before: the most alike, else the one that stood in its place."""
    words = {example: words_of(example.code) for example in (*gone, *edited)}
    pairs = sorted(
        (-likeness(words[earlier], words[later]), abs(i - j), i, j)
        for j, later in enumerate(edited)
        for i, earlier in enumerate(gone[max(j - _NEAR, 0) : j + _NEAR], max(j - _NEAR, 0))
        if earlier.language == later.language
    )
    changes = hunks(lines_of(old), lines_of(new))

    def has_place_of(earlier: _Example, later: _Example) -> bool:
        above = [hunk for hunk in changes if hunk.end < earlier.line]
        return later.line - earlier.line == (above[-1].new_end - above[-1].end if above else 0)

    origins: dict[_Example, _Example] = {}
    taken = set()
    for score, _, i, j in pairs:
        if (
            edited[j] not in origins
            and i not in taken
            and (-score >= _ALIKE or has_place_of(gone[i], edited[j]))
        ):
            origins[edited[j]] = gone[i]
            taken.add(i)
    return origins


def _fault(example: _Example) -> tuple[int, int, str] | None:
    """Give the line, column and cause of a syntax error. Tags such as `!Ref` are the example's own affair."""
    try:
        if example.language == "JSON":
            json.loads(example.code, parse_int=str)
        else:
            for _ in yaml.parse(example.code, yaml.CSafeLoader):
                pass
    except json.JSONDecodeError as error:
        return error.lineno, error.colno, error.msg
    except yaml.MarkedYAMLError as error:
        return data.yaml_fault(error)
    except (yaml.YAMLError, RecursionError) as error:
        return 1, 1, str(error).partition("\n")[0]
    return None
