"""The long run: scripts/soundness."""

import random
import tempfile
from functools import cache, partial
from pathlib import Path

import click

from trials.fuzz import fuzz
from trials.mishaps import MISHAPS, Stage
from trials.readers import READERS
from trials.rebuilds import check_rebuilds
from trials.scenes import SCENES

_DIALECTS = "mkdocs", "docusaurus"
_INPUTS_IN_ROUND = 2000


@click.command()
@click.argument("words", nargs=-1)
@click.option("--seed", type=int, help="That of the first round.  [default: random]")
@click.option("--rounds", default=10, show_default=True, help="Of each trial.")
def main(words, seed, rounds):
    """Stop commands, compare rebuilds and fuzz the readers. With WORDS, only trials whose name has one."""
    first = random.randrange(1_000_000) if seed is None else seed
    with tempfile.TemporaryDirectory(prefix="docstrata-trials-") as folder:
        trials = _trials(Path(folder))
        chosen = [name for name in trials if not words or any(word in name for word in words)]
        if not chosen:
            raise click.UsageError(f"the trials are: {'; '.join(trials)}")
        click.echo(f"Seeds {first} to {first + rounds - 1}")
        faults = sum(_run(name, trials[name], range(first, first + rounds)) for name in chosen)
    raise SystemExit(bool(faults))


def _trials(folder):
    """Each takes a seed, and tells whether it put the product to the test."""
    stage = cache(lambda dialect: Stage(folder / dialect, dialect))

    def mishap_trial(command, mishap):
        return lambda seed: stage(_DIALECTS[seed % 2]).play(command, mishap, seed)

    def fuzz_trial(reader):
        def trial(seed):
            assert not (fault := fuzz(reader, seed, _INPUTS_IN_ROUND, folder / reader)), fault
            return True

        return trial

    mishaps = {f"mishap: {c}, {m}": mishap_trial(c, m) for c in SCENES for m in MISHAPS}
    rebuilds = {f"rebuild: {d}": partial(check_rebuilds, folder / "rebuild", d) for d in _DIALECTS}
    return mishaps | rebuilds | {f"fuzz: {reader}": fuzz_trial(reader) for reader in READERS}


def _run(name, trial, seeds):
    faults = missed = 0
    for seed in seeds:
        try:
            missed += not trial(seed)
        except AssertionError as error:
            faults += 1
            click.echo(f'{error}\nAgain: scripts/soundness "{name}" --seed {seed} --rounds 1\n')
    unharmed = f", {missed} of them without putting it to the test" * bool(missed)
    click.echo(f"{name}: {len(seeds) - faults} of {len(seeds)} rounds passed{unharmed}")
    return faults


if __name__ == "__main__":
    main(prog_name="scripts/soundness")
