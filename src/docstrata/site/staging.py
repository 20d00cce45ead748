"""Fill a new folder with a site's files, on all cores."""

import marshal
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from docstrata.core import urls
from docstrata.core.blobs import Blob
from docstrata.core.findings import Failure
from docstrata.core.workers import run_jobs
from docstrata.site.trees import Stamp, stamp_of

_FILES_IN_BATCH = 250
_WORTH_WORKERS = 1000


def stage(changed: Mapping[str, Blob], new: Path, meanwhile: Callable[[], object]) -> dict[str, Stamp]:
    """Write files to a new folder, and return their stamps."""
    new.mkdir(parents=True)
    entries = ((path, *blob) for path, blob in changed.items())
    # A forked worker copies every page of memory in which it touches an object, so a batch is one object.
    batches = [marshal.dumps(batch) for batch in iter(lambda: list(islice(entries, _FILES_IN_BATCH)), [])]
    write, is_much = partial(_write, str(new)), len(changed) >= _WORTH_WORKERS
    results = run_jobs(write, batches, meanwhile=meanwhile, needs_fork=True, is_worth_workers=is_much)
    return {path: stamp for _, stamps in results for path, stamp in stamps.items()}


def check_paths(files: Mapping[str, Blob]) -> None:
    """Refuse a site whose files cannot all lie within one folder."""
    for path in files:
        if "/../" in f"/{path}/" or path.startswith("/"):
            raise Failure(f"the path {path!r} would lead out of the output folder")
        if "\\" in path:
            raise Failure(f"{path} has a backslash in its name, which browsers read as a slash; rename it")
    if both := sorted(urls.folders_of(files) & files.keys()):
        raise Failure(f"{both[0]} would be both a file and a folder of the site; rename one of them")


def _write(new: str, batch: bytes) -> dict[str, Stamp]:
    stamps, made = {}, {""}
    for path, read in _with_readers(marshal.loads(batch)):
        _make_folder(new, path.rpartition("/")[0], made)
        try:
            with open(f"{new}/{path}", "xb", buffering=0) as file:
                rest = read()
                while rest:
                    rest = rest[file.write(rest) :]
                stamps[path] = stamp_of(os.fstat(file.fileno()))
        except FileExistsError:
            cause = "and another file of the site differ only in letter case, which this disk ignores"
            raise Failure(f"{path} {cause}; rename one of them") from None
        except OSError as error:
            error.filename = error.filename or path
            raise
    return stamps


def _with_readers(entries: list[Any]) -> Iterator[tuple[str, Callable[[], bytes]]]:
    """Yield each path with a function that reads it. A pack stays open, so that the system reads ahead."""
    with ExitStack() as stack:
        packs: dict[str, BinaryIO] = {}
        for path, *fields in entries:
            blob = Blob(*fields)
            if not (blob.offset and blob.size < 1 << 30 and isinstance(blob.source, str)):
                yield path, blob.read
                continue
            if blob.source not in packs:
                packs[blob.source] = stack.enter_context(open(blob.source, "rb", buffering=0))
            yield path, partial(blob.read_from, packs[blob.source])


def _make_folder(top: str, folder: str, made: set[str]) -> None:
    if folder not in made:
        _make_folder(top, folder.rpartition("/")[0], made)
        with suppress(FileExistsError):
            os.mkdir(f"{top}/{folder}")
        made.add(folder)
