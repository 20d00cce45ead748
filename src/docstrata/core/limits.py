"""Sizes past which input is refused. docs/limits.md lists them."""

PAGE_BYTES = 10_000_000
DATA_BYTES = 10_000_000
"""The size of a file of settings, sidebars or other YAML or JSON."""
DATA_VALUES = 1_000_000
"""The number of values in one YAML document, with its aliases written out."""
NESTING = 64
"""The depth of lists, quotes, admonitions and components in a page, and of a sidebar or other data."""
TOO_DEEP = f"nested deeper than the limit of {NESTING} levels"
INCLUDE_DEPTH = 16
INCLUDES = 10_000
"""The number of snippets in one page, with those that they include in turn."""
MARKDOWN_SECONDS, MARKDOWN_BYTES = 10, 200_000
"""A page in the mkdocs dialect may take that much processor time for each stretch of that size, or part."""
PARSE_SECONDS = 3
"""The processor time that tree-sitter may take for each megabyte of source code."""
HTML_NESTING = 512
"""The depth of elements in a large page of the mkdocs dialect. Browsers nest none deeper."""
