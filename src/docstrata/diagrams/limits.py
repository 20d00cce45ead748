"""Sizes past which a machine, a graph or the code behind it is refused. docs/diagrams.md lists them."""

STATES = 200
TRANSITIONS = 2_000
NAME_LENGTH = 200
DOT_BYTES = 200_000
LAYOUT_SECONDS = 20
LAYOUT_BYTES = 2_000_000_000
SOURCE_BYTES = 5_000_000
MACHINES = 200
"""In one Go file."""
STEPS = 300_000
"""Expressions, statements and copied elements that reading one machine may take."""
VALUE_LENGTH = 100_000
"""Of a string or a list that the code builds."""
