import pytest

from support.publishing import Remote, small_site


@pytest.fixture
def remote(project):
    return Remote(small_site(project))
