from logged import Logged


def wrap(array):
    return array.as_subclass(Logged)
