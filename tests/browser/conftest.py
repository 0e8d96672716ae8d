from pathlib import Path

import pytest

from tools.driver import Visitor, chromium, serving


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Started from an empty, read-only folder under a locale that is not UTF-8."""
    folder = tmp_path_factory.mktemp("elsewhere")
    folder.chmod(0o555)
    with serving(folder=folder, env={"LC_ALL": "C", "PYTHONUTF8": "0"}) as server:
        yield server
    assert not list(folder.iterdir())


@pytest.fixture
def visit(browser, server):
    """Opens tabs, and then checks that none saw an error or made an outside request."""
    visitors = []

    def visit(path="", url=server.url, wait=True, **context):
        address = path.as_uri() if isinstance(path, Path) else f"{url}/{path}"
        visitors.append(Visitor(browser, address, **context))
        if wait:
            visitors[-1].ready()
        return visitors[-1]

    yield visit
    for visitor in visitors:
        if not visitor.page.is_closed():
            assert visitor.page.get_by_test_id("stException").all_inner_texts() == []
            visitor.page.close()
        assert visitor.problems == []
