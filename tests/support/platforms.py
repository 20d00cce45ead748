"""What tests assume of the machine that runs them."""

import sys

import pytest

PATIENCE = 60
"""The seconds after which a test gives up waiting. Only a failing test waits that long, however busy the machine."""

posix_only = pytest.mark.skipif(
    sys.platform == "win32", reason="needs POSIX signals, limits, modes or scripts"
)
