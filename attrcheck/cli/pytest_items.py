"""Allow-lists as pytest items."""

from collections.abc import Generator, Iterator
from pathlib import Path

import pytest

from attrcheck import checker
from attrcheck.allowlist import locations, read
from attrcheck.errors import CheckError
from attrcheck.formats import text
from attrcheck.formats.escaping import printable_lines
from attrcheck.system.interpreter import with_our_import_path


class AllowlistItem(pytest.Item):
    def runtest(self) -> None:
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(_project(self.config))
            try:
                pair = with_our_import_path(read.read(str(self.path)))
                results = checker.check_pairs([pair], checker.Settings(may_lock=False))
            except CheckError as error:
                raise pytest.fail.Exception(printable_lines(str(error)), pytrace=False) from None
            if not all(result.ok for result in results):
                errors = "".join(f"{printable_lines(result.error)}\n" for result in results if result.error)
                pytest.fail(errors + text.render(results, verbose=False), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"attrcheck {self.path.name}"


class AllowlistFile(pytest.File):
    def collect(self) -> Iterator[AllowlistItem]:
        yield AllowlistItem.from_parent(self, name="attrcheck")


class Collector:
    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> AllowlistFile | None:
        is_named = parent.session.isinitpath(file_path)
        if file_path.suffix.lower() in locations.SUFFIXES and (
            is_named or file_path.parent.name == locations.DEFAULT_FOLDER
        ):
            return AllowlistFile.from_parent(parent, path=file_path)
        return None

    # The older kind of wrapper, which pytest 7 takes too.
    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> Generator[None, None, None]:
        # `testpaths`, or a folder of tests on the command line, would leave the project's allow-lists out.
        collected = {item.path for item in items if isinstance(item, AllowlistItem)}
        folder = _project(session.config) / locations.DEFAULT_FOLDER
        if not any(map(session.isinitpath, collected)) and not _is_ignored(session, folder):
            for path in map(Path, locations.in_folder(str(folder))):
                if path not in collected and not _is_ignored(session, path):
                    items.extend(session.genitems(AllowlistFile.from_parent(session, path=path)))
        yield

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        folder = _project(session.config) / locations.DEFAULT_FOLDER
        if not any(isinstance(item, AllowlistItem) for item in session.items) and not locations.in_folder(str(folder)):
            is_any_named = any(each.lower().endswith(locations.SUFFIXES) for each in session.config.args)
            if not is_any_named:
                raise pytest.UsageError(f"--attrcheck: {locations.none_found(str(folder))}")


def _project(config: pytest.Config) -> Path:
    """The folder from which paths count: pytest's root, unless only the working directory has allow-lists."""
    options = (config.rootpath, config.invocation_params.dir)
    return next((each for each in options if (each / locations.DEFAULT_FOLDER).is_dir()), config.rootpath)


def _is_ignored(session: pytest.Session, path: Path) -> bool:
    return bool(session.gethookproxy(path).pytest_ignore_collect(collection_path=path, config=session.config))
