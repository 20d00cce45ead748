"""Sizes past which input is refused. docs/limits.md lists them."""

PAGE_BYTES = 10_000_000
DATA_BYTES = 10_000_000
"""Settings, sidebars and other YAML or JSON."""
DATA_VALUES = 1_000_000
"""Values in one YAML document, with its aliases written out."""
NESTING = 64
"""Lists, quotes, admonitions and components in a page; levels of a sidebar or of other data."""
TOO_DEEP = f"nested deeper than the limit of {NESTING} levels"
INCLUDE_DEPTH = 16
INCLUDES = 10_000
"""Snippets in one page, with those that they include in turn."""
MARKDOWN_SECONDS, MARKDOWN_BYTES = 10, 200_000
"""Processor time for each stretch of that size in a page of the mkdocs dialect, the last one included."""
PARSE_SECONDS = 3
"""Of processor time, for each megabyte of Go, JavaScript and TypeScript."""
HTML_NESTING = 512
"""Elements in the HTML of a large page in the mkdocs dialect. Browsers nest none deeper."""
