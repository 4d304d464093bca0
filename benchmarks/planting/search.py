"""A long random search for a call that tells two copies of a class apart. It shares no code with attrcheck."""

import collections.abc
import contextlib
import copy
import inspect
import itertools
import math
import random
import signal
import sys
import types
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from planting.subjects import Subject

CALLS = 6000
_SECONDS_A_CALL = 0.5
_INSTANCE, _SAMPLE = "another instance", "a sample"
_VALUES = [
    *(-3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 0.25, -2.5, None, True, False, "", "a", "o", "b c", b"x\n"),
    *([], [2, 1], (0, 1), {"b": 3}, slice(1, 3), slice(None, None, -2), _INSTANCE, _INSTANCE, _INSTANCE, _SAMPLE),
]
# These describe the object or its class, or are Python's own machinery.
_NOT_CALLED = {*dir(object), "__del__", "__dict__", "__module__", "__weakref__", "__slots__", "__class_getitem__"} - {
    *("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__", "__str__", "__format__")
}


class _Call(NamedTuple):
    name: str
    arguments: list[tuple[str | None, object, object]]  # the keyword, the value, and a sample for it to stand for


class _TooSlow(BaseException):
    pass


def load(name: str, source: str) -> types.ModuleType:
    module = sys.modules[name] = types.ModuleType(name)
    exec(compile(source, name, "exec"), vars(module))
    return module


def can_show(subject: Subject, sources: Sequence[str], method: str) -> bool:
    """Whether, in some scenario, the last copy differs while the others agree.

    A scenario is a call, perhaps after one other. With three copies, its last call is of `method`.
    """
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGVTALRM, _interrupt)
    try:
        # A second unchanged copy tells a break from an address, or from a module's name.
        modules = [load(f"copy{at}", source) for at, source in enumerate([sources[0], *sources])]
        for module, sample in itertools.product(modules, subject.samples):
            _make(subject, module, sample)
    except Exception:
        return False  # A class that cannot be used at all is no test of a probe.
    only_in_method = len(sources) > 2
    chance, first = random.Random(0), _make(subject, modules[0], subject.samples[0])
    names = [name for name in dir(first) if name not in _NOT_CALLED and (name[:2] == "__" or name[0] != "_")]
    likely = [method] * len(names) * (method in names)
    for _ in range(CALLS):
        sample = chance.choice(subject.samples)
        chosen = [chance.choice(names)] * chance.randrange(2) + [
            chance.choice(likely or names) if only_in_method else chance.choice(names + likely)
        ]
        calls = [_draw(first, name, subject, chance) for name in chosen]
        *others, last = (_outcome(subject, module, sample, calls) for module in modules)
        if others[0] == others[1] == others[-1] != last and not (only_in_method and others[0][:-1] != last[:-1]):
            return True
    return False


def _interrupt(*_: object) -> None:
    raise _TooSlow


def _make(subject: Subject, module: types.ModuleType, sample: object) -> Any:
    return eval(subject.make, {"module": module, "cls": getattr(module, subject.name), "sample": copy.deepcopy(sample)})


def _draw(instance: object, name: str, subject: Subject, chance: random.Random) -> _Call:
    parameters: list[inspect.Parameter] = []
    with contextlib.suppress(Exception):
        parameters = list(inspect.signature(getattr(instance, name)).parameters.values())
    optional = [each for each in parameters if each.default is not each.empty and each.name[0] != "_"]
    required = [each for each in parameters if each.default is each.empty and each.kind != each.VAR_KEYWORD]
    keywords = [each.name if each.kind == each.KEYWORD_ONLY else None for each in required]
    for each in chance.sample(optional, min(len(optional), chance.randrange(3))):
        keywords.append(None if each.kind == each.POSITIONAL_ONLY else each.name)
    return _Call(name, [(keyword, chance.choice(_VALUES), chance.choice(subject.samples)) for keyword in keywords])


def _outcome(subject: Subject, module: types.ModuleType, sample: object, calls: list[_Call]) -> list[object]:
    """Return, for each call, its result or its exception's class, and what the instance then holds."""

    def value(given: object, other: object) -> object:
        return (
            _make(subject, module, other) if given is _INSTANCE else copy.deepcopy(other if given is _SAMPLE else given)
        )

    found: list[object] = []
    instance = _make(subject, module, sample)
    for name, arguments in calls:
        positional = [value(*rest) for keyword, *rest in arguments if not keyword]
        named = {keyword: value(*rest) for keyword, *rest in arguments if keyword}
        try:
            with _time_limit():
                member = getattr(instance, name)
                result = member(*positional, **named) if inspect.isroutine(member) else member
                found.append((_plain(result, type(instance)), _state(instance)))
        except (Exception, _TooSlow) as error:
            return [*found, *[type(error).__name__] * (len(calls) - len(found))]
    return found


@contextlib.contextmanager
def _time_limit() -> Iterator[None]:
    signal.setitimer(signal.ITIMER_VIRTUAL, _SECONDS_A_CALL)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _plain(value: Any, cls: type, depth: int = 0) -> object:
    if isinstance(value, float):
        return "nan" if math.isnan(value) else f"float {value + 0.0:.4e}"
    if isinstance(value, bool | int | complex | str | bytes | None):
        return repr(value) if not isinstance(value, int) else (type(value), value)
    if depth > 4:
        return None
    if isinstance(value, collections.abc.Mapping):
        return sorted(repr(_plain(pair, cls, depth + 1)) for pair in value.items())
    if isinstance(value, cls) and type(value).__repr__ is not object.__repr__:
        return repr(value).replace(cls.__module__, "")
    if isinstance(value, collections.abc.Iterable) and not isinstance(value, type):
        with contextlib.suppress(*[Exception] * isinstance(value, cls)):
            return [_plain(item, cls, depth + 1) for item in itertools.islice(value, 100)]
    return type(value).__name__


def _state(instance: object) -> object:
    """Return what the instance shows of itself, without using up a stream."""
    is_stream = isinstance(instance, collections.abc.Iterator)
    return None if is_stream else _plain(instance, type(instance))
