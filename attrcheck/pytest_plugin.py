"""`pytest --attrcheck`. Loaded in every pytest run, so it imports nothing until the option is given."""

# Older versions of pytest lack the names in these annotations.
from __future__ import annotations

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    help_text = "check each allow-list in allowlists/, and each one named on the command line, as a test"
    parser.getgroup("attrcheck").addoption("--attrcheck", action="store_true", help=help_text)


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("attrcheck"):
        if int(pytest.__version__.partition(".")[0]) < 7:
            raise pytest.UsageError(f"--attrcheck needs pytest 7 or newer, and this is {pytest.__version__}")
        from attrcheck.cli.pytest_items import Collector

        config.pluginmanager.register(Collector())
