"""Which members are never probed, and why."""

from attrcheck.model.finding import Fact
from attrcheck.model.twins import Shared
from attrcheck.patterns import matches
from attrcheck.rules.matching import BOOKKEEPING, is_of_every_object
from attrcheck.worker.execute.messages import Outline

# These tell of the object or its class, or are Python's own machinery, so twins differ in them by nature.
_ABOUT_THE_OBJECT = BOOKKEEPING | {
    f"__{name}__"
    for name in """
    class class_getitem del delattr dict dir getattr getattribute getnewargs getnewargs_ex getstate hash
    init_subclass new reduce reduce_ex set_name setattr setstate sizeof subclasshook
    """.split()  # noqa: SIM905
}


def is_routine(shared: Shared, outline: Outline) -> bool:
    """Whether it is Python's own machinery, which every object has. It is neither probed nor counted."""
    is_machinery = is_of_every_object(shared) or (shared.name in _ABOUT_THE_OBJECT and hasattr(object, shared.name))
    return is_machinery and shared.name not in outline.calls and not round_trips(shared, outline)


def is_about_the_object(shared: Shared) -> bool:
    return shared.name in _ABOUT_THE_OBJECT or is_of_every_object(shared)


def round_trips(shared: Shared, outline: Outline) -> list[str]:
    """Return those of the array library's that go through this member."""
    listed = outline.library.round_trips if outline.library else {}
    return [name for name, member in listed.items() if member == shared.name]


def is_called(shared: Shared, outline: Outline) -> bool:
    return shared.left.is_callable or shared.right.is_callable or shared.name in outline.calls


def why_untouched(shared: Shared, outline: Outline) -> Fact | None:
    for pattern, reason in outline.skip.items():
        if matches(pattern, shared.name) or matches(pattern, shared.right_name):
            return Fact("skipped-because", values=(reason,)) if reason else Fact("skipped")
    if shared.name in outline.calls or round_trips(shared, outline):
        return None
    if is_about_the_object(shared):
        return Fact("about-the-object")
    kinds = {shared.left.kind, shared.right.kind}
    # A class that faces a function is called as one, as `itertools.accumulate` is.
    if "class" in kinds and not (
        shared.left.kind != shared.right.kind and shared.left.is_callable and shared.right.is_callable
    ):
        return Fact("nested-class")
    if shared.left.is_callable != shared.right.is_callable and not kinds & {"dynamic", "unknown"}:
        return Fact("callable-and-data")
    return None
