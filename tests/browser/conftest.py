import os

import pytest

from tests.browser import hosting


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    if obstacle := hosting.obstacle():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(obstacle)
    folder = tmp_path_factory.mktemp("host")
    hosting.publish(tmp_path_factory.mktemp("book"), folder / "courses/book")
    return folder


@pytest.fixture
def hosted(published):
    """For one test only: while Playwright runs, no other event loop can run in this thread."""
    with hosting.hosted(published) as pair:
        yield pair


@pytest.fixture
def host(hosted):
    return hosted[0]


@pytest.fixture
def site(host):
    """The address of the book: a sub-path, as on GitHub Pages."""
    return f"{host.origin}/courses/book"


@pytest.fixture
def profile(hosted, host):
    """A browser with nothing stored. The test fails if it asks another host for anything."""
    with hosted[1]() as profile:
        yield profile
    assert host.refused == []
