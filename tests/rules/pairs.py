"""Tiny twins from source text, compared without starting attrcheck."""

import itertools
import re
import textwrap

from attrcheck import checker
from attrcheck.formats import sentences
from attrcheck.model.pair import Pair, Rename, Subject
from attrcheck.surfaces import decode
from tests.rules import describers

# Unlike `typing`'s, this `overload` keeps what it is given on Python 3.10 too.
PRELUDE = "import dataclasses, enum, functools, typing\nfrom typing_extensions import overload\n"
describer = describers.chosen()
_serial = itertools.count()


def module(source, **given):
    given = {name: value for name, value in given.items() if not name.startswith("__")}
    return describer.module(f"twin{next(_serial)}", textwrap.dedent(source), given)


def twin(body, before="", **given):
    """A class with this body, defined after the code in `before`."""
    indented = textwrap.indent(textwrap.dedent(body), "    ")
    return module(f"{PRELUDE}{textwrap.dedent(before)}\nclass Twin:\n    pass\n{indented}", **given).Twin


def method(parameters, name="f"):
    return f"def {name}(self, {parameters}): return 1"


def surface(target):
    target = twin(target) if type(target) is str else target
    return decode.surface("twin", describer.describe(target), {})


def check(left, right, rename=None, **options):
    """Each twin is a class, a module, or the body of a class."""
    renames = tuple(Rename(_subject(old), _subject(new)) for old, new in (rename or {}).items())
    pair = Pair("left", "right", renames=renames, **options)
    return checker.check_surfaces(pair, surface(left), surface(right), checker.Settings())


def outcome(left, right, **options):
    """Findings as `rule member(parameter)`, then `uncompared member`."""
    result = check(left, right, **options)
    found = [f"{finding.rule} {finding.subject}" for finding in result.findings]
    return found + [f"uncompared {each.member}" for each in result.uncompared]


def messages(left, right, **options):
    result = check(left, right, **options)
    return [sentences.message(result.pair, finding) for finding in result.findings]


def mirrored(entries):
    other = {"left": "right", "right": "left"}
    return sorted(re.sub(r"(?<=only-)(left|right)", lambda side: other[side[0]], each) for each in entries)


def both_ways(left, right):
    """The outcome, once swapping the twins is seen to mirror it."""
    found = outcome(left, right)
    assert sorted(outcome(right, left)) == mirrored(found)
    return found


def one_way(left, right):
    return outcome(left, right, direction="left-to-right")


def _subject(text):
    return Subject(*text.rstrip(")").split("("))
