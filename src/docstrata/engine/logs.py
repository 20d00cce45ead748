"""What MkDocs and its plugins log, as findings."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from docstrata.core.findings import Finding

_ABOUT_LINKS = ("Doc file '", "A reference to '", "An absolute path to '", "Excluding '")
"""docstrata judges links itself, and knows their lines."""
_TRACEBACK = re.compile(r"\n*Traceback \(most recent call last\):\n(?:[ \t].*\n)*|\n  File .*(?:\n    .*)*")


class _Collector(logging.Handler):
    def __init__(self, place: Callable[[str], tuple[str, int]]) -> None:
        super().__init__(logging.WARNING)
        self.findings: list[Finding] = []
        self._place = place

    def emit(self, record: logging.LogRecord) -> None:
        message = _TRACEBACK.sub(" ", record.getMessage()).strip()
        if not (".structure." in record.name and message.startswith(_ABOUT_LINKS)):
            rule = "mkdocs-error" if record.levelno >= logging.ERROR else "mkdocs"
            self.findings.append(Finding(*self._place(message), message, rule=rule))


@contextmanager
def logged(place: Callable[[str], tuple[str, int]]) -> Iterator[list[Finding]]:
    """Collect what MkDocs and its plugins log, as findings. `place` gives the file and line for a message."""
    collector = _Collector(place)
    # MkDocs' fork logs under its own name, and plugins under either.
    loggers = logging.getLogger("mkdocs"), logging.getLogger("properdocs")
    before = [(logger, logger.handlers, logger.propagate) for logger in loggers]
    for logger in loggers:
        logger.handlers, logger.propagate = [collector], False
        logger.setLevel(logging.WARNING)
    try:
        yield collector.findings
    finally:
        for logger, handlers, propagate in before:
            logger.handlers, logger.propagate = handlers, propagate
