"""Go through an output folder, a large one on all cores."""

import os
from collections.abc import Container
from functools import partial
from pathlib import Path

from docstrata.core.workers import run_jobs

Stamp = str
_SHARES = 16
"""Folders are opened level by level until there are this many to share out."""


def stamp_of(stat: os.stat_result) -> Stamp:
    """Return a file's size, modification time and inode.

    Linking alters the change time, so that is left out.
    """
    return f" {stat.st_size} {stat.st_mtime_ns} {stat.st_ino}"


def stamps_in(top: Path, spared: Container[str], is_large: bool) -> dict[str, Stamp]:
    """Return the stamp of each file by its path within the folder.

    `spared` names entries of the folder itself.
    """
    stamps, folders = _upper_levels(str(top), spared)
    below = partial(_stamps_below, str(top))
    for _, found in run_jobs(below, folders, needs_fork=True, is_worth_workers=is_large):
        stamps |= found
    return stamps


def _upper_levels(top: str, spared: Container[str]) -> tuple[dict[str, Stamp], list[str]]:
    stamps: dict[str, Stamp] = {}
    folders = _read(top, "", stamps, spared)
    while 0 < len(folders) < _SHARES:
        folders = [inner for folder in folders for inner in _read(top, folder, stamps)]
    return stamps, folders


def _stamps_below(top: str, folder: str) -> dict[str, Stamp]:
    stamps: dict[str, Stamp] = {}
    folders = [folder]
    while folders:
        folders += _read(top, folders.pop(), stamps)
    return stamps


def _read(top: str, folder: str, stamps: dict[str, Stamp], spared: Container[str] = ()) -> list[str]:
    """Note the stamps of a folder's files, and return its folders."""
    folders = []
    with os.scandir(f"{top}/{folder}") as entries:
        for entry in entries:
            if entry.name in spared:
                continue
            if entry.is_dir(follow_symlinks=False):
                folders.append(f"{folder}{entry.name}/")
            else:
                stamps[folder + entry.name] = stamp_of(entry.stat(follow_symlinks=False))
    return folders
