"""Reads and writes users' files."""

import os
import shutil
from pathlib import Path

import xxhash

from docstrata.core.findings import Failure, Finding

DRAFT = ".docstrata-tmp"
"""The suffix of a file that is still being written."""
_CHUNK = 1 << 16


def digest(content: bytes | str) -> str:
    data = content.encode(errors="surrogatepass") if isinstance(content, str) else content
    return xxhash.xxh3_128_hexdigest(data)


def digest_of_file(location: str) -> str:
    state = xxhash.xxh3_128()
    descriptor = os.open(location, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        while chunk := os.read(descriptor, _CHUNK):
            state.update(chunk)
    finally:
        os.close(descriptor)
    return state.hexdigest()


def decode(data: bytes, name: str) -> str:
    """Return the text exactly as it was saved, with its BOM and line ends, as an edit needs it."""
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        cause = f"the file is not UTF-8 (byte 0x{data[error.start]:02x}); save it as UTF-8"
        raise Failure(Finding(name, line, cause, rule="encoding")) from None


def clean(text: str) -> str:
    """Return the text with no BOM and with LF line ends, as a parser needs it. Line numbers stay."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def check_size(size: int, name: str, limit: int) -> None:
    if size > limit:
        cause = f"the file is larger than the limit of {limit / 1e6:g} MB"
        raise Failure(Finding(name, 1, cause, rule="limit"))


def read_bytes(path: Path | str, name: str, limit: int | None = None) -> bytes:
    try:
        with open(path, "rb") as file:
            if limit is not None:
                check_size(os.fstat(file.fileno()).st_size, name, limit)
            return file.read()
    except OSError as error:
        raise Failure(
            Finding(name, 1, f"cannot read the file: {error.strerror}", rule="unreadable")
        ) from None


def read_text(path: Path | str, name: str, limit: int | None = None) -> str:
    return clean(decode(read_bytes(path, name, limit), name))


def write_atomic(path: Path, data: bytes) -> None:
    """Write a file so that a crash leaves the old content or the new. Its mode and symlinks to it stay."""
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{os.urandom(6).hex()}{DRAFT}")
    try:
        temporary.write_bytes(data)
        if path.exists():
            shutil.copymode(path, temporary)
        temporary.replace(path)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        temporary.unlink(missing_ok=True)


def relative(path: Path | str, start: Path | str) -> str:
    """Return the path from `start`, with forward slashes on every system."""
    return os.path.relpath(path, start).replace(os.sep, "/")


def work_tree(folder: Path) -> Path | None:
    """Return the top of the git work tree that holds the folder, or None if there is none."""
    return next((top for top in (folder, *folder.parents) if (top / ".git").exists()), None)


def is_inside(path: Path | str, folder: Path | str) -> bool:
    """Tell whether the path is the folder or lies below it, with all symlinks followed."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def is_source(path: Path | str, project: Path) -> bool:
    """Tell whether a build may read the path: it is in the project, and not in `.git`, which has tokens."""
    real, root = Path(os.path.realpath(path)), os.path.realpath(project)
    return real.is_relative_to(root) and ".git" not in real.relative_to(root).parts
