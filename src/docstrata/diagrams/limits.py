"""Sizes past which a machine, a graph or the code behind it is refused. The manual lists them."""

STATES = 200
TRANSITIONS = 2_000
NAME_LENGTH = 200
DOT_BYTES = 200_000
LAYOUT_SECONDS = 20
LAYOUT_BYTES = 2_000_000_000
SOURCE_BYTES = 5_000_000
"""The size of a source file, and of what a command prints."""
MACHINES = 200
"""The number of machines in one Go file."""
STEPS = 300_000
"""The number of expressions, statements and copied elements that reading one machine may take."""
VALUE_LENGTH = 100_000
"""The length of a string or a list that the code builds."""
COMMAND_SECONDS = 300
"""How long a definition's command may run, unless its `timeout` says otherwise."""
