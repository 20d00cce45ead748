"""A progress bar on a terminal, and plain lines elsewhere."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from docstrata.cli.report import say
from docstrata.core.progress import Progress


@contextmanager
def show_progress() -> Iterator[Progress]:
    if sys.stderr.isatty() and not os.environ.get("CI") and os.environ.get("TERM") != "dumb":
        yield from _bar()
    else:
        yield _line


def _line(stage: str, done: int, total: int) -> None:
    if total and done == total:
        say(f"{stage}: {done}/{total}")


def _bar() -> Iterator[Progress]:
    from rich import console, progress

    columns = progress.TextColumn("{task.description}"), progress.BarColumn(), progress.MofNCompleteColumn()
    # No refresh thread and no redirected streams: workers are forked while the bar is shown.
    with progress.Progress(
        *columns,
        console=console.Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task("Starting", total=None)

        def update(stage: str, done: int, total: int) -> None:
            is_step = done == total or done % (total // 50 + 1) == 0
            bar.update(task, description=stage, completed=done, total=total, refresh=is_step)

        yield update
