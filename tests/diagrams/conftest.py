import json

import pytest
from click.testing import CliRunner

from docstrata.cli.diagrams import command
from docstrata.core.findings import Failure


@pytest.fixture
def extract(project, monkeypatch):
    """`diagrams extract` on the first of some files, in this process: there are many small cases."""
    monkeypatch.chdir(project.root)
    monkeypatch.setattr("docstrata.cli.report.chosen_format", "text")

    def run(files, *options):
        project.write(files)
        done = CliRunner().invoke(
            command, ["extract", next(iter(files)), "--format", "json", *options], catch_exceptions=False
        )
        return json.loads(done.stdout)

    return run


@pytest.fixture
def refusal(extract):
    def run(files, *options):
        with pytest.raises(Failure) as raised:
            extract(files, *options)
        return raised.value.findings[0]

    return run
