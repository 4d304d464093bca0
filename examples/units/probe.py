import unyt


def wrap(array):
    return unyt.unyt_array(array, "m")


def describe(result):
    return str(result.units)
