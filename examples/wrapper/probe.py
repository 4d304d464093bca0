from tagged import Tagged

LIBRARY = "torch"


def wrap(array):
    return Tagged(array, tag="mine")


def settle(result):
    return result.inner if isinstance(result, Tagged) else result
