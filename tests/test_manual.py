"""The manual and the README keep up with the settings, the commands and each other."""

import re
from pathlib import Path

import click
import pytest

from docstrata.cli.main import docstrata
from docstrata.core.settings import KEYS

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md")}


def commands(group, words=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*words, name))
        else:
            yield " ".join([*words, name]), command


COMMANDS = dict(commands(docstrata))


def test_the_settings_page_has_a_row_for_each_setting_and_no_other():
    assert set(re.findall(r"^\| \[`(\w+)`\]\(", PAGES["settings.md"], re.MULTILINE)) == KEYS


def test_the_settings_page_names_each_environment_variable():
    code = "".join(file.read_text("utf-8") for file in (ROOT / "src").rglob("*.py"))
    variable = re.compile(r"\bDOCSTRATA_\w+")
    assert set(variable.findall(code)) == set(variable.findall(PAGES["settings.md"]))


def test_the_commands_page_has_a_row_for_each_command_and_no_other():
    rows = re.findall(r"^\| \[`([a-z]+(?: [a-z]+)?)\b", PAGES["commands.md"], re.MULTILINE)
    assert sorted(rows) == sorted(COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_option_is_on_the_page_that_its_command_links_to(name):
    page = re.search(rf"^\| \[`{name}\b.*?`\]\(([\w.-]+)", PAGES["commands.md"], re.MULTILINE)[1]
    written = set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", PAGES[page] + PAGES["commands.md"]))
    options = [option.opts for option in COMMANDS[name].params if isinstance(option, click.Option)]
    assert [spellings for spellings in options if not written & set(spellings)] == []


def test_the_readme_and_the_navigation_list_every_page():
    assert set(re.findall(r"\(docs/([\w-]+\.md)\)", (ROOT / "README.md").read_text("utf-8"))) == PAGES.keys()
    assert set(re.findall(r"[\w-]+\.md", (ROOT / "mkdocs.yml").read_text("utf-8"))) == PAGES.keys()
