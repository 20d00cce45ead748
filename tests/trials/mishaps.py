"""Kill a command, fill its disk, or run it twice at once. Nothing is lost, and the next run finishes the work."""

import os
import random
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from trials.scenes import SCENES, check_whole, lay_out, state_of
from trials.stepping import kill

from support.disks import small_disk
from support.project import GIT_ENV, Project

if sys.platform != "win32":
    import resource

_DISK_MEGABYTES = 48


class Stage:
    """One site, from which every round starts afresh."""

    def __init__(self, folder, dialect):
        self._folder, self._model = folder, folder / "model"
        self._name = lay_out(self._model, dialect).root.name
        self._undisturbed = {}

    def play(self, command, mishap, seed):
        """Whether the mishap struck. An assertion fails if it did harm."""
        chance, scene = random.Random(f"{command} {mishap} {seed}"), SCENES[command]
        if command not in self._undisturbed:
            self._undisturbed[command] = Undisturbed(scene, self._set(scene, self._folder / "round"))
        usual = self._undisturbed[command]
        disk = self._folder / "disk"
        with small_disk(disk, _DISK_MEGABYTES):
            project = self._set(scene, disk / "round", is_warm=chance.random() < 0.5)
            env = {"DOCSTRATA_START_METHOD": chance.choice(["fork", "spawn"])}
            has_struck = MISHAPS[mishap](
                lambda *a, **k: start(scene, project, env, *a, **k), chance, usual, disk
            )
            check_whole(scene, state_of(project), usual.before, usual.after)
            code, output = finish(start(scene, project, env))
            assert _has_succeeded(scene, code, output), f"the next run failed: {output}"
            state = state_of(project)
            differing = [
                path for path in state.keys() | usual.after if state.get(path) != usual.after.get(path)
            ]
            assert not differing, f"after the next run these differ: {sorted(differing)[:5]}"
        return has_struck

    def _set(self, scene, folder, is_warm=False):
        shutil.rmtree(folder, ignore_errors=True)
        project = Project(shutil.copytree(self._model, folder) / self._name)
        if is_warm:
            project.run("build")
        scene.edit(project)
        return project


class Undisturbed:
    """What the command does when nothing gets in its way."""

    def __init__(self, scene, project):
        self.scene, self.before, began = scene, state_of(project), time.monotonic()
        code, output = finish(start(scene, project, {}))
        assert code == 0, output
        self.seconds, self.steps = time.monotonic() - began, int(re.findall(r"steps: (\d+)", output)[-1])
        self.after = state_of(project)
        assert self.after != self.before, "the command had nothing to do"


def start(scene, project, env, step=0, victim="all", largest_file=None):
    paths = [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH")]
    return subprocess.Popen(
        [sys.executable, "-m", "trials.stepping", str(step), victim, *scene.arguments],
        cwd=project.root,
        env=os.environ | GIT_ENV | env | {"PYTHONPATH": os.pathsep.join(filter(None, paths))},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        preexec_fn=largest_file and (lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file,) * 2)),
    )


def finish(process):
    """It also waits for the workers, which must not outlive a killed parent for long."""
    try:
        output = process.communicate(timeout=120)[0].decode(errors="replace")
    except subprocess.TimeoutExpired:
        kill(process.pid, "all")
        raise AssertionError("the command or one of its workers hangs") from None
    assert process.returncode < 0 or "Traceback" not in output, output
    return process.returncode, output


def _has_succeeded(scene, code, output):
    return code == 0 or (code == 2 and bool(scene.refuses_repeat) and scene.refuses_repeat in output)


def _killed(run, chance, usual, _disk):
    victim = chance.choice(["all", "parent"])
    if chance.random() < 0.3:
        process = run()
        time.sleep(chance.uniform(0.2, 1) * usual.seconds)
        with suppress(ProcessLookupError):
            kill(process.pid, victim)
    else:
        process = run(chance.randint(1, usual.steps), victim)
    return finish(process)[0] < 0


def _full_disk(run, chance, _usual, disk):
    room = int(2 ** chance.uniform(6, 22))
    if os.path.ismount(disk):
        (disk / "ballast").write_bytes(bytes(max(0, shutil.disk_usage(disk).free - room)))
        code, _ = finish(run())
        (disk / "ballast").unlink()
    else:
        code, _ = finish(run(largest_file=room // 64))
    return code != 0


def _two_at_once(run, chance, usual, _disk):
    first = run()
    time.sleep(chance.choice([0, chance.uniform(0, usual.seconds)]))
    second, overlap = run(), first.poll() is None
    for code, output in [finish(first), finish(second)]:
        assert _has_succeeded(usual.scene, code, output), f"one of the two failed: {output}"
    return overlap


MISHAPS = {"kill": _killed, "full disk": _full_disk, "two at once": _two_at_once}
