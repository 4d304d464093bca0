"""Outcomes of a scenario, made without running one."""

from attrcheck.worker.execute.data import LAST_STEP, Failure, Outcome
from attrcheck.worker.execute.messages import THE_RESULT
from attrcheck.worker.execute.reader import Lens, Reader


def read(value):
    return Reader(lambda result: result, lambda result: result, Lens(Lens)).result(value)


def returned(value):
    return Outcome(parts={THE_RESULT: read(value)})


def raised(cls):
    return Outcome(Failure(LAST_STEP, cls.__name__, [base.__name__ for base in cls.__mro__], "", False))
