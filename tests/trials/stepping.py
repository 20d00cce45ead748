"""`python -m trials.stepping STEP VICTIM ARGUMENTS...` runs docstrata, and kills it before its STEPth change.

Most of a run changes nothing, so kills by the clock alone would seldom meet the moments that matter.
"""

import atexit
import os
import signal
import sys

_CHANGES = {"os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.link", "subprocess.Popen", "ctypes.dlopen"}


def kill(pid, victim):
    """`all` is how a cancelled job ends, and `parent` how a process ends that ran out of memory."""
    (os.killpg if victim == "all" else os.kill)(pid, signal.SIGKILL)


def main():
    last, victim, pid, steps = int(sys.argv.pop(1)), sys.argv.pop(1), os.getpid(), 0

    def count(event, arguments):
        nonlocal steps
        is_change = event in _CHANGES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
        is_aside = is_change and any(part in str(arguments[0]) for part in (".cache", "__pycache__"))
        if is_change and not is_aside and os.getpid() == pid and (steps := steps + 1) == last:
            kill(pid, victim)

    sys.addaudithook(count)
    atexit.register(lambda: print(f"\nsteps: {steps}", file=sys.stderr))

    from docstrata.cli.main import main

    main()


if __name__ == "__main__":
    main()
