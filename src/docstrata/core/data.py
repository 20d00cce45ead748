"""Reads YAML and JSON from users' files, and names the file and line of each fault."""

import json
import re
from pathlib import Path
from typing import Any, TypeVar

import yaml

from docstrata.core import disk, limits
from docstrata.core.findings import Failure, Finding, line_of

T = TypeVar("T")
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_Loader = type[yaml.CSafeLoader | yaml.CBaseLoader | yaml.SafeLoader]


def read_json(file: Path, name: str) -> Any:
    return parse_json(disk.read_text(file, name, limits.DATA_BYTES), name)


def parse_json(text: str, name: str) -> Any:
    try:
        value = bounded(json.loads(text), name)
        if "\\ud" in text or "\\uD" in text:
            json.dumps(value, ensure_ascii=False).encode()  # Refuses half of a surrogate pair.
        return value
    except json.JSONDecodeError as error:
        cause = f"broken JSON: {_common_json_mistake(text, error.pos) or error.msg}"
        raise Failure(Finding(name, error.lineno, cause, error.colno, rule="json")) from None
    except ValueError as error:
        raise Failure(Finding(name, 1, f"broken JSON: {error}", rule="json")) from None
    except RecursionError:
        raise _too_deep(name) from None


def parse_yaml(text: str, name: str, first_line: int = 1, loader: _Loader = yaml.CSafeLoader) -> Any:
    try:
        _check_depth(text, name)
        return bounded(yaml.load(text, loader), name)
    except yaml.MarkedYAMLError as error:
        line, column, cause = yaml_fault(error)
        in_file = line + first_line - 1
        if "maximum nesting depth" in cause:  # libyaml reads ahead, and may meet its own limit first.
            raise _too_deep(name, in_file) from None
        mend = _yaml_fix(text.split("\n")[max(line - 2, 0) : line])
        raise Failure(
            Finding(name, in_file, f"broken YAML: {cause}", column, rule="yaml", mend=mend)
        ) from None
    except (yaml.YAMLError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise Failure(Finding(name, first_line, f"broken YAML: {cause}", rule="yaml")) from None
    except (AttributeError, LookupError, TypeError):
        # That is how PyYAML fails on `!!bool maybe`.
        line = line_of(text, "!") + first_line - 1
        raise Failure(Finding(name, line, "broken YAML: a value does not fit its tag", rule="yaml")) from None


def _common_json_mistake(text: str, position: int) -> str:
    if not text.strip():
        return "the file is empty"
    if text.startswith(("//", "/*"), position):
        return "comments are not allowed"
    if text.startswith(("]", "}"), position) and text[:position].rstrip().endswith(","):
        return "no comma is allowed after the last item"
    return ""


def _yaml_fix(lines: list[str]) -> str:
    """Suggest a fix for the faults that an editor does not show: tabs and no-break spaces."""
    if any(re.match(r" *\t", line) for line in lines):
        return "indent with spaces, not tabs"
    if any("\xa0" in line for line in lines):
        return "replace the no-break space, in this line or the one before, by a plain one"
    return ""


def yaml_fault(error: yaml.MarkedYAMLError) -> tuple[int, int, str]:
    """Return a YAML error's line and column, counted from 1, and its cause."""
    line, column = (error.problem_mark.line, error.problem_mark.column) if error.problem_mark else (0, 0)
    return line + 1, column + 1, ", ".join(filter(None, [error.context, error.problem]))


def body_start(text: str) -> int:
    """Return the offset at which a page's Markdown starts, after any front matter."""
    match = _FRONT_MATTER.match(text)
    return match.end() if match else 0


def front_matter(text: str, name: str, loader: _Loader = yaml.CSafeLoader) -> dict[str, Any]:
    """Return a page's front matter. Plain text between two rules at the top of a page does not count."""
    match = _FRONT_MATTER.match(text)
    meta = parse_yaml(match[1], name, 2, loader) if match and match[1] else None
    return meta if isinstance(meta, dict) else {}


def _check_depth(text: str, name: str) -> None:
    """Refuse YAML that is nested too deeply. libyaml recurses in C, and would crash the process."""
    if len(text) < 1000:
        return
    depth = 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > limits.NESTING:
            raise _too_deep(name)


def bounded(value: T, name: str) -> T:
    """Refuse data that is too deep, or that aliases blow up or make circular."""
    level: list[object] = [value]
    count = 0
    for _ in range(limits.NESTING + 1):
        groups = [v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list)]
        count += sum(map(len, groups))
        if count > limits.DATA_VALUES:
            raise Failure(
                Finding(name, 1, f"more than the limit of {limits.DATA_VALUES:,} values", rule="limit")
            )
        level = [child for group in groups for child in group]
        if not level:
            return value
    raise _too_deep(name)


def _too_deep(name: str, line: int = 1) -> Failure:
    return Failure(Finding(name, line, limits.TOO_DEEP, rule="limit"))
