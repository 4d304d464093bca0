import os
import shutil
import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.support import Project, worker_version

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and so would the processes that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_configure(config):
    config.addinivalue_line("markers", "since(major, minor): the twins need this Python or a later one")
    config.addinivalue_line("markers", "tools: needs what scripts/install-test-tools.sh installs")
    config.addinivalue_line("markers", "slow: would take `make test` past six minutes")
    config.addinivalue_line("markers", "posix: needs signals, file modes or a POSIX shell")


def pytest_collection_modifyitems(config, items):
    """Leave out what this Python or system cannot express. scripts/test-interpreters.sh runs it where it can be."""

    def applies(item):
        is_too_new = any(mark.args > worker_version() for mark in item.iter_markers("since"))
        return not is_too_new and not (os.name == "nt" and item.get_closest_marker("posix"))

    config.hook.pytest_deselected(items=[item for item in items if not applies(item)])
    items[:] = filter(applies, items)


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("ATTRCHECK_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "cache"))


@pytest.fixture
def project(tmp_path):
    root = tmp_path / "project"
    root.mkdir()
    return Project(root)


@pytest.fixture
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        executable = shutil.which("chromium") or shutil.which("google-chrome")
        assert executable, "Chromium is missing; `make sweep` installs it"
        yield playwright.chromium.launch(executable_path=executable)
