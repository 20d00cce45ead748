import pytest

import docstrata.engine  # noqa: F401 (It chooses MkDocs or ProperDocs before any test imports one.)

from support.browser import browser, tab  # noqa: F401
from support.project import Project


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")
