"""Small file systems of a test's own, where the user may mount one."""

import shutil
import subprocess
from contextlib import contextmanager


@contextmanager
def mounted(folder, *arguments):
    """Gives whether `mount ARGUMENTS FOLDER` worked."""
    folder.mkdir(parents=True, exist_ok=True)
    is_mounted = bool(shutil.which("mount")) and not _run("mount", *arguments, folder).returncode
    try:
        yield is_mounted
    finally:
        if is_mounted:
            _run("umount", "--lazy", folder)


def small_disk(folder, megabytes):
    return mounted(folder, "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs")


def _run(*command):
    return subprocess.run(list(map(str, command)), capture_output=True)
