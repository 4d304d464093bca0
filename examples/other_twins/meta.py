ASPECTS = ["shape", "dtype"]


def wrap(array):
    return array.to("meta")
