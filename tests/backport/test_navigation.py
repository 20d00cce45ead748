"""Seeded random edits of navigation files, in each way of writing one."""

import json
import random

import pytest
import yaml

from docstrata.backport.nav_tree import TreeReader
from docstrata.backport.navigation import Navigation
from docstrata.core.settings import load_settings
from docstrata.sources.versions import unreleased_version

WRITERS = {
    "block": ("mkdocs", lambda nav: "# Kept\n" + yaml.safe_dump({"nav": nav, "after": 1}, sort_keys=False)),
    "flow": ("mkdocs", lambda nav: yaml.safe_dump({"nav": nav}, default_flow_style=True)),
    "json": ("docusaurus", lambda nav: json.dumps({"docs": nav}, indent=2)),
    "tabs": ("docusaurus", lambda nav: json.dumps({"docs": nav}, indent="\t")),
    "one line": ("docusaurus", lambda nav: json.dumps({"docs": nav}, separators=(",", ":"))),
}


def random_tree(rng, numbers, is_docusaurus, depth=0):
    entries = []
    for _ in range(rng.randint(1, 3)):
        page, label = f"p{next(numbers)}", f"É - {next(numbers)}: #"
        if depth < 2 and rng.random() < 0.4:
            items = random_tree(rng, numbers, is_docusaurus, depth + 1)
            is_typed = is_docusaurus and rng.random() < 0.5
            entries.append(
                {"type": "category", "label": label, "items": items} if is_typed else {label: items}
            )
        else:
            labelled = {"type": "doc", "id": page, "label": label} if is_docusaurus else {label: page}
            entries.append(rng.choice([page, labelled]))
    return entries


@pytest.mark.parametrize("style", WRITERS)
def test_a_page_that_is_removed_and_added_again_is_back_in_its_place(project, style):
    dialect, write = WRITERS[style]
    settings = load_settings(project.configure(dialect=dialect).root / "mkdocs.yml")
    for seed in range(25):
        rng, is_docusaurus = random.Random(seed), dialect == "docusaurus"
        tree = ["home", *random_tree(rng, iter(range(999)), is_docusaurus)]
        text = write(tree)
        text = "\ufeff" + text.replace("\n", "\r\n") if seed % 2 else text
        root = TreeReader(is_docusaurus, "version-next/").read({"docs": tree} if is_docusaurus else tree)
        entry = rng.choice([entry for entry in root.walk() if entry.page.startswith("p")])

        navigation = Navigation(settings, unreleased_version(settings), text.encode())
        assert navigation.remove(entry.page) and not navigation.lists(entry.page, entry.page)
        assert navigation.add(entry, "other") and navigation.rename("other", entry.page)
        read = json.loads if is_docusaurus else yaml.safe_load
        assert read(navigation.text.lstrip("\ufeff")) == read(text.lstrip("\ufeff"))
        assert "\n" not in navigation.text.replace("\r\n", "") or not seed % 2
