ASPECTS = ["shape", "dtype", "layout"]


def wrap(array):
    return array.to("meta")
