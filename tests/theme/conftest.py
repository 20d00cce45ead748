import contextlib
import functools
from types import SimpleNamespace

import pytest

from support import reading
from support.browser import static_host
from support.project import Project


@pytest.fixture(scope="session")
def host_of(tmp_path_factory):
    """The site in a dialect, or with a hook, which takes it through MkDocs' own loop. Each is built once."""
    with contextlib.ExitStack() as servers:

        @functools.cache
        def host(kind):
            project = Project(tmp_path_factory.mktemp(kind)).write(reading.sources() | {"hook.py": ""})
            dialect, config = ("mkdocs", {"hooks": ["hook.py"]}) if kind == "hook" else (kind, {})
            reading.configure(project, dialect, config).run("build", "--strict")
            url = servers.enter_context(static_host(project.site, reading.BASE))
            return SimpleNamespace(project=project, url=url, docs=url + "docs/")

        yield host


@pytest.fixture
def site(host_of):
    return host_of("docusaurus")


@pytest.fixture(params=["mkdocs", "docusaurus", "hook"])
def every_site(host_of, request):
    return host_of(request.param)


@pytest.fixture
def reader(tab):
    """A tab that must end with no error and no request off loopback. A 404 page's own status is no error."""
    missing = []
    tab.on(
        "response",
        lambda got: got.status == 404 and got.request.is_navigation_request() and missing.append(1),
    )
    tab.on("dialog", lambda dialog: (tab.errors.append("markup was run"), dialog.dismiss()))
    yield tab
    assert [error for error in tab.errors if "404" not in error] == []
    assert len(tab.errors) <= len(missing)
    assert tab.outside == []
