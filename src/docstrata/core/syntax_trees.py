"""Runs tree-sitter under a time limit, as its recovery from many errors in a row takes quadratic time."""

import time

from tree_sitter import Node, Parser

from docstrata.core import limits
from docstrata.core.findings import Failure, Finding

_ALWAYS_QUICK = 20_000
_CHUNK = 1024


def parse_tree(parser: Parser, source: bytes, name: str) -> Node:
    if len(source) > _ALWAYS_QUICK:
        seconds = limits.PARSE_SECONDS * (1 + len(source) // 1_000_000)
        deadline = time.thread_time() + seconds
        # A trial run, on input that ends when the time is up. Its tree would be slow to read text from.
        parser.parse(lambda start, _: source[start : start + _CHUNK] * (time.thread_time() < deadline))
        if time.thread_time() >= deadline:
            cause = f"parsing takes longer than the limit of {seconds} seconds; mend the syntax errors"
            raise Failure(Finding(name, 1, cause, rule="limit"))
    return parser.parse(source).root_node
