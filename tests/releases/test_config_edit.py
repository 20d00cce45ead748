"""Edits of mkdocs.yml change the one setting, in every way of spelling the file."""

import random

import pytest

from docstrata.core.edits import write_changes
from docstrata.core.findings import Failure
from docstrata.core.settings import load_settings
from docstrata.releases.config_edit import set_options

SPELLINGS = [
    "",
    "plugins:\n",
    "plugins: []\n",
    "plugins: [search]  # kept\n",
    "plugins: [docstrata, search]\n",
    "plugins: [{docstrata: {prefix: docs}}]\n",
    "plugins:\n- search\n# kept\n",
    "plugins:\n  - docstrata  # kept\n  - search\n",
    "plugins:\n  - docstrata:  # kept\n",
    "plugins:\n  - docstrata: {}\n",
    "plugins:\n  - search:\n      separator: |\n        -\n\n",
    "plugins:\n  search: {}\n",
    "plugins:\n  docstrata:\n    prefix: !ENV [NO_SUCH_VARIABLE, docs]\n",
    "plugins:\n  - docstrata:\n      versions:\n",
    'plugins:\n  - docstrata:\n      versions:\n        "1.10": {title: "Ünï"}  # kept\n',
    "plugins:\n  - docstrata:\n      versions:\n       '1.10':\n        aliases:\n        - a\n  - search\n",
]


def edit(project, values):
    write_changes(set_options(load_settings(project.root / "mkdocs.yml"), values))
    return load_settings(project.root / "mkdocs.yml")


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("windows", [False, True])
def test_random_edits_read_back_and_keep_the_rest(project, spelling, windows):
    text = f"# Première ligne 😀\nsite_name: X\n{spelling}extra:\n  f: !!python/name:os.getcwd"
    text = "\ufeff" + text.replace("\n", "\r\n") if windows else text
    project.write({"mkdocs.yml": text.encode()})
    chance = random.Random(spelling)
    for _ in range(4):
        name = chance.choice(["1.10", "no", "é x"])
        key, value = chance.choice([("removed", True), ("title", 'a: "b" #c 😀'), ("aliases", ["x", "1.0"])])
        assert edit(project, {("versions", name, key): value}).options.values["versions"][name][key] == value
    after = (project.root / "mkdocs.yml").read_bytes().decode()
    assert after.startswith(text[:30])
    assert after.count("# kept") == text.count("# kept")
    assert after.count("\r\n") == after.count("\n") * windows


def test_a_site_without_plugins_keeps_its_search(project):
    project.write({"mkdocs.yml": "site_name: X\n"})
    assert edit(project, {("unreleased",): "dev"}).config.values["plugins"][0] == "search"


def test_the_entry_goes_into_the_inherited_list(project):
    project.write({"mkdocs.yml": "INHERIT: base.yml\n", "base.yml": "site_name: X\nplugins: [tags]\n"})
    assert edit(project, {("unreleased",): "dev"}).config.values["plugins"][0] == "tags"
    assert project.read("mkdocs.yml") == "INHERIT: base.yml\n"


def test_an_edit_that_would_reach_through_an_anchor_is_refused(project):
    project.write({"mkdocs.yml": "extra: &both\n  prefix: docs\nplugins:\n  - docstrata: *both\n"})
    with pytest.raises(Failure, match="by hand"):
        edit(project, {("unreleased",): "dev"})
