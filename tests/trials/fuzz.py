"""Feed a reader seeded input in a process of its own, which a crash, a hang or a need for memory ends."""

import multiprocessing
import random
import signal
import sys
import traceback
from contextlib import suppress

from docstrata.core.findings import Failure
from trials.readers import READERS

if sys.platform != "win32":
    import resource

_SECONDS = 10
"""Of processor time for one input, many times what the slowest needs."""
_BYTES = 2_000_000_000
_REPETITIVE_SIZE = 200_000
_ONE_REPETITIVE_IN = 40


def fuzz(name, seed, count, folder):
    """None, or the fault and the input that led to it."""
    folder.mkdir(parents=True, exist_ok=True)
    process = multiprocessing.get_context("spawn").Process(target=_feed, args=(name, seed, count, folder))
    process.start()
    process.join()
    if not process.exitcode:
        return None
    if process.exitcode == -signal.SIGVTALRM:
        fault = f"no answer within {_SECONDS} seconds"
    else:
        fault = (folder / "fault").read_text() if process.exitcode == 3 else f"exit code {process.exitcode}"
    text = (folder / "input").read_bytes().decode()
    return f"{fault}\ninput: {text if len(text) < 2000 else f'{text[:300]} … {text[-100:]}'!r}"


def _feed(name, seed, count, folder):
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (_BYTES, _BYTES))
    reader, chance = READERS[name], random.Random(f"{name} {seed}")
    for number in range(1, count + 1):
        is_long = number % _ONE_REPETITIVE_IN == 0
        text = reader.repetitive(chance, _REPETITIVE_SIZE) if is_long else reader.scrambled(chance)
        (folder / "input").write_bytes(text.encode())
        # With no handler the signal ends the process, even inside a library's own code.
        signal.setitimer(signal.ITIMER_VIRTUAL, _SECONDS)
        try:
            with suppress(Failure):
                reader.read(text, folder)
        except Exception:
            (folder / "fault").write_text(traceback.format_exc(limit=-3))
            sys.exit(3)
