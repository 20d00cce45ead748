"""A few rounds of each trial. scripts/soundness runs many."""

import pytest

from trials.fuzz import fuzz
from trials.mishaps import MISHAPS, Stage
from trials.readers import READERS
from trials.rebuilds import check_rebuilds
from trials.scenes import SCENES

from support.platforms import posix_only


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    return Stage(tmp_path_factory.mktemp("stage"), "mkdocs")


@pytest.mark.parametrize("mishap", MISHAPS)
@pytest.mark.parametrize("command", SCENES)
@posix_only
def test_a_mishap_does_no_harm(stage, command, mishap):
    assert any(stage.play(command, mishap, seed) for seed in range(20)), "the mishap never struck"


@pytest.mark.parametrize("reader", READERS)
@posix_only
def test_a_reader_neither_crashes_nor_hangs(reader, tmp_path):
    assert fuzz(reader, 0, 80, tmp_path) is None


@pytest.mark.parametrize("dialect", ["mkdocs", "docusaurus"])
def test_a_rebuild_equals_a_clean_build(dialect, tmp_path):
    assert check_rebuilds(tmp_path / "site", dialect, seed=1, steps=2)
