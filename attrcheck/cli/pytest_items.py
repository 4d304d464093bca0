"""Allow-lists as pytest items."""

from collections.abc import Generator, Iterator
from pathlib import Path

import pytest

from attrcheck import checker
from attrcheck.allowlist import locations, read
from attrcheck.errors import CheckError
from attrcheck.formats import text
from attrcheck.formats.wording import printable_lines
from attrcheck.system.interpreter import with_our_import_path


class AllowlistItem(pytest.Item):
    def runtest(self) -> None:
        try:
            result = checker.check_pair(with_our_import_path(read.read(str(self.path))), checker.Settings())
        except CheckError as error:
            raise pytest.fail.Exception(printable_lines(str(error)), pytrace=False) from None
        if not result.ok:
            pytest.fail(text.render([result], verbose=False), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"attrcheck {self.path.name}"


class AllowlistFile(pytest.File):
    def collect(self) -> Iterator[AllowlistItem]:
        yield AllowlistItem.from_parent(self, name="attrcheck")


class Collector:
    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> AllowlistFile | None:
        session = parent.session
        is_named = session.isinitpath(file_path)
        if file_path.suffix.lower() in locations.SUFFIXES and (
            is_named or file_path.parent.name == locations.DEFAULT_FOLDER
        ):
            return AllowlistFile.from_parent(parent, path=file_path)
        return None

    @pytest.hookimpl(wrapper=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> Generator[None, None, None]:
        # `testpaths`, or a folder of tests on the command line, would leave the allow-lists out.
        if not any(isinstance(item, AllowlistItem) for item in items):
            try:
                paths = locations.find([])
            except CheckError as error:
                raise pytest.UsageError(f"--attrcheck: {error}") from None
            for path in paths:
                items.extend(session.genitems(AllowlistFile.from_parent(session, path=Path(path).absolute())))
        return (yield)
