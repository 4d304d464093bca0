import subprocess
import sys

import pytest

from tests.rules.types.typed_twins import outcome, taking
from tests.support import REPOSITORY

BEFORE = """
import array, concurrent.futures, functools, gzip, io, os, types, weakref
class Upload(io.BufferedReader): ...
"""
ONE_WAY = {"direction": "left-to-right"}


@pytest.mark.parametrize(
    ("given", "fitting", "unfit"),
    [
        ("io.BufferedReader", "BinaryIO", "TextIO"),
        ("Upload", "IO[bytes]", "IO[str]"),
        ("io.TextIOWrapper", "TextIO", "BinaryIO"),
        ("types.MappingProxyType[str, Dog]", "Mapping[str, Animal]", "MutableMapping[str, Dog]"),
        ("types.GeneratorType[int, None, None]", "Iterator[int]", "Iterator[str]"),
        ("weakref.WeakValueDictionary[str, Dog]", "Mapping[str, Dog]", "Mapping[Dog, str]"),
        ("collections.UserList[int]", "Sequence[int]", "Sequence[str]"),
        ("array.array[int]", "MutableSequence[int]", "List[int]"),
        ("ItemsView[str, int]", "Iterable[Tuple[str, int]]", "Iterable[str]"),
        ("pathlib.PosixPath", "os.PathLike[str]", "os.PathLike[bytes]"),
        ("asyncio.Task[int]", "Awaitable[int]", "concurrent.futures.Future[int]"),
        ("TextIO", "Iterable[str]", "Iterable[bytes]"),
        ("enumerate[str]", "Iterator[Tuple[int, str]]", "Iterator[str]"),
        ("io.BytesIO", "ContextManager[io.BytesIO]", "ContextManager[io.StringIO]"),
        ("List[int]", "Sized", "Hashable"),
        ("int", "SupportsIndex", "Sized"),
        ("float", "SupportsInt", "SupportsIndex"),
    ],
)
def test_a_standard_class_fits_its_bases_and_the_protocols_whose_methods_it_has(given, fitting, unfit):
    assert outcome(*taking(given, fitting, BEFORE), **ONE_WAY) == []
    assert outcome(*taking(f"Union[{given}, {fitting}]", fitting, BEFORE)) == []
    assert outcome(*taking(given, unfit, BEFORE), **ONE_WAY) == ["parameter-type f(x)"]
    assert outcome(*taking(given, fitting, BEFORE)) == ["parameter-type f(x)"]


@pytest.mark.parametrize(
    ("given", "wanted"), [("Dog", "Sized"), ("functools.partial", "Callable"), ("Sequence", "Hashable")]
)
def test_a_class_that_may_have_the_methods_is_uncompared(given, wanted):
    assert outcome(*taking(given, wanted, BEFORE), **ONE_WAY) == ["uncompared f"]


def test_twins_that_are_annotated_alike_do_not_load_it():
    program = """
import sys
from tests.rules.types.typed_twins import giving, outcome
for right in ("list[int]", "Sequence[int]"):
    outcome(*giving("List[int]", right))
    print("typeshed_client" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=REPOSITORY, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["False", "True"]
