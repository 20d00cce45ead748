import pytest

from support.browser import browser, tab  # noqa: F401
from support.project import Project


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")
