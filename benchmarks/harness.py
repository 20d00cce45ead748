"""Time whole commands, side by side, on one site."""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from itertools import cycle
from pathlib import Path

import peers

Command = Sequence[str | Path]
CORES = os.cpu_count() or 1
HEADING = "\n## "
PEERS = ("hugo", "linkchecker", "lychee", "mike", "zensical")

# Tools are sought beside this Python first, and commits need no identity of the user's.
ENV = {
    **os.environ,
    "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")]),
    **{f"GIT_{role}_NAME": "Benchmark" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "benchmark@example.org" for role in ("AUTHOR", "COMMITTER")},
    "NO_MKDOCS_2_WARNING": "1",
}


@dataclass(frozen=True)
class Result:
    work: str
    tool: str
    wall: float
    cpu: float | None = None
    memory: float | None = None
    """The peak of the largest process, in MB."""
    output: float | None = None
    """In MB."""


Sample = tuple[float, float, float]
"""One run's wall time, its processor time, and the peak memory of its largest process."""


@dataclass(frozen=True)
class Trial:
    """One tool's way to do some work."""

    tool: str
    commands: Sequence[tuple[Path, Command]]
    """Each with the folder that it runs in."""
    before: Callable[[], object]
    """It prepares each run, and is not timed."""

    def sample(self, at_once: int = 1, codes: Sequence[int] = (0,)) -> Sample:
        self.before()
        os.sync()  # What an earlier run wrote must not be flushed at this one's cost.
        start = time.perf_counter()
        with ThreadPoolExecutor(at_once) as pool:
            usages = list(pool.map(lambda pair: run(*pair, codes=codes), self.commands))
        cpu = sum(usage.ru_utime + usage.ru_stime for usage in usages)
        return time.perf_counter() - start, cpu, max(map(_megabytes, usages))


@dataclass
class Bench:
    source: Path
    """The site's mkdocs.yml. Nothing is written beside it."""
    folder: Path
    runs: int
    without: Sequence[str] = ()
    results: list[Result] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def copy(self, name: str) -> Path:
        """A fresh copy of the site's sources, with no cache, output or history."""
        target = self.folder / name
        shutil.rmtree(target, ignore_errors=True)
        skipped = {".git", ".cache", "site", "node_modules"}
        top = str(self.source.parent)
        shutil.copytree(top, target, ignore=lambda folder, names: skipped if folder == top else ())
        (target / self.source.name).rename(target / "mkdocs.yml")
        return target

    @cached_property
    def plain(self) -> dict[str, Path]:
        """Each version as a plain MkDocs project for the peers, by name, the unreleased one first."""
        return peers.plain_projects(self.source, self.folder / "plain")

    def has(self, tool: str) -> bool:
        """Whether to run a peer. One that is not installed is named, and left out."""
        if tool not in self.without and not shutil.which(tool, path=ENV["PATH"]):
            print(f"{tool} is not on PATH, so it is left out", file=sys.stderr)
            return False
        return tool not in self.without

    def measure(
        self,
        work: str,
        tool: str,
        commands: Sequence[tuple[Path, Command]],
        *,
        before: Callable[[], object] = lambda: None,
        output: Sequence[Path] = (),
        at_once: int = 1,
        codes: Sequence[int] = (0,),
        runs: int | None = None,
    ) -> Result:
        """The median of the runs. A run is all the commands, each in its folder; `before` is not timed."""
        trial = Trial(tool, commands, before)
        samples = [trial.sample(at_once, codes) for _ in range(runs or self.runs)]
        return self._record_median(work, tool, samples, size_of(output) if output else None)

    def measure_in_turn(self, work: str, trials: Sequence[Trial], runs: int | None = None) -> None:
        """The tools take turns, so that all of them meet the same drift in the machine's speed."""
        rounds = [[trial.sample() for trial in trials] for _ in range(runs or self.runs)]
        for trial, samples in zip(trials, zip(*rounds, strict=True), strict=True):
            self._record_median(work, trial.tool, samples, None)

    def _record_median(self, work: str, tool: str, samples: Sequence[Sample], output: float | None) -> Result:
        wall, cpu, memory = map(statistics.median, zip(*samples, strict=True))
        # A child's peak starts at this process's own, so a figure that low says nothing.
        known = memory if memory > _megabytes(resource.getrusage(resource.RUSAGE_SELF)) else None
        return self.record(Result(work, tool, wall, cpu, known, output))

    def measure_cold(self, work: str, tool: str, folders: Sequence[Path], command: Command) -> Result:
        """A build in each folder, one for each core at a time, with no cache and no output to reuse."""
        made = [folder / name for folder in folders for name in ("site", ".cache", "resources")]
        commands = [(folder, command) for folder in folders]
        return self.measure(
            work, tool, commands, before=lambda: remove(*made), output=made[::3], at_once=CORES
        )

    def record(self, result: Result) -> Result:
        print(f"{result.work}, {result.tool}: {result.wall:.2f} s", file=sys.stderr)
        self.results.append(result)
        return result


def run(folder: Path, command: Command, codes: Sequence[int] = (0,)):
    """Run a command, and give the resources that it and its children used."""
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(list(map(str, command)), cwd=folder, env=ENV, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in codes:
            log.seek(0)
            sys.exit(f"{command} failed in {folder}:\n{log.read().decode(errors='replace')[-3000:]}")
    return usage


def _megabytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def remove(*paths: Path) -> None:
    for path in paths:
        shutil.rmtree(path, ignore_errors=True)


def size_of(folders: Sequence[Path]) -> float:
    files = (
        os.path.join(top, name) for folder in folders for top, _, names in os.walk(folder) for name in names
    )
    return sum(map(os.path.getsize, files)) / 1e6


def largest_page(docs: Path) -> Path:
    return max(docs.rglob("*.md"), key=lambda path: (path.stat().st_size, path))


def edit(page: Path, start: str = "") -> None:
    """Add one word that the page has never had."""
    page.write_bytes(page.read_bytes() + f"\n{start}word{time.time_ns()}\n".encode())


def edits(docs: Path, start: str = "") -> Callable[[], None]:
    """Each call edits another page, from the largest down: a page's first edit changes its history too."""
    pages = cycle(sorted(docs.rglob("[!_]*.md"), key=lambda path: (-path.stat().st_size, path)))
    return lambda: edit(next(pages), start)
