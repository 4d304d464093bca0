"""Every rule, once: `explain`, the reports and the rules page all read this."""

from typing import NamedTuple


class Rule(NamedTuple):
    check: str
    heading: str  # with the twins' labels for {left} and {right}
    meaning: str
    example: str
    remedy: str


def _one_sided(side: str, other: str) -> Rule:
    return Rule(
        "names",
        f"on {{{side}}}, missing from {{{other}}}",
        f"Only the {side} twin has the member.",
        f"{side + ':':<7}def backward(self): ...\n{other + ':':<7}(nothing)",
        f"Add it to the {other} twin; `attrcheck sync` scaffolds it. If it is only spelt otherwise, use `rename`.",
    )


def _parameter_one_sided(side: str, other: str) -> Rule:
    return Rule(
        "signatures",
        f"taken by {{{side}}}, not by {{{other}}}",
        f"Only the {side} twin takes the parameter.",
        f"{side + ':':<7}def clear(self, keep=True): ...\n{other + ':':<7}def clear(self): ...",
        f"Add the parameter to the {other} twin. If it is only spelt otherwise, use `rename`.",
    )


RULES = {
    "only-left": _one_sided("left", "right"),
    "only-right": _one_sided("right", "left"),
    "unpaired": Rule(
        "names",
        "a class with no twin",
        "In a whole package, a public class has no twin, though it fits the more specific of the two patterns, or "
        "derives from a class that has one.",
        "left:  (nothing)\nright: class AsyncBatches: ...",
        "Write its twin. If the twin is only spelt otherwise, add a pattern under `twins`.",
    ),
    "kind": Rule(
        "signatures",
        "used in one way on {left}, in another on {right}",
        "The member is callable on one twin and data on the other, or usable on the class on only one.",
        "left:  @property\n       def size(self): ...\nright: def size(self): ...",
        "Make it the same kind of member on both.",
    ),
    "writable": Rule(
        "signatures",
        "assignable on one twin, read-only on the other",
        "The member is known to be assignable on one twin and known to be read-only on the other.",
        "left:  self.name = name\nright: @property\n       def name(self): ...",
        "Add a setter to the read-only twin, or take it from the other.",
    ),
    "async": Rule(
        "signatures",
        "`async def` where it should not be",
        "The member is `async def` on one twin alone, and that twin is not the `async-side`. With `async-side`, the "
        "other twin's own members must not be `async def` at all.",
        "left:  def get(self): ...\nright: async def get(self): ...",
        "Make both alike. If one twin is the asynchronous one throughout, set `async-side`.",
    ),
    "parameter-only-left": _parameter_one_sided("left", "right"),
    "parameter-only-right": _parameter_one_sided("right", "left"),
    "parameter-order": Rule(
        "signatures",
        "at another position on {right} than on {left}",
        "A shared parameter sits at another position, so a call by position means something else.",
        "left:  def clip(self, low, high): ...\nright: def clip(self, high, low): ...",
        "Put the parameters in one order, or make them keyword-only on both.",
    ),
    "parameter-kind": Rule(
        "signatures",
        "passed by position, or by keyword, on only one twin",
        "A parameter can be passed by position, or by keyword, on only one twin. One `*` or `/` is one finding, "
        "named after the first parameter that it affects.",
        "left:  def sum(self, dim): ...\nright: def sum(self, *, dim): ...",
        "Put the `*` or `/` in the same place on both.",
    ),
    "parameter-default": Rule(
        "signatures",
        "one default on {left}, another on {right}",
        "A parameter's defaults differ, or it is required on only one twin.",
        "left:  def get(self, timeout=5): ...\nright: def get(self, timeout=None): ...",
        "Give it the same default on both.",
    ),
    "overload": Rule(
        "signatures",
        "a call form that only one twin takes",
        "One twin has a call form that no form of the other takes.",
        "left:  size(dim: int), size(dim: str)\nright: size(dim: int)",
        "Support the form on the other twin, and declare it there.",
    ),
    "placeholder": Rule(
        "signatures",
        "only raises on one twin",
        "The body only raises on one twin, and does work on the other.",
        "left:  def tolist(self): return list(self.data)\nright: def tolist(self): raise NotImplementedError",
        "Write the body.",
    ),
    "parameter-type": Rule(
        "types",
        "takes one type on {left}, another on {right}",
        "A parameter's annotations mean different types.",
        "left:  def select(self, db: int): ...\nright: def select(self, db: str | int): ...",
        "Annotate it alike on both.",
    ),
    "return-type": Rule(
        "types",
        "gives one type on {left}, another on {right}",
        "The annotations of a result, a property or an attribute mean different types.",
        "left:  def count(self) -> int: ...\nright: def count(self) -> str: ...",
        "Annotate it alike on both.",
    ),
    "deprecated": Rule(
        "types",
        "deprecated on one twin alone",
        "The member is marked `@deprecated` (PEP 702) on one twin alone.",
        'left:  @deprecated("use get")\n       def fetch(self): ...\nright: def fetch(self): ...',
        "Mark it on both, or on neither.",
    ),
    "raises": Rule(
        "behaviour",
        "returns on one twin, raises on the other",
        "The same call returns on one twin and raises on the other.",
        "left:  x.numel() returns 24\nright: x.numel() raises RuntimeError",
        "Make the call work on both. The finding shows the call and the sample.",
    ),
    "error": Rule(
        "behaviour",
        "raises one error on {left}, another on {right}",
        "The same call raises on both twins, and a handler for the left's exception would not catch the right's.",
        "left:  x[9] raises IndexError\nright: x[9] raises KeyError",
        "Raise the same class of exception on both, or a subclass of it.",
    ),
    "result": Rule(
        "behaviour",
        "one result on {left}, another on {right}",
        "The same call returns different results, or leaves the twins in different states.",
        "left:  x.shape is (4, 6)\nright: x.shape is (2, 6)",
        "Correct the twin that is wrong. If only the form of the result differs, convert it in the probe's `settle`.",
    ),
    "gradient": Rule(
        "behaviour",
        "one gradient on {left}, another on {right}",
        "A call's results agree, and an operand's gradient does not, or the backward pass raises on one twin.",
        "left:  the gradient of x.amax() is [0, 1]\nright: the gradient of x.amax() is [nan, inf]",
        "Correct the backward pass of the twin that is wrong.",
    ),
    "crash": Rule(
        "behaviour",
        "kills the process on one twin",
        "A call kills the process on one twin.",
        "left:  x.share_memory_() returns\nright: x.share_memory_() is a segmentation fault",
        "Make it work, or raise an exception.",
    ),
    "hang": Rule(
        "behaviour",
        "never finishes on one twin",
        "A call outlasts the probe's `timeout` on one twin.",
        "left:  x.wait() returns\nright: x.wait() is still running after 10 s",
        "Make it finish. If it is only slow, raise `timeout` under `behaviour`.",
    ),
    "unchecked": Rule(
        "any",
        "compared when the lock was written, and no longer",
        "A check, a member or a kind of array that the lock knows as compared no longer is, so a difference in it "
        "would pass unseen. `checks`, `--checks` and `--member` narrow a run on purpose, and cause no such finding.",
        "lock: mean compared: behaviour\nnow:  the probe skips mean",
        "Restore what was compared; `-v` says why each member is uncompared. `attrcheck lock` accepts the loss.",
    ),
    "stale-entry": Rule(
        "any",
        "in the allow-list, but no longer a difference",
        "An allow-list entry matches no finding, so it would hide the next drift of that member. Entries of checks "
        "that did not run, and those whose subject is uncompared, are never stale.",
        "allow:\n  only-left: [backward]    # now on both twins",
        "Remove the entry; `attrcheck prune` does. `--ignore-stale` keeps stale entries from failing the run.",
    ),
}
STALE, UNCHECKED = "stale-entry", "unchecked"
ALLOWABLE = tuple(name for name in RULES if name not in (STALE, UNCHECKED))


def heading(rule: str, labels: tuple[str, str]) -> str:
    return RULES[rule].heading.format(left=labels[0], right=labels[1])
