"""What the worker says of one member, in short."""

from attrcheck.surfaces import decode
from tests.rules.pairs import surface

# Stands in for a C method: it binds, and has a name and a docstring but no signature.
COMPILED = """
class Compiled:
    def __init__(self, doc=None): self.__doc__ = doc
    def __set_name__(self, owner, name): self.__name__ = name
    def __get__(self, instance, owner): return self
    def __call__(self, *args, **kwargs): ...
    __signature__ = property(lambda self: int("no signature"))
"""


def decoded(forms):
    """Raises ValueError on forms that the checker would refuse."""
    described = {"kind": "class", "name": "Twin", "members": {"f": {"kind": "method", "signatures": forms}}}
    return decode.surface("twin", described, {}).members["f"].signatures


def member(target, name="f"):
    return surface(target).members[name]


def spelt(target, name="f"):
    return [form.spell() for form in member(target, name).signatures]
